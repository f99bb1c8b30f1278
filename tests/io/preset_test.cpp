// Presets in world files, grass for a host's terrain, and keys that do nothing.
#include <algorithm>

#include "io/world_test.hpp"
#include "sward/io/host_grass.hpp"

namespace sward::test {
namespace {

const Look& look_of(const io::WorldDescription& world, const Variety& variety) {
    return world.appearances.at(static_cast<std::size_t>(variety.look)).look;
}

bool same_fields(const Look& a, const Look& b) {
    return std::ranges::all_of(look_fields(), [&](const Field<Look>& field) {
        return std::visit([&](auto member) { return a.*member == b.*member; }, field.member);
    });
}

const std::string changed_meadow = R"([[types]]
name = "verge"
preset = "meadow"  # with fewer flowers
without = ["daisies", "buttercups"]
layer = "lush"
[[types.varieties]]
name = "fescue"
density = 9
look.tip_color = [0.5, 0.25, 0]  # autumn
[[types.varieties]]
name = "rush"
mesh = "builtin:reed"
)";

class PresetFiles : public WorldTest {
protected:
    std::string saved(io::WorldDescription world) {
        must(io::save_world(folder.path() / "world.toml", world, {}));
        return folder.read("world.toml");
    }
    static constexpr Rect patch{{-4, -4}, {4, 4}};
};

TEST_F(PresetFiles, ANameAloneGivesWhatTheLibraryGives) {
    for (const std::string_view name : preset_names()) {
        const io::World world = open("[[types]]\npreset = '" + std::string(name) + "'");
        Planting planting = must(plant_presets({{.preset = std::string(name)}}));
        for (std::size_t index = 0; index < planting.types[0].varieties.size(); ++index) {
            Variety& variety = planting.types[0].varieties[index];
            const Variety& read = world.description.types.at(0).varieties.at(index);
            EXPECT_TRUE(same_fields(look_of(world.description, read), planting.looks.at(variety.look))) << name;
            EXPECT_EQ(!look_of(world.description, read).mesh, !planting.looks.at(variety.look).mesh) << name;
            variety.look = read.look;
        }
        EXPECT_TRUE(world.description.types == planting.types) << name;
        EXPECT_TRUE(world.notes.empty()) << name;
    }
}

TEST_F(PresetFiles, AVarietyOfTheSameNameChangesOnlyTheKeysThatItGives) {
    const io::WorldDescription plain = open("[[types]]\npreset = 'meadow'").description;
    const io::WorldDescription world = open(changed_meadow).description;
    const GrassType& type = world.types.at(0);
    std::vector<std::string> names;
    names.reserve(type.varieties.size());
    for (const Variety& variety : type.varieties) names.push_back(variety.name);
    EXPECT_EQ(names, (std::vector<std::string>{"meadow-grass", "fescue", "seed-heads", "poppies", "rush"}));
    EXPECT_EQ(type.weight, plain.types[0].weight);

    Variety fescue = plain.types[0].varieties[1];
    Look look = look_of(plain, fescue);
    fescue.density = 9;
    look.tip_colour = {0.5F, 0.25F, 0};
    EXPECT_TRUE(type.varieties[1] == fescue);
    EXPECT_TRUE(same_fields(look_of(world, type.varieties[1]), look));
}

TEST_F(PresetFiles, ASaveKeepsThePresetAndWritesOnlyWhatDiffers) {
    const io::World world = open(changed_meadow);
    const std::string text = saved(world.description);
    EXPECT_TRUE(says(text, {"preset = \"meadow\"  # with fewer flowers", R"(without = ["daisies", "buttercups"])",
                            "tip_colour = [0.5, 0.25, 0.0]  # autumn"}));
    for (const char* unchanged : {"seed-heads", "cull", "weight", "height"}) EXPECT_FALSE(says(text, {unchanged}));
    EXPECT_TRUE(open(text).description.types == world.description.types);
}

TEST_F(PresetFiles, AVarietyThatIsGivenAnotherPlantKeepsThePresetInASave) {
    folder.write("leaf.png", png_of(grey_pixels(2, 2, [](double, double) { return 30'000; })));
    folder.write("flower.glb", flower_glb());
    for (const std::string change :
         {"name = 'meadow-grass'\ntexture = 'leaf.png'", "name = 'meadow-grass'\ncard = 'leaf.png'",
          "name = 'fescue'\nmesh = 'builtin:reed'", "name = 'poppies'\nmesh = 'builtin:reed'",
          "name = 'poppies'\nmesh = 'flower.glb'"}) {
        const io::WorldDescription before =
            open("[[types]]\npreset = 'meadow'\n[[types.varieties]]\n" + change).description;
        const std::string text = saved(before);
        EXPECT_TRUE(says(text, {"preset = \"meadow\""}));
        for (const char* unchanged : {"without", "cull", "look"}) EXPECT_FALSE(says(text, {unchanged})) << text;
        const io::WorldDescription after = open(text).description;
        ASSERT_TRUE(after.types == before.types) << text;
        for (std::size_t index = 0; index < before.appearances.size(); ++index) {
            EXPECT_TRUE(after.appearances.at(index).plant == before.appearances[index].plant) << text;
            EXPECT_TRUE(same_fields(after.appearances[index].look, before.appearances[index].look)) << text;
        }
    }
}

TEST_F(PresetFiles, ATypeWithNoNameOfItsOwnKeepsItsCommentsInASave) {
    const io::World world =
        open("# the front\n[[types]]\npreset = 'stylized'  # for now\nlayer = 'lush'  # by the door");
    EXPECT_TRUE(says(saved(world.description), {"# the front\n[[types]]", "# for now", "# by the door"}));
}

TEST_F(PresetFiles, AnyEditOfAPresetsTypeSurvivesASave) {
    using Edit = void (*)(io::WorldDescription&, std::vector<Variety>&);
    const Edit edits[] = {
        [](auto&, auto& all) { std::swap(all[0], all[2]); },
        [](auto&, auto& all) { all.erase(all.begin() + 1); },
        [](auto&, auto& all) { all[1].name = "bent"; },
        [](auto&, auto& all) { all = {all.back()}; },
        [](auto&, auto& all) { all[0].scale = Variety{}.scale; },
        [](auto& world, auto&) { world.types[0].weight = GrassType{}.weight; },
        [](auto& world, auto&) { world.appearances[0].look = {}; },
        [](auto& world, auto&) { world.appearances[2] = {}; },
    };
    for (const Edit edit : edits) {
        io::World world = open(changed_meadow);
        std::vector<Variety>& before = world.description.types[0].varieties;
        edit(world.description, before);
        const std::string text = saved(world.description);
        const io::World again = open(text);
        EXPECT_EQ(digest_of(again, patch), digest_of(world, patch)) << text;
        for (std::size_t index = 0; index < before.size(); ++index) {
            const Variety& after = again.description.types[0].varieties.at(index);
            EXPECT_EQ(after.name, before[index].name) << text;
            EXPECT_TRUE(same_fields(look_of(again.description, after), look_of(world.description, before[index])))
                << text;
            EXPECT_EQ(!look_of(again.description, after).mesh, !look_of(world.description, before[index]).mesh) << text;
        }
    }
}

TEST_F(PresetFiles, MistakesAreRefusedByName) {
    const auto refused = [&](const std::string& keys) { return refusal_of(try_open("[[types]]\n" + keys)); };
    EXPECT_TRUE(says(refused("preset = 'weat'"), {"world.toml:2:", R"(preset "weat"; did you mean "wheat")"}));
    EXPECT_TRUE(says(refused("preset = 'lawn'\nwithout = 'moss'"), {"world.toml:3:", "\"moss\"", "\"turf\""}));
    EXPECT_TRUE(says(refused("preset = 'lawn'\nwithout = 'turf'"), {"nothing would grow"}));
    EXPECT_TRUE(says(refused("name = 'a'\nwithout = 'turf'"), {"world.toml:3:", "needs preset"}));
    EXPECT_TRUE(says(refused("preset = 'lawn'\nvarieties = [{ name = 'turf' }, { name = 'turf' }]"), {"same name"}));
}

TEST_F(PresetFiles, ABareHeightmapOrAStarterWorldTakesAPreset) {
    const auto map = folder.write("a.png", png_of(grey_pixels(9, 9, [](double x, double) { return 700 * x; })));
    const auto first_variety = [](const Result<io::World>& world) {
        return world->description.types.at(0).varieties.at(0).name;
    };
    EXPECT_EQ(first_variety(io::open_world(map, {.preset = "wheat"})), "straw");
    const std::filesystem::path file = folder.path() / "new.toml";
    EXPECT_TRUE(says(refusal_of(io::write_starter_world(file, {.heightmap = map, .preset = "rye"})), {"\"rye\""}));
    must(io::write_starter_world(file, {.heightmap = map, .preset = "reeds"}));
    EXPECT_EQ(first_variety(io::open_world(file)), "reeds");
    EXPECT_TRUE(says(refusal_of(io::open_world(file, {.preset = "wheat"})), {"new.toml", "bare heightmap"}));
}

TEST_F(PresetFiles, BuiltInPlantsLoadWithNoOptionsAndAHostsOwnComeFirst) {
    const auto file = folder.write("a.toml", some_grass + "mesh = 'builtin:poppy'");
    EXPECT_EQ(must(io::load_grass(file)).planting.looks.begin()->second.mesh->levels.size(),
              must(builtin_plant("poppy"))->levels.size());
    io::WorldOptions own = host_options();
    own.builtin_plants = {"poppy"};
    EXPECT_EQ(must(io::load_grass(file, {.world = own})).planting.looks.begin()->second.mesh->levels.size(), 1U);
}

const std::string far_from_its_maps = R"(seed = 5
wind.strength = 1.5
terrain.heightmap = "gone.png"
layers.pasture.image = "also gone.png"
layers.rock.slope = [40, 90]
exclusions = [{ shape = "circle", center = [1, 2], radius = 3, types = "lawn" }]
[[types]]
preset = "lawn"
layer = "pasture"
suppressed_by = "rock"
[[types.varieties]]
name = "flower"
mesh = "flower.glb"
)";

class HostGrass : public WorldTest {
protected:
    HostGrass() { folder.write("flower.glb", flower_glb()); }
    const std::filesystem::path file = folder.write("world.toml", far_from_its_maps);
};

TEST_F(HostGrass, ComesWholeWithTheHostsIdsAndNoMapIsRead) {
    const io::HostGrass grass =
        must(io::load_grass(file, {.layers = {{"rock", LayerId{7}}, {"pasture", LayerId{900}}}}));
    const GrassType& type = grass.planting.types.at(0);
    EXPECT_EQ(type.layer, LayerId{900});
    EXPECT_EQ(type.suppressed_by, std::vector{LayerId{7}});
    EXPECT_EQ(grass.planting.looks.at(type.varieties.at(0).look).mesh, nullptr);
    EXPECT_NE(grass.planting.looks.at(type.varieties.at(1).look).mesh, nullptr);
    EXPECT_EQ(grass.grid.seed, 5U);
    EXPECT_EQ(grass.wind.strength, 1.5F);
    EXPECT_TRUE(grass.exclusions.at(0) == (Exclusion{Circle{{1, 2}, 3}, {"lawn"}}));
    EXPECT_TRUE(grass.files == (std::vector{file, folder.path() / "flower.glb"}));
}

TEST_F(HostGrass, ALayerThatTheHostLacksIsRefusedUnlessItSaysSo) {
    EXPECT_TRUE(says(refusal_of(io::load_grass(file, {.layers = {{"Pasture", LayerId{1}}}})),
                     {"world.toml", R"(type "lawn" names the layer "pasture")", R"(did you mean "Pasture")"}));
    const GrassType type = must(io::load_grass(file, {.layers = {{"pasture", {}}, {"rock", {}}}})).planting.types.at(0);
    EXPECT_TRUE(!type.layer && type.suppressed_by.empty());
}

TEST_F(HostGrass, EachLayerOfAListIsMappedAndKeepsItsBand) {
    const auto list = folder.write(
        "list.toml",
        "[[types]]\npreset = 'lawn'\nlayer = ['a', { name = 'b', band = 3 }, { name = 'c', band = [7, 9] }]");
    const GrassType type = must(io::load_grass(list, {.layers = {{"a", {}}, {"b", LayerId{40}}, {"c", LayerId{50}}}}))
                               .planting.types.at(0);
    EXPECT_EQ(type.layer, LayerId{40});
    EXPECT_TRUE(type.band == (ValueBand{3, 3}));
    ASSERT_EQ(type.also_on.size(), 1U);
    EXPECT_TRUE(type.also_on[0] == (LayerBand{LayerId{50}, ValueBand{7, 9}}));
}

TEST_F(HostGrass, AFileForAHostAloneDeclaresNoGround) {
    const auto alone = folder.write("alone.toml", "[[types]]\npreset = 'reeds'\nlayer = 'bank'");
    const Planting planting = must(io::load_grass(alone, {.layers = {{"bank", LayerId{3}}}})).planting;
    const GrassType& type = planting.types.at(0);
    const Variety& heads = type.varieties.at(1);
    EXPECT_EQ(type.layer, LayerId{3});
    EXPECT_EQ(heads.look, LookHandle{static_cast<std::uint64_t>(variety_id(type, heads))});
    EXPECT_NE(planting.looks.at(heads.look).mesh, nullptr);
}

using Keys = WorldTest;

TEST_F(Keys, EachThatHasNoEffectGetsOneNoteWithItsLineAndItsCause) {
    const std::string on_layer = "[[types]]\nname = 'a'\nlayer = 'lush'\n[[types.varieties]]\nname = 'b'\n";
    const std::string on_x = "\n[[types]]\npreset = 'lawn'\nlayer = 'x'";
    const std::pair<std::string, std::string> cases[] = {
        {on_layer + "mesh = 'builtin:poppy'\nlook.lean = 40", ":7: lean has no effect on a mesh"},
        {on_layer + "mesh = 'builtin:poppy'\nlook.height = 2",
         ":7: height has no effect on a mesh or a card; the variety's scale"},
        {on_layer + "mesh = 'builtin:poppy'\nlook.tip_color = '#ff0000'", ":7: tip_color has no effect on a mesh"},
        {on_layer + "mesh = 'builtin:poppy'\nlook = { clump_colour = 0, clump_size = 3 }",
         ":7: clump_size has no effect"},
        {on_layer + "mesh = 'builtin:reed'\nlook.detail_distance = 4", "one level of detail"},
        {on_layer + "look = { sheen = 0, roughness = 0.5 }", ":6: roughness has no effect while sheen is 0"},
        {on_layer + "look = { thinning = 0, thin_distance = 5 }", ":6: thin_distance has no effect"},
        {on_layer + "look = { dryness = 0, dry_tips = 0, dry_colour = '#ffffff' }", ":6: dry_colour has no effect"},
        {on_layer + "look = { dryness = 1, tip_colour = '#ffffff' }", ":6: tip_colour has no effect"},
        {on_layer + "cull = [0, 0]\nlook.far_ground_blend = 0.5", ":7: far_ground_blend has no effect"},
        {on_layer + "look.tint = '#ff0000'", ":6: tint has no effect on blades"},
        {on_layer + "mesh = 'builtin:poppy'\nlook.tip_colour = '#ff0000'", "tint colours it"},
        {on_layer + "mesh = 'builtin:poppy'\nlook.wash_colour = '#ff0000'", ":7: wash_colour has no effect while wash"},
        {on_layer + "density = 0", ":4: variety \"b\" has no effect"},
        {some_grass + "look.edge_height = 0.5", ":5: edge_height has no effect in a type with no layer"},
        {"[[types]]\npreset = 'lawn'\nweight = [0.2, 0.5]", ":3: weight has no effect"},
        {"[[types]]\npreset = 'wheat'\nvarieties = [{ name = 'ears', look.curve = 9 }]", ":3: curve has no effect"},
        {"[[types]]\npreset = 'meadow'\nvarieties = [{ name = 'fescu' }]", "did you mean \"fescue\""},
        {"wind = { strength = 0, gustiness = 0 }", ":1: gustiness has no effect while strength is 0"},
        {"wind = { gustiness = 0, gust_size = 3 }", ":1: gust_size has no effect while gustiness is 0"},
        {"regrowth = 9\n" + some_grass + "regrowth = 5", ":1: regrowth has no effect"},
        {"clears = [{ shape = 'circle', centre = [0, 0], radius = 1 }]", ":1: [[clears]] has no effect"},
        {on_layer + "mesh = 'builtin:poppy'\nlook.dry_colour = '#ffffff'", ":7: dry_colour has no effect on a mesh"},
        {"layers.x.fill = 1", ":1: layer \"x\" has no effect"},
        {"layers.x = { fill = 0, slope = [0, 9] }" + on_x, ":1: slope has no effect while fill is 0"},
        {"layers.x = { slope = [0, 90], slope_blend = 9 }" + on_x, ":1: slope_blend has no effect"},
    };
    for (const auto& [text, said] : cases) {
        const std::vector<std::string> notes = open(text).notes;
        EXPECT_TRUE(mentions(notes, said)) << text;
        EXPECT_EQ(notes.size(), 1U) << text;
    }
    EXPECT_TRUE(open(on_layer + "look = { lean = 40, edge_height = 0.5, roughness = 0.5, dry_colour = '#ffffff' }")
                    .notes.empty());
}

TEST_F(Keys, TheSeasonIsAWordOrANumberAndIsSaved) {
    const std::pair<std::string, float> seasons[] = {{"", 1}, {"season = 'frost'", 3}, {"season = 0.3", 0.3F}};
    for (const auto& [text, phase] : seasons) {
        io::World world = open((text + "\n").append(some_grass));
        EXPECT_EQ(world.description.season.phase, phase);
        const std::filesystem::path saved = folder.path() / "saved.toml";
        must(io::save_world(saved, world.description, world.edits));
        EXPECT_EQ(must(io::open_world(saved, host_options())).description.season.phase, phase);
        EXPECT_EQ(must(io::load_grass(saved)).season.phase, phase);
    }
    EXPECT_TRUE(says(refusal_of(try_open("season = 'autum'")), {"season", "autumn"}));
    EXPECT_TRUE(says(refusal_of(try_open("season = 4.5")), {"season", "4.5"}));
    EXPECT_TRUE(says(refusal_of(try_open("season = true")), {"season", "spring"}));
}

TEST_F(Keys, ColoursThatTheSeasonPutsToUseGetNoNote) {
    for (const std::string look : {"look = { dryness = 0, dry_tips = 0, dry_colour = '#ffffff' }",
                                   "look = { dryness = 1, tip_colour = '#ffffff' }"}) {
        EXPECT_TRUE(open(("season = 'autumn'\n" + some_grass).append(look)).notes.empty()) << look;
    }
}

TEST_F(Keys, TheCommentsOfNoiseSurviveTwoSaves) {
    io::World world = open("[layers.a]\n# wide\nnoise.size = 40\nnoise.coverage = 0.7  # most of it\n");
    for (int save = 0; save < 2; ++save) {
        must(io::save_world(folder.path() / "world.toml", world.description, {}));
        EXPECT_TRUE(says(folder.read("world.toml"), {"[layers.a]\n# most of it\n# wide\nnoise = { size = 40.0"}));
    }
}

TEST_F(Keys, AMeshsDryColourHasAnEffectWhereAMarkDriesIt) {
    const std::string dried = "\n[[dryness]]\nshape = 'circle'\ncentre = [0, 0]\nradius = 1\n";
    EXPECT_TRUE(open(some_grass + "mesh = 'builtin:poppy'\nlook.dry_colour = '#ffffff'" + dried).notes.empty());
}

TEST_F(Keys, ThoseOfAFileThatCannotUseThemGetANoteToo) {
    const std::string grey = png_of(grey_pixels(9, 9, [](double x, double) { return 700 * x; }));
    EXPECT_TRUE(mentions(terrain("a.png", grey, "channel = 'g'").notes, "channel has no effect"));
    EXPECT_TRUE(
        mentions(terrain("a.png", grey, "[layers.a]\nimage = 'a.png'\nchannel = 'b'").notes, "channel has no effect"));
    EXPECT_TRUE(mentions(terrain("a.raw", std::string(81, 'a'), "bits = 8\nbyte_order = 'big'").notes,
                         "byte_order has no effect"));
    EXPECT_TRUE(
        mentions(terrain("a.r8", std::string(81, 'a'), "byte_order = 'big'").notes, "byte_order has no effect"));
    EXPECT_TRUE(mentions(terrain("a.png", grey, "reading = 1").notes, "reading has no effect"));
    EXPECT_TRUE(
        mentions(terrain("a.png", grey, "[[dryness]]\nimage = 'a.png'\nchannel = 'g'").notes, "channel has no effect"));
}

TEST_F(Keys, ANoDataValueThatNoSampleCanHaveGetsANote) {
    const std::string grey = png_of(grey_pixels(9, 9, [](double x, double) { return 700 * x; }));
    for (const std::string value : {"-9999", "65536", "0.5"})
        EXPECT_TRUE(mentions(terrain("a.png", grey, "no_data = " + value).notes, "from 0 to 65535")) << value;
    EXPECT_FALSE(mentions(terrain("a.png", grey, "no_data = 65535").notes, "no effect"));
}

TEST_F(Keys, AShapeThatIsOffTheTerrainGetsANote) {
    const std::string grey = png_of(grey_pixels(9, 9, [](double x, double) { return 700 * x; }));
    for (const std::string table : {"[[exclusions]]", "[[burns]]"}) {
        const std::string circle = table + "\nshape = 'circle'\ncentre = [20, 4]\nradius = ";
        EXPECT_TRUE(
            mentions(terrain("a.png", grey, circle + "11").notes, table + " has no effect, since its shape is off"));
        EXPECT_FALSE(mentions(terrain("a.png", grey, circle + "13").notes, "off the terrain"));
    }
}

TEST_F(Keys, OneIsSuggestedOnlyIfItIsCloseAndOtherwiseAllAreListed) {
    EXPECT_TRUE(says(refusal_of(try_open("layers.a.opacity = 1")),
                     {R"("opacity" in layer "a"; the valid ones are "image", )"}));
    EXPECT_TRUE(says(refusal_of(try_open("exclusions = [{ feather = 1 }]")), {"the valid ones are", R"("radius", )"}));
    EXPECT_TRUE(
        says(refusal_of(try_open(some_grass + "mesh = 'builtin:oak'")), {"the valid ones are", "builtin:reed"}));
    EXPECT_TRUE(says(refusal_of(try_open(some_grass + "slope = 1")), {R"(did you mean "min_slope" or "max_slope"?)"}));
}

TEST_F(Keys, AmericanSpellingsAreTheSameKeysButLeaveNamesAlone) {
    const io::World world =
        open("layers.color.fill = 1\nlayers.colour.fill = 0\n" + some_grass + "look.color_variation = 0.75");
    EXPECT_EQ(world.description.appearances.at(0).look.colour_variation, 0.75F);
    EXPECT_EQ(world.description.layers.at(2).name, "color");
    EXPECT_TRUE(says(refusal_of(try_open(some_grass + "look.clump_color = 0\nlook.clump_colour = 1")),
                     {"world.toml:6:", "the same key"}));
}

}  // namespace
}  // namespace sward::test
