#include "sward/presets.hpp"

#include <gtest/gtest.h>

#include "support/must.hpp"
#include "sward/canopy.hpp"
#include "sward/heightfield.hpp"
#include "sward/system.hpp"

namespace sward::test {
namespace {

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

std::string refusal(const std::vector<PresetUse>& uses) {
    const Result<Planting> planting = plant_presets(uses);
    return planting ? "(it was accepted)" : planting.error().message;
}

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
    EXPECT_NEAR(height_of("reeds"), 1.4, 0.4);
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
    EXPECT_TRUE(builtin_plant("triffid").error().message.starts_with(R"(unknown built-in plant "triffid")"));
}

TEST(Presets, PassOnTheRefusalOfALook) {
    Planting planting = must(plant_presets({{.preset = "lawn"}}));
    System system = system_of(planting);
    planting.looks.begin()->second.height = -1;
    EXPECT_TRUE(set_looks(system.canopy(), planting).error().message.starts_with("look.height"));
}

TEST(BuiltinPlants, AreValidAndGetCheaperWithDistance) {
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

}  // namespace
}  // namespace sward::test
