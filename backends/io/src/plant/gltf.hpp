#pragma once

#include <filesystem>
#include <list>
#include <map>
#include <vector>

#include "plant/gltf_json.hpp"

namespace sward::io {

/// A .gltf or .glb file. What it names is read when it is first asked for, so unused maps and buffers cost nothing.
class GltfFile {
public:
    /// `files` gains all that are read.
    GltfFile(const std::filesystem::path& path, std::vector<std::filesystem::path>& files);
    GltfFile(const GltfFile&) = delete;
    GltfFile& operator=(const GltfFile&) = delete;
    ~GltfFile() = default;

    const Json& root() const { return root_; }
    /// An object of a top-level list, such as "nodes". `what` it is is for the message.
    const Json& item(std::string_view list, std::size_t index, std::string_view what) const;

    // These bytes last as long as the file.
    std::string_view bytes_of_view(std::size_t index);
    std::string_view bytes_at(std::string_view uri);

private:
    std::string_view bytes_of_buffer(std::size_t index);
    /// What a view, or its compression extension, points to.
    std::string_view slice(const Json& range, std::size_t view);
    /// Whether a view that is packed with meshopt is also stored plainly.
    bool has_fallback(const Json& view) const;

    std::filesystem::path folder_;
    std::vector<std::filesystem::path>& files_;
    std::string bytes_;
    std::optional<std::string_view> binary_chunk_;
    Json root_;
    std::list<std::string> loaded_;
    std::map<std::size_t, std::string_view> buffers_;
    std::map<std::size_t, std::string_view> unpacked_views_;
    std::uint64_t external_bytes_ = 0;
    std::uint64_t unpacked_bytes_ = 0;
};

}  // namespace sward::io
