// Types that grow on several layers, or on a band of one's values.
#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "support/must.hpp"
#include "support/refusal.hpp"
#include "support/terrain.hpp"
#include "sward/canopy.hpp"
#include "sward/system.hpp"

namespace sward::testing {
namespace {

constexpr LayerId biomes{0};

/// Strips across x, four posts wide, of biomes 1, 5, 3 and 9. Blending the first two would make a 3.
const Terrain strips{.paints = {{biomes, [](int i, int) { return std::array{1, 5, 3, 9, 9}[i / 4]; }}}};

GrassType on_band(ValueBand band) {
    return {.name = "t", .layer = biomes, .varieties = {{.name = "v", .density = 64.0}}, .band = band};
}

/// Gives the nearest texel, as a surface without posts has to.
class Unblended : public Surface {
public:
    Rect bounds() const override { return strips.bounds(); }
    std::optional<GroundPoint> ground_at(Vec2d) const override { return GroundPoint{}; }
    float weight_at(LayerId, Vec2d point) const override {
        return static_cast<float>(strips.paints[0].weight(static_cast<int>(std::lround(point.x)), 0)) / 255;
    }
    Range height_range(const Rect&) const override { return {}; }
};

TEST(Bands, ATypeGrowsOnItsOwnBiomeAndNotWhereTwoOthersMeet) {
    const std::shared_ptr<const Surface> surfaces[] = {strips.whole(), std::make_shared<Unblended>()};
    const GrassType type = on_band({3, 3});
    for (const auto& surface : surfaces) {
        const std::vector<Plant> plants = plants_on(*surface, placement_of(type.varieties[0], type));
        EXPECT_NEAR(static_cast<double>(plants.size()), 4 * 16 * 64, 60);
        for (const Plant& plant : plants) ASSERT_TRUE(plant.position.x > 7 && plant.position.x < 12);

        System system = value_of(System::create({.types = {type}}));
        test::must(system.add_chunk(ChunkId{1}, surface));
        for (const double x : {1.0, 3.5, 5.0, 9.5, 14.0}) {
            EXPECT_EQ(type_weight(type, *surface, {x, 8}), x == 9.5 ? 1 : 0) << x;
            EXPECT_EQ(value_of(system.cover_at({x, 8})).per_square_metre, x == 9.5 ? 64 : 0) << x;
            EXPECT_EQ(value_of(system.canopy().height_at({x, 8})) > 0, x == 9.5) << x;
        }
    }
}

TEST(Bands, OneLayerMayBeNamedOnceForEachBand) {
    GrassType type = on_band({1, 1});
    type.also_on = {{biomes, ValueBand{6, 255}}};
    const std::vector<Plant> plants = plants_on(*strips.whole(), placement_of(type.varieties[0], type));
    EXPECT_NEAR(static_cast<double>(plants.size()), 8 * 16 * 64, 60);
    for (const Plant& plant : plants) ASSERT_TRUE(plant.position.x < 4 || plant.position.x > 11);
}

TEST(SeveralLayers, TheirWeightsAddUpToOneBeforeAnyIsTakenOff) {
    const auto grown = [](std::function<int(int, int)> first, std::function<int(int, int)> second, int road) {
        const Terrain terrain{.paints = {{LayerId{0}, std::move(first)},
                                         {LayerId{1}, std::move(second)},
                                         {LayerId{2}, [road](int, int) { return road; }}}};
        const GrassType type{.layer = LayerId{0}, .suppressed_by = {LayerId{2}}, .also_on = {{LayerId{1}}}};
        return plants_on(*terrain.whole(), placement_of({}, type));
    };
    const auto full = [](int, int) { return 255; };
    const auto none = [](int, int) { return 0; };
    const auto rising = [](int i, int) { return i * 15; };
    const auto falling = [](int i, int) { return 255 - i * 15; };
    for (const int road : {0, 100, 255}) {
        const std::vector<Plant> on_one = grown(full, none, road);
        EXPECT_EQ(on_one.empty(), road == 255);
        EXPECT_TRUE(grown(rising, falling, road) == on_one) << road;
        EXPECT_TRUE(grown(full, rising, road) == on_one) << road;
        EXPECT_TRUE(grown(none, full, road) == on_one) << road;
    }
}

TEST(SeveralLayers, AWrongListIsRefusedByName) {
    const auto refusal = [](GrassType type) { return refusal_of(validate({&type, 1})); };
    EXPECT_EQ(refusal({.name = "t", .band = ValueBand{}}), "type 't': band needs a layer");
    EXPECT_TRUE(refusal({.name = "t", .also_on = {{biomes}}}).starts_with("type 't': also_on needs a layer"));
    EXPECT_EQ(refusal(on_band({5, 3})), "type 't': band must go from low to high, not from 5 to 3");
    EXPECT_TRUE(refusal({.layer = biomes, .also_on = {{biomes}}}).ends_with("twice, with the same band"));
    EXPECT_TRUE(
        refusal({.layer = biomes, .suppressed_by = {LayerId{1}}, .also_on = {{LayerId{1}}}}).ends_with("own layer"));
}

}  // namespace
}  // namespace sward::testing
