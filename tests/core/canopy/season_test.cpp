// What the season, the drifts and a mesh's tint, tilt and depth do to the queries and the far map.
#include <algorithm>
#include <cmath>
#include <complex>

#include "core/canopy/field.hpp"
#include "sward/plant_look.hpp"

namespace sward::testing {
namespace {

System field_of(const Look& look, const Vec2d& centre = {}) {
    System system =
        make_field({.types = {field_types()[0]}}, {.origin = {centre.x - 64, centre.z - 64}, .quads = {128, 128}});
    must(system.canopy().set_look(LookHandle{1}, look));
    return system;
}

Look white_cards() { return mesh_look(std::make_shared<Mesh>(crossed_cards({1, 1, {255, 255, 255, 255}}, 0.1F, 1))); }

Rgb colour_from_afar(const System& system) {
    return must(system.canopy().bake_far_map({{{0, 0}, {1, 1}}, {1, 1}})).texels[0].colour;
}

FarMap drifting_map(const System& system, const Vec2d& centre, std::uint32_t side) {
    return must(system.canopy().bake_far_map({.rect = {{centre.x - 64, centre.z - 64}, {centre.x + 64, centre.z + 64}},
                                              .size = {side, side},
                                              .max_samples = 1,
                                              .drifts = true}));
}

TEST(CanopySeason, TurnsTheFarMapAndTheHeightAndMakesTheMapStale) {
    System system = field_of(level_look(1));
    Canopy& canopy = system.canopy();
    const double summer = must(canopy.height_at({}));
    const FarMapVersion version = must(canopy.stale_since({})).version;
    must(canopy.set_season({}));
    EXPECT_EQ(refusal_of(canopy.set_season({5})), "season.phase is 5, but must be from 0 to 4");
    EXPECT_FALSE(must(canopy.stale_since(version)).everything);

    must(canopy.set_season({Season::spring}));
    EXPECT_TRUE(must(canopy.stale_since(version)).everything);
    EXPECT_LT(must(canopy.height_at({})), 0.9 * summer);
    EXPECT_EQ(must(canopy.height_at({})),
              must(field_of(in_season(level_look(1), {Season::spring})).canopy().height_at({})));

    // Looks and types that come later are in the same season.
    must(canopy.set_season({Season::autumn}));
    const Look red{.tip_colour = {0.5F, 0, 0}};
    must(canopy.set_look(LookHandle{1}, red));
    EXPECT_NEAR(colour_from_afar(system).g, field_colour(in_season(red, {Season::autumn})).g, 1e-5);
    std::vector<GrassType> denser{field_types()[0]};
    denser[0].varieties[0].density = 300;
    must(system.set_types(denser));
    EXPECT_NEAR(colour_from_afar(system).g, field_colour(in_season(red, {Season::autumn})).g, 1e-5);
}

TEST(CanopySeason, AMeshIsTintedAndThenWashed) {
    Look look = white_cards();
    look.tint = {1, 0, 0.5F};
    System system = field_of(look);
    EXPECT_NEAR(colour_from_afar(system).b, 0.5, 0.01);
    EXPECT_EQ(colour_from_afar(system).g, 0);
    must(system.canopy().set_season({Season::frost}));
    EXPECT_NEAR(colour_from_afar(system).g, in_season(look, {Season::frost}).wash_colour.g, 0.05);
}

TEST(CanopySeason, AMeshThatIsSunkTiltedOrYoungIsLower) {
    const auto height = [](float Look::* field, float value) {
        Look look = white_cards();
        look.*field = value;
        return must(field_of(look).canopy().height_at({}));
    };
    const double whole = height(&Look::sink, 0);
    EXPECT_NEAR(height(&Look::sink, 0.4F), whole - 0.4, 0.05);
    EXPECT_EQ(height(&Look::sink, 2), 0);
    EXPECT_NEAR(height(&Look::growth, 0.5F), whole / 2, 0.05);
    EXPECT_LT(height(&Look::tilt, 90), whole - 0.01);
}

// On a square lattice, slopes point along the axes more often than between them.
TEST(Drifts, FavourNoDirectionHereOrFarFromTheOrigin) {
    constexpr std::uint32_t side = 384;
    for (const Vec2d& centre : {Vec2d{}, Vec2d{-900'000, 700'000}}) {
        const FarMap map = drifting_map(field_of({.clump_size = 0.4F, .dryness = 0.5F}, centre), centre, side);
        std::complex<double> twofold;
        std::complex<double> fourfold;
        std::complex<double> sixfold;
        double total = 0;
        double steepest = 0;
        for (std::size_t z = 1; z + 1 < side; ++z) {
            for (std::size_t i = z * side + 1; i < z * side + side - 1; ++i) {
                const auto red = [&](std::size_t at) { return double{map.texels[at].colour.r}; };
                const std::complex slope(red(i + 1) - red(i - 1), red(i + side) - red(i - side));
                const double weight = std::norm(slope);
                twofold += std::polar(weight, 2 * std::arg(slope));
                fourfold += std::polar(weight, 4 * std::arg(slope));
                sixfold += std::polar(weight, 6 * std::arg(slope));
                total += weight;
                steepest = std::max(steepest, weight);
            }
        }
        ASSERT_GT(total, 1);
        EXPECT_LT(std::abs(twofold) / total, 0.08);
        // Slopes are drawn from a square, which leaves about 0.05. A square lattice gives over 0.08, even when bent.
        EXPECT_LT(std::abs(fourfold) / total, 0.065);
        EXPECT_LT(std::abs(sixfold) / total, 0.05);
        // No seam, such as where the coordinates change sign.
        EXPECT_LT(steepest, 30 * total / (side * side));
    }
}

TEST(Drifts, TheFarMapHasThoseOfTheBladesAndLosesThemInLargeTexels) {
    const Look look{.height_variation = 0, .tufting = 0, .clump_colour = 0, .dryness = 0.5F, .colour_variation = 0};
    const System system = field_of(look);
    const FarMap map = drifting_map(system, {}, 128);
    double both = 0;
    double of_map = 0;
    double of_blades = 0;
    const auto warmth = [](const Rgb& colour) { return double{colour.r / colour.g}; };
    const double usual = warmth(field_colour(look));
    for (std::uint32_t i = 0; i < map.texels.size(); ++i) {
        const std::uint32_t row = i / 128;
        const PlantLook blade = look_of(look, {.datum = {i % 128 - 63.5, 0, row - 63.5}}, {.traits = 0x123456ff});
        const auto field = [&](float Rgb::* of) {
            return std::lerp(blade.root_colour.*of, blade.tip_colour.*of, 0.75F);
        };
        const double a = warmth(map.texels[i].colour) - usual;
        const double b = warmth({field(&Rgb::r), field(&Rgb::g), 0}) - usual;
        both += a * b;
        of_map += a * a;
        of_blades += b * b;
    }
    EXPECT_GT(both / std::sqrt(of_map * of_blades), 0.95);
    EXPECT_NEAR(drifting_map(system, {}, 1).texels[0].colour.r, field_colour(look).r, 1e-5);
}

TEST(Drifts, ABurnIsBlackInPlacesAndAshenInOthers) {
    System system = field_of({});
    must(system.condition().burn({Circle{{}, 20}}));
    const FarMap map =
        must(system.canopy().bake_far_map({.rect = {{-12, -12}, {12, 12}}, .size = {48, 48}, .drifts = true}));
    const auto share = [&](float low, float high) {
        const auto is_between = [&](const FarTexel& texel) { return texel.colour.g > low && texel.colour.g < high; };
        return static_cast<double>(std::ranges::count_if(map.texels, is_between)) / (48 * 48);
    };
    EXPECT_GT(share(0, 0.05F), 0.2);
    EXPECT_GT(share(0.08F, 1), 0.1);
}

}  // namespace
}  // namespace sward::testing
