// [[cuts]], the tables like it, and regrowth.
#include <algorithm>
#include <limits>

#include "io/world_test.hpp"
#include "sward/condition.hpp"
#include "sward/io/host_grass.hpp"
#include "sward/system.hpp"

namespace sward::test {
namespace {

class Marks : public WorldTest {
protected:
    static System system_of(const io::World& world) {
        System system = must(System::create({.types = world.description.types}));
        must(io::apply_condition(world.description.condition, system.condition()));
        return system;
    }
    static ConditionSample at(const System& system, Vec2d point, const std::string& type = "meadow") {
        return must(system.condition().at(point, variety_id(type, "blades")));
    }
    static std::string circle(const std::string& table, const std::string& more) {
        return "[[" + table + "]]\nshape = \"circle\"\ncentre = [0, 0]\nradius = 2\n" + more + "\n";
    }

    void SetUp() override {
        folder.write("ramp.png", png_of(grey_pixels(2, 2, [](double, double y) { return 255 * y; }), {.bits = 8}));
        folder.write("red.png", png_of({2, 1, 4,
                                        [](std::uint32_t x, std::uint32_t, int channel) {
                                            return channel == 0 || (channel == 3 && x == 0) ? 255.0 : 0.0;
                                        }},
                                       {.bits = 8}));
        folder.write(
            "blue.png",
            png_of({1, 1, 3, [](std::uint32_t, std::uint32_t, int channel) { return channel == 2 ? 255.0 : 0.0; }},
                   {.bits = 8}));
    }

    const std::string two_types =
        some_grass + "regrowth = 10\n[[types]]\nname = \"moss\"\n[[types.varieties]]\nname = \"blades\"\n";
    const std::string images =
        "[[dryness]]\nimage = \"ramp.png\"\nregion = [10, 0, 14, 4]\namount = 0.6\n"
        "[[height_scales]]\nimage = \"ramp.png\"\nflip_rows = true\nregion = [10, 0, 14, 4]\nscale = [1.5, 0.5]\n"
        "[[tints]]\nimage = \"red.png\"\nregion = [10, 0, 14, 4]\ntypes = \"meadow\"\n"
        "[[tints]]\nimage = \"blue.png\"\nregion = [20, 0, 24, 4]\n";
};

TEST_F(Marks, EachTableSetsItsPartOfTheCondition) {
    const System system =
        system_of(open(two_types + circle("cuts", "height = 0.2\nsoft_edge = 2\ntypes = \"meadow\"") +
                       circle("burns", "amount = 0.6") + circle("dryness", "") +
                       circle("tints", "colour = \"#ff0000\"\namount = 0.4") + circle("height_scales", "scale = 1.5")));
    const ConditionSample middle = at(system, {});
    EXPECT_NEAR(middle.cut_height, 0.2, 1e-6);
    EXPECT_NEAR(middle.burn, 0.6, 1e-6);
    EXPECT_EQ(middle.dryness, 1);
    EXPECT_EQ(middle.tint, (Rgb{1, 0, 0}));
    EXPECT_NEAR(middle.tint_amount, 0.4, 1e-6);
    EXPECT_EQ(middle.height_scale, 1.5);
    EXPECT_NEAR(at(system, {3, 0}).cut, 0.5, 0.07);
    EXPECT_EQ(at(system, {}, "moss").cut, 0);
}

TEST_F(Marks, TheyActInTheOrderOfTheFile) {
    const System system = system_of(open(some_grass + circle("cuts", "height = 0.1") + circle("dryness", "") +
                                         circle("clears", "") + circle("cuts", "height = 0.4")));
    EXPECT_NEAR(at(system, {}).cut_height, 0.4, 1e-6);
    EXPECT_EQ(at(system, {}).dryness, 0);
}

TEST_F(Marks, AVarietyGrowsBackInItsOwnTimeOrTheWorlds) {
    System system = system_of(open("regrowth = 20\n" + two_types + circle("cuts", "height = 0")));
    must(system.condition().set_time(5));
    EXPECT_NEAR(at(system, {}).cut, 0.5, 1e-6);
    EXPECT_NEAR(at(system, {}, "moss").cut, 0.75, 1e-6);
}

TEST_F(Marks, TheyOpenAsOldAsTheirAges) {
    io::World world = open("regrowth = 20\n" + two_types + circle("cuts", "height = 0\ntypes = 'meadow'") +
                           circle("cuts", "height = 0\ntypes = 'moss'\nage = 5") + circle("burns", "age = 2") +
                           circle("dryness", ""));
    must(io::save_world(folder.path() / "world.toml", world.description, world.edits));
    const System system = system_of(must(io::open_world(folder.path() / "world.toml", host_options())));
    EXPECT_EQ(system.condition().time(), 5);
    EXPECT_NEAR(at(system, {}).cut, 0.5, 1e-6);  // as old as the next that has an age
    EXPECT_NEAR(at(system, {}, "moss").cut, 0.75, 1e-6);
    EXPECT_EQ(at(system, {}).burn_age, 2);
}

TEST_F(Marks, AHostsBadAgesAreRefusedByName) {
    System system = system_of(open(some_grass));
    const io::Mark old{.shape = Circle{{}, 1}, .age = 5};
    EXPECT_FALSE(io::apply_mark(old, system.condition()));
    for (const double age : {-1.0, 4.0, std::numeric_limits<double>::quiet_NaN()}) {
        const Status applied =
            io::apply_condition({.marks = {{.shape = Circle{{}, 1}, .age = age}, old}}, system.condition());
        ASSERT_FALSE(applied) << age;
        EXPECT_TRUE(says(applied.error().message, {"[[cuts]] number", "age"}));
    }
    EXPECT_EQ(system.condition().stats().tiles, 0U);
    EXPECT_EQ(system.condition().time(), 0);
}

TEST_F(Marks, ACutsAgeIsNotedWhileNothingGrowsBack) {
    const std::string cut = circle("cuts", "height = 0\nage = 5");
    EXPECT_TRUE(mentions(open(some_grass + cut).notes, "age has no effect"));
    EXPECT_FALSE(mentions(open(two_types + cut).notes, "age has no effect"));
    EXPECT_FALSE(mentions(open(some_grass + circle("burns", "age = 5")).notes, "age has no effect"));
}

TEST_F(Marks, ThoseFarFromARegionAreLeftOut) {
    const io::World world = open(two_types + circle("cuts", "height = 0\nsoft_edge = 2\nage = 5"));
    for (const double x : {3.0, 5.0}) {
        System system = must(System::create({.types = world.description.types}));
        must(io::apply_condition(world.description.condition, system.condition(), Rect{{x, 0}, {x + 1, 1}}));
        EXPECT_EQ(system.condition().stats().tiles > 0, x == 3);
        EXPECT_EQ(system.condition().time(), 5);
    }
}

TEST_F(Marks, ImagesSetDrynessHeightAndTint) {
    const io::World world = open(two_types + images);
    const System system = system_of(world);
    EXPECT_EQ(at(system, {10.5, 0.5}).dryness, 0);
    EXPECT_NEAR(at(system, {10.5, 3.5}).dryness, 0.6, 1e-6);
    EXPECT_EQ(at(system, {10.5, 0.5}).height_scale, 0.5);
    EXPECT_EQ(at(system, {10.5, 3.5}).height_scale, 1.5);
    EXPECT_NEAR(at(system, {10.5, 1}).tint.r, 1, 0.01);
    EXPECT_EQ(at(system, {13.5, 1}).tint_amount, 0);
    EXPECT_EQ(at(system, {10.5, 1}, "moss").tint_amount, 0);
    EXPECT_EQ(at(system, {22, 2}).tint_amount, 1);
    EXPECT_EQ(std::ranges::count(world.files, folder.path() / "ramp.png"), 1);
}

TEST_F(Marks, AnImageCoversTheTerrainUnlessItHasARegion) {
    const std::string level = raw_of(grey_pixels(17, 17, [](double, double) { return 0; }));
    const System system =
        system_of(terrain("h.r16", level, "height = [0, 1]\norigin = [100, 100]\n[[dryness]]\nimage = \"ramp.png\"\n"));
    EXPECT_EQ(at(system, {115.9, 115.9}).dryness, 1);
    EXPECT_EQ(at(system, {116.1, 115.9}).dryness, 0);
    EXPECT_EQ(at(system, {115.9, 101}).dryness, 0);
}

TEST_F(Marks, AHostWithItsOwnTerrainGetsThem) {
    const io::World world = open(two_types + images + circle("cuts", "height = 0.1"));
    const io::HostGrass grass = must(io::load_grass(folder.path() / "world.toml"));
    System system = must(System::create({.types = grass.planting.types}));
    must(io::apply_condition(grass.condition, system.condition()));
    EXPECT_EQ(must(system.condition().save()), must(system_of(world).condition().save()));
}

TEST_F(Marks, ASaveKeepsThemAllWithTheirComments) {
    io::World world = open("regrowth = 20\n" + two_types + "[[types.varieties]]\nname = \"rock\"\nregrowth = inf\n" +
                           circle("cuts", "height = 0.1") + images + circle("clears", "soft_edge = 1") +
                           circle("burns", "") + circle("tints", "colour = [0.1, 0.2, 0.3]") + "# the green\n" +
                           circle("cuts", "height = 0.02\ntypes = \"moss\"") + circle("height_scales", "scale = 2"));
    must(io::save_world(folder.path() / "world.toml", world.description, world.edits));
    const io::World reopened = must(io::open_world(folder.path() / "world.toml", host_options()));
    EXPECT_EQ(must(system_of(reopened).condition().save()), must(system_of(world).condition().save()));
    EXPECT_TRUE(says(folder.read("world.toml"), {"# the green\n[[cuts]]"}));
}

TEST_F(Marks, DrynessPutsTheDryColourOfItsTypesToUse) {
    const std::string green = two_types + "look = { dryness = 0, dry_tips = 0, dry_colour = '#ffffff' }\n";
    EXPECT_FALSE(mentions(open(green + circle("dryness", "")).notes, "dry_colour"));
    EXPECT_FALSE(mentions(open(green + circle("dryness", "types = 'moss'")).notes, "dry_colour"));
    EXPECT_TRUE(mentions(open(green + circle("dryness", "types = 'meadow'")).notes, "dry_colour"));
}

TEST_F(Marks, BadOnesAreRefusedWithTheirLine) {
    const std::pair<std::string, std::vector<std::string>> cases[] = {
        {circle("cuts", ""), {"world.toml:5", "height"}},
        {circle("cuts", "height = 9"), {"world.toml:9", "from 0 to 8"}},
        {circle("cuts", "height = nan"), {"world.toml:9", "height"}},
        {circle("cuts", "hieght = 1"), {"hieght", "height"}},
        {circle("cuts", "height = 0\ntypes = \"medow\""), {"world.toml:10", "meadow"}},
        {circle("cuts", "height = 0\nimage = \"ramp.png\""), {"image"}},
        {circle("burns", "soft_edge = -1"), {"soft_edge"}},
        {circle("burns", "age = -1"), {"world.toml:9", "age"}},
        {circle("burns", "age = nan"), {"world.toml:9", "age"}},
        {circle("burns", "age = 1") + circle("burns", "age = 2"), {"world.toml:14", "age", "oldest first"}},
        {circle("dryness", "age = 1"), {"world.toml:9", "\"age\""}},
        {circle("tints", ""), {"colour"}},
        {circle("dryness", "image = \"ramp.png\""), {"a shape or an image"}},
        {"[[clears]]\nshape = \"circle\"\ncentre = [0, 0]\nradius = 600\n", {"world.toml:5", "1000 m"}},
        {"[[dryness]]\nimage = \"ramp.png\"\n", {"ramp.png", "region"}},
        {"[[dryness]]\nimage = \"ramp.png\"\nregion = [4, 0, 0, 4]\n", {"world.toml:7", "region"}},
        {"[[dryness]]\nimage = \"red.png\"\nregion = [0, 0, 4, 4]\n", {"red.png", "channel"}},
        {"[[tints]]\nimage = \"lost.png\"\nregion = [0, 0, 4, 4]\n", {"lost.png"}},
        {"regrowth = 0\n", {"world.toml:5", "regrowth"}}};
    for (const auto& [text, parts] : cases) EXPECT_TRUE(says(refusal_of(try_open(some_grass + text)), parts)) << text;
}

TEST_F(Marks, ASmoothShapeOpensOnlyIfItCanBeMade) {
    const auto winding = [](int points) {
        std::string table = "[[burns]]\nshape = 'polyline'\nwidth = 0.1\nsmooth = true\npoints = [";
        for (int i = 0; i < points; ++i) table += "[" + std::to_string(i) + ", " + std::to_string(i % 2 * 2) + "], ";
        return table + "]";
    };
    EXPECT_GT(at(system_of(open(some_grass + winding(4))), {0, 0}).burn, 0);
    EXPECT_TRUE(says(refusal_of(try_open(some_grass + winding(600))), {"world.toml:9", "smooth", "1024"}));
}

TEST_F(Marks, ATintLeavesOutThePixelsThatHoldNoData) {
    folder.write("half.tif", tiff_of(grey_pixels(2, 2, [](double, double) { return 90; }),
                                     {.number = Number::u8, .has_data = [](auto x, auto) { return x == 0; }}));
    const io::World world = open(some_grass + "[[tints]]\nimage = 'half.tif'\nregion = [0, 0, 2, 1]");
    EXPECT_EQ(world.description.condition.marks.at(0).image->pixels->bytes,
              (std::vector<std::uint8_t>{90, 90, 90, 255, 0, 0, 0, 0, 90, 90, 90, 255, 0, 0, 0, 0}));
}

TEST_F(Marks, OneThatPassesTheMemoryLimitIsNamed) {
    const io::World world = open(some_grass + "[[tints]]\nimage = \"blue.png\"\nregion = [0, 0, 900, 900]\n");
    System system = must(System::create({.types = world.description.types}));
    must(system.condition().set_limits({.memory_bytes = 1 << 16}));
    const Status applied = io::apply_condition(world.description.condition, system.condition());
    ASSERT_FALSE(applied);
    EXPECT_EQ(applied.error().kind, ErrorKind::out_of_memory);
    EXPECT_TRUE(says(applied.error().message, {"[[tints]] number 1", "blue.png", "memory limit"}));
}

}  // namespace
}  // namespace sward::test
