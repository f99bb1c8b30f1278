// All that sward::io knows of Draco, which is linked to draco_mesh.cpp alone.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

namespace sward::io {

struct DracoMesh {
    struct Attribute {
        std::vector<std::array<float, 4>> values;  ///< One for each vertex. Components that it lacks are 0.
        bool is_scaled = false;                    ///< They are not integers as stored.
    };

    std::vector<std::uint32_t> indices;
    std::map<std::uint32_t, Attribute> attributes;  ///< By their ids.
};

/// Decodes the attributes with these ids. The counts that the stream states are held to the limits first.
DracoMesh decode_draco_mesh(std::string_view bytes, std::span<const std::uint32_t> ids, std::size_t most_vertices,
                            std::size_t most_triangles);

}  // namespace sward::io
