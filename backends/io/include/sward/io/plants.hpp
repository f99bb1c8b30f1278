#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "sward/io/description.hpp"
#include "sward/mesh.hpp"
#include "sward/result.hpp"

namespace sward::io {

struct LoadedPlant {
    Mesh mesh;
    std::vector<std::filesystem::path> files;  ///< All that were read.
    std::vector<std::string> notes;            ///< What was left out or looks wrong.
};

/// A .gltf or .glb file's scene, or the chosen nodes of it, as one mesh. Nodes whose names end in LOD0, LOD1 and so on,
/// or that MSFT_lod lists, are its levels of detail; without any, levels are generated.
SWARD_API Result<LoadedPlant> load_plant(const MeshPlant& plant);
/// An image as crossed cards, cut out by its alpha.
SWARD_API Result<LoadedPlant> load_plant(const CardPlant& plant);
/// An image of one blade, for Look::blade_texture.
SWARD_API Result<std::shared_ptr<const BladeTexture>> load_blade_texture(const std::filesystem::path& path);

}  // namespace sward::io
