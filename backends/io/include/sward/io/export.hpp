#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "sward/instance.hpp"
#include "sward/io/world.hpp"
#include "sward/result.hpp"

#pragma push_macro("Status")  // Xlib's
#undef Status

namespace sward::io {

/// Streams instances to a .csv file, or to a .glb file with EXT_mesh_gpu_instancing, in bounded memory. The file
/// appears whole when `finish` succeeds, and otherwise not at all. Use it from one thread at a time.
class SWARD_API Exporter {
public:
    /// Refuses a path that the world was read from.
    static Result<Exporter> create(const std::filesystem::path& path, const World& world);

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
