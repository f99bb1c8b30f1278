#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "sward/instance.hpp"
#include "sward/io/world.hpp"
#include "sward/result.hpp"

#pragma push_macro("Status")  // Xlib's
#undef Status

namespace sward::io {

enum class GlbForm : std::uint8_t {
    instanced,  ///< Small, but it needs an importer that has EXT_mesh_gpu_instancing.
    baked,      ///< Every plant's own triangles, which any importer reads.
};

struct ExportOptions {
    GlbForm glb_form = GlbForm::instanced;
};

/// Streams instances to a .csv or a .glb file, in bounded memory. The file
/// appears whole when `finish` succeeds, and otherwise not at all. Use it from one thread at a time.
class SWARD_API Exporter {
public:
    /// Refuses a path that the world was read from.
    static Result<Exporter> create(const std::filesystem::path& path, const World& world);
    static Result<Exporter> create_with(const std::filesystem::path& path, const World& world,
                                        const ExportOptions& options);

    Exporter(Exporter&&) noexcept;
    Exporter& operator=(Exporter&&) noexcept;
    ~Exporter();

    /// The frame's variety must be one of the world's.
    Status add(const PatchFrame& frame, std::span<const Instance> instances);
    Status finish();

private:
    struct Impl;
    explicit Exporter(std::unique_ptr<Impl> impl);
    std::unique_ptr<Impl> impl_;
};

}  // namespace sward::io

#pragma pop_macro("Status")
