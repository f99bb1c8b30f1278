#include "sward/io/host_grass.hpp"

#include "io/world_test.hpp"

namespace sward::test {
namespace {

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

}  // namespace
}  // namespace sward::test
