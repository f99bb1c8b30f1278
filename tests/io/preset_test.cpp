// Presets in world files.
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
    const auto first_variety = [](const io::World& world) {
        return world.description.types.at(0).varieties.at(0).name;
    };
    EXPECT_EQ(first_variety(must(io::open_world(map, {.preset = "wheat"}))), "straw");
    const std::filesystem::path file = folder.path() / "new.toml";
    EXPECT_TRUE(says(refusal_of(io::write_starter_world(file, {.heightmap = map, .preset = "rye"})), {"\"rye\""}));
    must(io::write_starter_world(file, {.heightmap = map, .preset = "reeds"}));
    EXPECT_EQ(first_variety(must(io::open_world(file))), "reeds");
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

}  // namespace
}  // namespace sward::test
