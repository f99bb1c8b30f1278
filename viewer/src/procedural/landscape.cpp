#include "procedural/landscape.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <limits>

#include "procedural/noise.hpp"

#if defined(__FAST_MATH__) || FLT_EVAL_METHOD != 0
#error "The landscape needs plain IEEE arithmetic to be the same on every platform"
#endif

namespace sward::viewer {
namespace {

static_assert(std::numeric_limits<float>::is_iec559);

NoisePoint to_point(double x, double z) {
    return {static_cast<std::int64_t>(std::floor(x * NoisePoint::units_per_metre + 0.5)),
            static_cast<std::int64_t>(std::floor(z * NoisePoint::units_per_metre + 0.5))};
}

/// |value| with its corner rounded over about `radius`.
float soft_abs(float value, float radius) { return std::sqrt(value * value + radius * radius) - radius; }

struct Post {
    float height = 0.0F;
    std::array<float, landscape_layers.size()> layers{};
};

/// The landscape's noise fields, and the recipe that combines them. One thread's.
class Sampler {
public:
    explicit Sampler(std::uint64_t seed) : seed_(seed) {}

    Post operator()(NoisePoint at) {
        // Each field is read in one of three frames, all bent by one warp, so that no lattice shows.
        const NoisePoint bent = at.turned().moved(90.0F * warp_x_(at), 90.0F * warp_z_(at));
        const NoisePoint second = bent.turned();
        const NoisePoint third = second.turned();
        const float coarse = coarse_(second);
        const float medium = medium_(third);
        const float fine = fine_(bent);

        // Valleys follow the zero line of one field, which never ends or branches into a dead end.
        const float from_valley = soft_abs(valleys_(bent) + 0.10F * coarse, 0.03F);
        const float upland = ramp(0.0F, 0.36F, from_valley);
        const float hills = 64.0F * hills_(third) + 36.0F * knolls_(bent) + 21.0F * coarse;
        float height = 4.0F + upland * 52.0F + (0.34F + 0.66F * upland) * hills + 2.9F * medium;

        // The ground within a walk of the origin stays gentle, so that every seed starts in a meadow.
        const float metres_x = static_cast<float>(at.x) / NoisePoint::units_per_metre;
        const float metres_z = static_cast<float>(at.z) / NoisePoint::units_per_metre;
        const float from_origin = std::sqrt(metres_x * metres_x + metres_z * metres_z);

        const float range = ramp(-0.14F, 0.30F, ranges_(second)) * ramp(900.0F, 3400.0F, from_origin);
        if (range > 0.0F) height += range * mountains(bent, second, third, coarse, medium);

        // A cliff is a step along the zero line of a field, where another field lets it stand.
        const float scarp = ramp(0.04F, 0.26F, scarps_(third)) * upland * ramp(120.0F, 260.0F, from_origin);
        float rock = 0.0F;
        if (scarp > 0.0F) {
            const float across = faults_(second) + 0.07F * medium + 0.016F * fine;
            height += scarp * (9.0F * ramp(-0.010F, 0.002F, across) + 7.0F * ramp(0.008F, 0.022F, across) - 8.0F);
            rock = ramp(0.25F, 0.6F, scarp) * ramp(0.034F, 0.016F, std::fabs(across - 0.006F));
        }

        const float from_path = std::fabs(paths_(third) + 0.022F * medium + 0.0012F * fine);
        const float path = ramp(0.0042F, 0.0014F, from_path) * ramp(0.30F, 0.10F, range) * (1.0F - rock);
        height += 0.36F * fine - 0.10F * path;

        const float speckle = speckle_(second);
        const float mottle = medium + 0.6F * fine + 0.3F * speckle;
        const float grassy = (1.0F - path) * (1.0F - rock) * ramp(520.0F, 380.0F, height + 160.0F * coarse);
        const float wet = ramp(3.6F, 1.4F, height + 1.6F * mottle) * ramp(0.07F, 0.02F, from_valley);
        const float moor = height + 26.0F * coarse + 9.0F * mottle;
        const float dry =
            ramp(38.0F, 54.0F, moor) * ramp(170.0F, 70.0F, moor + 260.0F * range + 60.0F * coarse * range);
        // Feet keep the verges short.
        const float verge = ramp(0.002F, 0.011F, from_path + 0.004F * speckle);
        const float meadow = grassy * (1.0F - wet) * (1.0F - dry);
        const float drift = drifts_(bent) + 0.35F * fine + 0.25F * speckle;
        // Flowers come in drifts, and poppies only in some districts.
        const float poppies = ramp(0.12F, 0.50F, drift) * ramp(-0.05F, 0.15F, districts_(second)) * (1.0F - range);

        return {std::clamp(height, Landscape::lowest, Landscape::highest),
                {meadow * std::max(verge, ramp(0.10F, 0.30F, range)), grassy * wet * verge, grassy * dry,
                 meadow * verge * poppies, meadow * ramp(-0.06F, -0.38F, drift), 1.0F - grassy}};
    }

private:
    /// Ridges, each octave standing on the crests of the one before.
    float mountains(NoisePoint bent, NoisePoint second, NoisePoint third, float coarse, float medium) {
        const float crest = std::max(0.0F, 1.0F - 1.9F * soft_abs(crests_(third), 0.012F));
        const float spur = 1.0F - 2.0F * soft_abs(spurs_(second), 0.02F);
        const float gully = 1.0F - 2.0F * soft_abs(gullies_(bent), 0.03F);
        const float crag = 1.0F - 2.0F * soft_abs(coarse + 0.2F * medium, 0.03F);
        return crest * (crest * 420.0F + spur * (170.0F + gully * (105.0F + 44.0F * crag)) + 9.0F * medium);
    }

    Noise field(std::uint32_t stream, int exponent) const { return {seed_, stream, Octave{exponent}}; }

    std::uint64_t seed_;
    Noise warp_x_ = field(1, 9);
    Noise warp_z_ = field(2, 9);
    Noise ranges_ = field(3, 12);
    Noise crests_ = field(4, 11);
    Noise spurs_ = field(5, 10);
    Noise gullies_ = field(6, 8);
    Noise valleys_ = field(7, 10);
    Noise hills_ = field(8, 9);
    Noise knolls_ = field(9, 8);
    Noise coarse_ = field(10, 7);
    Noise medium_ = field(11, 5);
    Noise fine_ = field(12, 3);
    Noise speckle_ = field(13, 1);
    Noise scarps_ = field(14, 9);
    Noise faults_ = field(15, 8);
    Noise paths_ = field(16, 9);
    Noise drifts_ = field(17, 6);
    Noise districts_ = field(18, 8);
};

}  // namespace

LandscapePosts Landscape::fill(const LandscapeGrid& grid) const {
    const std::size_t count = static_cast<std::size_t>(std::max(grid.count_x, 0)) * std::max(grid.count_z, 0);
    LandscapePosts posts;
    posts.heights.resize(count);
    for (auto& layer : posts.layers) layer.resize(count);

    Sampler sampler(seed_);
    std::size_t index = 0;
    for (int j = 0; j < grid.count_z; ++j) {
        for (int i = 0; i < grid.count_x; ++i, ++index) {
            const Post post = sampler(to_point(grid.x0 + i * grid.step, grid.z0 + j * grid.step));
            posts.heights[index] = post.height;
            for (std::size_t layer = 0; layer < post.layers.size(); ++layer) {
                posts.layers[layer][index] =
                    static_cast<std::uint8_t>((static_cast<int>(post.layers[layer] * 510.0F) + 1) / 2);
            }
        }
    }
    return posts;
}

float Landscape::height(double x, double z) const { return Sampler(seed_)(to_point(x, z)).height; }

}  // namespace sward::viewer
