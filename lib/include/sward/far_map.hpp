// What grass looks like from afar, for the host's terrain. `Canopy` bakes it, and docs/far-map.md shows its use.
#pragma once

#include <cstdint>
#include <vector>

#include "sward/heightfield.hpp"
#include "sward/mesh.hpp"

namespace sward {

struct FarMapDesc {
    Rect rect;   ///< the texels tile it
    Size2 size;  ///< texels, at most 2^26 in all
    /// Null for the resident chunks. Far ground needn't be resident: any surface will do, however coarse.
    const Surface* ground = nullptr;
    /// Metres between the ground's own samples. 0: a heightfield's finest, and for any other surface very fine.
    double ground_spacing = 0;
    /// Along a side of a texel, 1 to 64. A texel takes only as many as the ground, exclusions and cuts in it need.
    std::uint32_t max_samples = 8;
    /// Gives it the blades' own drifts of dryness and shade, and a burn's of ash, as far as its texels can show them.
    bool drifts = false;
};

/// Four floats, to be copied to an RGBA texture as they are.
struct FarTexel {
    Rgb colour;           ///< Linear. Bare ground has that of the commonest grass, so that filtering adds no black.
    float thickness = 0;  ///< the share, 0 to 1, of the ground that grass hides from a low angle
};

/// The flowers in a texel, whose colour has them mixed in. Four floats, as a FarTexel is.
struct FarBloom {
    Rgb colour;       ///< Linear, and multiplied by the share, so that it can be filtered.
    float share = 0;  ///< of the plants that show, 0 to 1
};

/// All are in rows along +z.
struct FarMap {
    std::vector<FarTexel> texels;
    std::vector<float> heights;  ///< of the plants that show, in metres above the ground
    std::vector<FarBloom> blooms;
    std::vector<float> ground_blends = {};  ///< the mean `Look::ground_blend` of the plants that show
};

/// Names the grass that a far map was baked from. The default is older than any.
struct FarMapVersion {
    std::uint64_t changes = 0;
    double time = 0;  ///< the game time up to which regrowth has been reported
    bool operator==(const FarMapVersion&) const = default;
};

/// Texels that overlap one of these rectangles may bake differently now.
struct StaleFarMap {
    FarMapVersion version;     ///< to ask with next time, once they are baked
    bool everything = false;   ///< the types, a look or the season changed, and no rectangle is listed
    std::vector<Rect> grass;   ///< exclusions, the condition, and regrowth in steps of a 32nd
    std::vector<Rect> ground;  ///< resident chunks that came, went or were edited
};

}  // namespace sward
