// Which ground a world file's types grow on.
#include <algorithm>
#include <array>

#include "io/world_test.hpp"
#include "sward/system.hpp"

namespace sward::test {
namespace {

class TypeLayers : public WorldTest {
protected:
    /// 32 m of level ground. A coarser map has strips of the numbers 40, 120, 80 and 200, and another is full in the
    /// first 8 m of z.
    Result<io::World> try_type(const std::string& keys) {
        const auto strips = [](double x, double) {
            return std::array{40, 120, 80, 200}[static_cast<std::size_t>(x) / 4];
        };
        folder.write("ids.png", png_of(grey_pixels(16, 16, strips), {.bits = 8}));
        folder.write("lawn.png",
                     png_of(grey_pixels(16, 16, [](double, double y) { return y < 4 ? 255 : 0; }), {.bits = 8}));
        return try_terrain("flat.png", level(33),
                           "height = [0, 1]\n[layers.ids]\nimage = 'ids.png'\nalign = 'texels'\n"
                           "[layers.lawn]\nimage = 'lawn.png'\nalign = 'texels'\n"
                           "[[types]]\nname = 't'\nweight = [0.5, 0.5]\n" +
                               keys + "\n[[types.varieties]]\nname = 'v'\n");
    }

    void expect_grass_where(const std::string& keys, double square_metres, bool (*grows)(double x, double z)) {
        io::World world = must(try_type(keys));
        const std::vector<Plant> plants = plants_in(world, world.terrain.bounds());
        EXPECT_NEAR(static_cast<double>(plants.size()), square_metres * 16, 20) << keys;
        EXPECT_LT(std::ranges::count_if(plants,
                                        [&](const Plant& plant) { return !grows(plant.position.x, plant.position.z); }),
                  20)
            << keys;

        const std::filesystem::path saved = world.description.path.parent_path() / "saved.toml";
        must(io::save_world(saved, world.description, world.edits));
        EXPECT_TRUE(must(io::open_world(saved)).description.types == world.description.types) << keys;
    }

    static std::string level(std::uint32_t posts) {
        return png_of(grey_pixels(posts, posts, [](double, double) { return 0; }));
    }
};

TEST_F(TypeLayers, ABandGrowsOnItsBiomeAlone) {
    // Halfway from 40 to 120 a blend would be 80 too.
    for (const char* keys : {"layer = 'ids'\nband = 80", "layer = 'ids'\nband = [77, 84]"})
        expect_grass_where(keys, 8 * 32, [](double x, double) { return x >= 16 && x < 24; });
}

TEST_F(TypeLayers, AListGrowsOnEachOfItsLayersAndBands) {
    expect_grass_where("layer = ['lawn', { name = 'ids', band = 40 }, { name = 'ids', band = [200, 255] }]",
                       32 * 8 + 16 * 24 + 0.5, [](double x, double z) { return z < 8 || x < 8 || x >= 24; });
}

TEST_F(TypeLayers, ABandThatTheMapLacksGetsANote) {
    EXPECT_TRUE(mentions(must(try_type("layer = 'ids'\nband = 3")).notes, "has only 40, 80, 120 and 200"));
    EXPECT_FALSE(mentions(must(try_type("layer = 'ids'\nband = 40")).notes, "band"));
}

TEST_F(TypeLayers, AMapOfTheNumbers0And1IsNotTakenForAnEmptyOne) {
    folder.write("two.png", png_of(grey_pixels(16, 16, [](double x, double) { return x < 8 ? 0 : 1; }), {.bits = 8}));
    const std::string layer = "\n[layers.two]\nimage = 'two.png'";
    EXPECT_FALSE(mentions(must(try_type("layer = 'two'\nband = 1" + layer)).notes, "0 everywhere"));
    EXPECT_TRUE(mentions(must(try_type("layer = 'two'" + layer)).notes, "0 everywhere"));
}

TEST_F(TypeLayers, RowsFalloffsAndCurvesAreReadAndIdleOrWrongKeysAreNamed) {
    const std::string path = "\n[[exclusions]]\nshape = 'polyline'\nwidth = 1\npoints = [[0, 0], [4, 4]";
    const io::World world = must(try_type("row_spacing = 0.5\nrow_direction = 30\nrow_width = 0.1\nrow_offset = 2" +
                                          path + ", [9, 0]]\nsmooth = true\nfalloff = 3"));
    EXPECT_EQ(world.description.types[0].rows, (Rows{0.5, 30, 0.1, 2}));
    EXPECT_EQ(world.description.exclusions.at(0), (Exclusion{Polyline{{{0, 0}, {4, 4}, {9, 0}}, 1, true}, {}, 3}));
    EXPECT_FALSE(mentions(world.notes, "weight has no effect"));
    EXPECT_TRUE(mentions(must(try_type("row_width = 0.1")).notes, "row_width has no effect while row_spacing is 0"));
    EXPECT_TRUE(mentions(must(try_type(path + "]\nsmooth = true")).notes, "smooth has no effect"));

    const std::pair<std::string, const char*> faults[] = {
        {"row_spacing = 0.01", "row_spacing"},
        {"row_spacing = 0.5\nrow_width = 0.5", "row_width"},
        {path + "]\nfalloff = -1", "falloff"},
        {path + "]\nsmooth = 2", "smooth"},
        {"[[exclusions]]\nshape = 'circle'\ncentre = [0, 0]\nradius = 1\nsmooth = true", "smooth"}};
    for (const auto& [keys, words] : faults) EXPECT_TRUE(says(refusal_of(try_type(keys)), {"world.toml:", words}));
}

TEST_F(TypeLayers, AWrongOneIsRefusedByName) {
    const std::pair<const char*, const char*> faults[] = {
        {"band = 3", "band needs a layer"},
        {"layer = 'ids'\nband = [0.3, 0.33]", "band"},
        {"layer = 'ids'\nband = 256", "255"},
        {"layer = 'ids'\nband = [9, 3]", "from low to high"},
        {"layer = 'ids'\nband = [1, 2, 3]", "[lowest, highest]"},
        {"layer = []", "empty list"},
        {"layer = [{ name = 'ids', band = 40 }]\nband = 80", "band has no effect"},
        {"layer = ['ids', 'ids']", "twice"},
        {"layer = ['ids', { band = 3 }]", "name"},
        {"layer = ['ids', 'lawn']\nsuppressed_by = 'lawn'", "own layer"},
    };
    for (const auto& [keys, words] : faults) EXPECT_TRUE(says(refusal_of(try_type(keys)), {"world.toml:", words}));
}

TEST_F(TypeLayers, CoverIsWholeOnTheSeamsOfChunksWhosePostsAreRounded) {
    const io::World world = terrain("flat.png", level(129), "height = [0, 1]\nspacing = 0.3\n");
    constexpr std::uint32_t quads = 16;
    System system = must(System::create({.types = world.description.types}));
    std::uint64_t id = 0;
    for (std::int32_t z = 0; z < 8; ++z) {
        for (std::int32_t x = 0; x < 8; ++x)
            must(system.add_chunk(ChunkId{++id}, must(world.terrain.chunk({x, z}, quads, world.edits))));
    }
    for (int post = 0; post < 128; ++post) {
        EXPECT_EQ(must(system.cover_at({post * 0.3, post * 0.3})).per_square_metre, 16) << post;
    }
}

}  // namespace
}  // namespace sward::test
