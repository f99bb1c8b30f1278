#include "sward/presets.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <map>

#include "support/must.hpp"
#include "support/refusal.hpp"
#include "sward/canopy.hpp"
#include "sward/condition.hpp"
#include "sward/far_map.hpp"
#include "sward/hash.hpp"
#include "sward/heightfield.hpp"
#include "sward/system.hpp"

namespace sward::test {
namespace {

using testing::refusal_of;

constexpr LayerId western_half{41};

/// 8 x 8 m, level, with one layer.
System system_of(const Planting& planting) {
    static const std::vector<float> heights(std::size_t{9} * 9, 0.0F);
    static const std::vector<std::uint8_t> paint = [] {
        std::vector<std::uint8_t> weights(heights.size());
        for (std::size_t post = 0; post < weights.size(); ++post) weights[post] = post % 9 < 4 ? 255 : 0;
        return weights;
    }();
    System system = must(System::create({.types = planting.types}));
    must(system.add_chunk(
        {}, must(Heightfield::create({.posts = {9, 9},
                                      .heights = Samples<float>{heights},
                                      .layers = {{.id = western_half, .size = {9, 9}, .weights = {paint}}}}))));
    must(set_looks(system.canopy(), planting));
    return system;
}

std::vector<Plant> plants_of(const PresetUse& use) {
    return must(system_of(must(plant_presets({use}))).plants_in(Circle{{4, 4}, 4}));
}

std::string refusal(const std::vector<PresetUse>& uses) { return refusal_of(plant_presets(uses)); }

TEST(Presets, HaveAValidLookForEveryVarietyAndCanAllShareABackend) {
    std::vector<PresetUse> uses;
    for (const std::string_view name : preset_names()) uses.push_back({.preset = std::string(name)});
    const Planting all = must(plant_presets(uses));
    std::size_t varieties = 0;
    for (const GrassType& type : all.types) {
        const Planting alone = must(plant_presets({{.preset = type.name}}));
        EXPECT_TRUE(alone.types.at(0) == type) << type.name;
        for (const Variety& variety : type.varieties) must(validate(all.looks.at(variety.look)));
        varieties += type.varieties.size();
    }
    EXPECT_EQ(all.looks.size(), varieties);
}

// Saved worlds name presets. A new one gets a line here, and no line may change.
TEST(Presets, KeepEveryValueThatPlacesAPlant) {
    const std::map<std::string_view, std::uint64_t> pinned{
        {"cotton-grass", 0x0a1fdb8dd3f13f6f}, {"daisies", 0x77663b705fc6b19c}, {"goldenrod", 0x1b6819953fa84d90},
        {"lawn", 0x6fc684f6ce49aa30},         {"meadow", 0x46178b58d4555277},  {"poppies", 0x1b68568f115531a4},
        {"reeds", 0x379b8b13d541dbf8},        {"steppe", 0x1724dde957d12f6a},  {"stylised", 0x9bdb15355efc551f},
        {"wheat", 0xc2b4ceff59b152dd}};
    std::map<std::string_view, std::uint64_t> found;
    for (const std::string_view name : preset_names()) {
        const GrassType type = must(plant_presets({{.preset = std::string(name)}})).types.at(0);
        std::uint64_t& digest = found[name];
        const auto add = [&digest](std::initializer_list<double> values) {
            for (const double value : values) digest = mix64(digest + std::bit_cast<std::uint64_t>(value) + 1);
        };
        add({type.weight.min, type.weight.max, type.rows.spacing});
        for (const Variety& one : type.varieties) {
            digest += static_cast<std::uint64_t>(variety_id(type, one));
            add({one.density[0], one.density[1], one.density[2], one.density[3], one.grid_density, one.jitter,
                 one.scale.min, one.scale.max, one.random_yaw ? 1.0 : 0.0, one.align_to_normal, one.slope.min,
                 one.slope.max, one.altitude.min, one.altitude.max});
        }
    }
    for (const auto& [name, digest] : found) EXPECT_EQ(digest, pinned.contains(name) ? pinned.at(name) : 0) << name;
    EXPECT_EQ(found.size(), pinned.size());
}

TEST(Presets, ShareTheMeshOfAPlantThatTwoOfThemGrow) {
    const Planting both = must(plant_presets({{.preset = "meadow"}, {.preset = "poppies"}}));
    const auto mesh_in = [&](const char* type) {
        return both.looks.at(LookHandle{static_cast<std::uint64_t>(variety_id(type, "poppies"))}).mesh;
    };
    EXPECT_NE(mesh_in("meadow"), nullptr);
    EXPECT_EQ(mesh_in("meadow"), mesh_in("poppies"));
}

TEST(Presets, GrowOnTheHostsLayerOrOffItOrEverywhere) {
    const auto extent = [](const PresetUse& use) {
        Range x{8, 0};
        for (const Plant& plant : plants_of(use))
            x = {std::min(x.min, plant.position.x), std::max(x.max, plant.position.x)};
        return x;
    };
    const Range on = extent({.preset = "wheat", .layer = western_half});
    const Range off = extent({.preset = "wheat", .suppressed_by = {western_half}});
    const Range everywhere = extent({.preset = "wheat"});
    EXPECT_TRUE(on.min < 1 && on.max < 4);
    EXPECT_TRUE(off.min > 3 && off.max > 7);
    EXPECT_TRUE(everywhere.min < 1 && everywhere.max > 7);
}

TEST(Presets, StandAsTallAsTheirNamesSay) {
    // The height up to which 8 m of it hide half of what is behind.
    const auto height_of = [](const char* name) {
        const System system = system_of(must(plant_presets({{.preset = name}})));
        double y = 0.01;
        while (must(system.canopy().hidden({0, y, 4}, {8, y, 4})) > 0.5) y += 0.01;
        return y;
    };
    EXPECT_NEAR(height_of("lawn"), 0.06, 0.04);
    EXPECT_NEAR(height_of("meadow"), 0.7, 0.3);
    EXPECT_NEAR(height_of("wheat"), 0.85, 0.2);
    EXPECT_NEAR(height_of("goldenrod"), 1.1, 0.25);
    EXPECT_NEAR(height_of("cotton-grass"), 0.55, 0.15);
    EXPECT_NEAR(height_of("reeds"), 1.4, 0.4);
}

TEST(Presets, ShowTheirFlowersInTheFarMapUntilTheyAreCut) {
    const auto middle_of = [](const System& system) {
        return must(system.canopy().bake_far_map({.rect = {{3, 3}, {5, 5}}, .size = {1, 1}}));
    };
    const auto map_of = [&](const std::vector<PresetUse>& uses) {
        return middle_of(system_of(must(plant_presets(uses))));
    };
    EXPECT_EQ(map_of({{.preset = "reeds"}}).blooms[0].share, 0);

    const FarMap golden = map_of({{.preset = "goldenrod"}});
    EXPECT_NEAR(golden.blooms[0].share, 0.45, 0.15);
    EXPECT_GT(golden.blooms[0].colour.r, 1.3 * golden.blooms[0].colour.g);
    EXPECT_GT(golden.texels[0].colour.r, golden.texels[0].colour.g);

    // The grass under a drift keeps its hue, a little darkened by the poppies' own leaves, and the flowers theirs.
    const PresetUse grass{.preset = "meadow", .without = {"poppies", "daisies", "buttercups"}};
    System system = system_of(must(plant_presets({grass, {.preset = "poppies"}})));
    const FarMap drift = middle_of(system);
    const FarBloom red = drift.blooms[0];
    EXPECT_TRUE(red.share > 0.1 && red.share < 0.5) << red.share;
    EXPECT_GT(red.colour.r, 10 * red.colour.g);
    const Rgb mixed = drift.texels[0].colour;
    const Rgb plain = map_of({grass}).texels[0].colour;
    EXPECT_NEAR((mixed.r - red.colour.r) / (mixed.g - red.colour.g), plain.r / plain.g, 0.03);
    EXPECT_NEAR((mixed.g - red.colour.g) / (1 - red.share) / plain.g, 0.9, 0.1);
    must(system.condition().cut({Circle{{4, 4}, 4}}, 0.2));
    EXPECT_EQ(middle_of(system).blooms[0].share, 0);
}

TEST(Presets, CanBeRenamedAndLoseVarieties) {
    const Planting planting = must(plant_presets({{.preset = "reeds", .name = "bank", .without = {"bulrushes"}}}));
    ASSERT_EQ(planting.types.at(0).varieties.size(), 1U);
    EXPECT_EQ(planting.types[0].name, "bank");
    EXPECT_EQ(planting.types[0].varieties[0].name, "reeds");
    EXPECT_EQ(planting.looks.size(), 1U);
    EXPECT_EQ(must(plant_presets({{.preset = "stylized"}})).types.at(0).name, "stylised");
}

TEST(Presets, RefuseABadNameByName) {
    EXPECT_EQ(refusal({{.preset = "medow"}}), R"(unknown preset "medow"; did you mean "meadow"?)");
    EXPECT_TRUE(
        refusal({{.preset = "jungle"}}).starts_with(R"(unknown preset "jungle"; the valid ones are "meadow", "lawn")"));
    EXPECT_EQ(refusal({{.preset = "reeds", .without = {"bulrush"}}}),
              R"(preset "reeds": unknown variety "bulrush"; did you mean "bulrushes"?)");
    EXPECT_TRUE(refusal({{.preset = "lawn"}, {.preset = "lawn"}}).ends_with("another type has the same name"));
    EXPECT_TRUE(refusal_of(builtin_plant("triffid")).starts_with(R"(unknown built-in plant "triffid")"));
}

TEST(Presets, PassOnTheRefusalOfALook) {
    Planting planting = must(plant_presets({{.preset = "lawn"}}));
    System system = system_of(planting);
    planting.looks.begin()->second.height = -1;
    EXPECT_TRUE(refusal_of(set_looks(system.canopy(), planting)).starts_with("look.height"));
}

TEST(BuiltinPlants, AreValidAndGetCheaperWithDistance) {
    ASSERT_FALSE(builtin_plant_names().empty());
    for (const std::string_view name : builtin_plant_names()) {
        const std::shared_ptr<const Mesh> mesh = must(builtin_plant(name));
        must(validate(*mesh));
        ASSERT_GE(mesh->levels.size(), 3U) << name;
        std::size_t finer = SIZE_MAX;
        for (const MeshLevel& level : mesh->levels) {
            std::size_t indices = 0;
            for (const MeshPart& part : level.parts) indices += part.indices.size();
            EXPECT_LT(indices, finer) << name;
            finer = indices;
        }
    }
}

TEST(BuiltinPlants, KeepTheirHeightAndTheirStemsAtEveryLevelAndFitTheComputeRasteriser) {
    for (const std::string_view name : builtin_plant_names()) {
        const std::shared_ptr<const Mesh> mesh = must(builtin_plant(name));
        ASSERT_GE(variant_count(*mesh), 2U) << name;
        for (std::uint32_t variant = 0; variant < variant_count(*mesh); ++variant) {
            float finest_top = 0;
            for (const MeshLevel& level : mesh->levels) {
                std::size_t indices = 0;
                Range y{1, 0};
                for (const MeshPart& part : level.parts) {
                    if (part.variant != variant) continue;
                    indices += part.indices.size();
                    for (const MeshVertex& vertex : part.vertices)
                        y = {std::min<double>(y.min, vertex.position.y), std::max<double>(y.max, vertex.position.y)};
                }
                if (finest_top == 0) finest_top = static_cast<float>(y.max);
                EXPECT_LE(indices, 3 * 512U) << name;
                EXPECT_NEAR(y.min, 0, 0.005) << name;
                EXPECT_NEAR(y.max / finest_top, 1, 0.08) << name;
            }
        }
    }
}

}  // namespace
}  // namespace sward::test
