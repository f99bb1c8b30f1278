#pragma once

#include <vector>

#include "sward/mesh.hpp"

namespace sward::gpu {

/// The texture and its smaller levels, filtered for a cut-out: the share of texels that pass `alpha_cutoff` stays the
/// same at every level, and hidden texels take their neighbours' colour, so that no fringe shows. The chain stops at
/// 4 texels a side, below which the root of a card would bleed into its top.
std::vector<MeshTexture> make_mipmaps(const MeshTexture& texture, float alpha_cutoff);

}  // namespace sward::gpu
