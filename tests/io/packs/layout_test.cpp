#include "io/packs/packs.hpp"

namespace sward::test {
namespace {

const std::string green =
    card_mesh(R"(,"material":0)") + R"(,"materials":[{"pbrMetallicRoughness":{"baseColorFactor":[0.1,0.4,0.05,1]}}])";

/// Three sizes in a row, under the wrappers that exporters add.
const std::string row = green + R"(,"scenes":[{"nodes":[0]}],"nodes":[
    {"name":"Model","children":[1,5]}, {"name":"RootNode","children":[2,3,4],"translation":[0,0,3]},
    {"name":"tuft_a","mesh":0,"translation":[-2,0,0]}, {"name":"tuft_b","mesh":0,"scale":[2,2,2]},
    {"name":"tuft_c","mesh":0,"translation":[2,0,0],"scale":[3,3,3]}, {"name":"Camera"}])";

TEST_F(Packs, APlantAwayFromItsOriginGetsANoteAndAKeyRootsIt) {
    for (const char* place : {"8,0,0", "0,0,-0.4", "0,0.3,0", "0,-0.25,0"}) {
        write(green + R"(,"nodes":[{"mesh":0,"translation":[)" + place + "]}]");
        EXPECT_TRUE(mentions(plant().notes, "root = \"base\"")) << place;
        EXPECT_FALSE(is_rooted_card(mesh())) << place;
        EXPECT_TRUE(is_rooted_card(mesh("root = 'base'"))) << place;
        EXPECT_FALSE(mentions(plant("root = 'base'").notes, "plant.glb"));
        EXPECT_FALSE(mentions(plant("root = 'origin'").notes, "plant.glb"));
        EXPECT_TRUE(is_rooted_card(*starter().description.appearances.back().look.mesh)) << place;
    }
    write(green + R"(,"nodes":[{"mesh":0,"translation":[0.1,-0.05,0.02]}])");
    EXPECT_FALSE(mentions(plant().notes, "plant.glb"));
}

TEST_F(Packs, ALeaningPlantIsRootedAtItsFootAndNotItsMiddle) {
    file.floats({4.9F, 1, 0, 5.1F, 1, 0, 6, 2, 0}, 3);
    write(R"("nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":3}}]}])");
    EXPECT_TRUE(spans(mesh("root = 'base'"), {-0.1F, 0, 0}, {1, 1, 0}));
}

TEST_F(Packs, APackGetsANoteAndAKeyPicksANode) {
    write(row);
    EXPECT_TRUE(mentions(plant().notes, R"(pack of 3 plants ("tuft_a", "tuft_b", "tuft_c"))"));
    EXPECT_TRUE(is_rooted_card(mesh("node = 'tuft_c'"), 3));
    EXPECT_TRUE(is_rooted_card(mesh("node = '#3'"), 2));
    EXPECT_FALSE(mentions(plant("node = 'tuft_c'").notes, "plant.glb"));
    EXPECT_TRUE(says(refused("node = 'tuft'"), {"plant.glb", "no node \"tuft\"", "\"tuft_b\""}));
    EXPECT_TRUE(says(refused("node = 'Camera'"), {"no node \"Camera\" with a mesh"}));
}

TEST_F(Packs, ThePartsOfOnePlantAreNoPack) {
    write(green +
          R"(,"nodes":[{"mesh":0},{"mesh":0,"rotation":[0,0.707,0,0.707]},{"mesh":0,"translation":[0.6,0.4,0]}])");
    EXPECT_FALSE(mentions(plant().notes, "plant.glb"));
}

TEST_F(Packs, AChosenNodeInsideAnotherIsAPartOfBothVariants) {
    write(green + R"(,"nodes":[{"name":"plant","mesh":0,"children":[1]},
                               {"name":"top","mesh":0,"translation":[0,0.5,0]}])");
    const Mesh both = mesh("node = ['plant', 'top']");
    EXPECT_TRUE(spans(both, {-0.25F, 0, 0}, {0.25F, 1, 0}, 0));
    EXPECT_TRUE(is_rooted_card(both, 1, 1));
}

TEST_F(Packs, AFileAboveALinkedFolderIsFoundAboveTheLinksTarget) {
    const auto buffer = folder.write("library/card.bin", file.binary());
    folder.write("library/models/card.gltf", file.json(green + R"(,"nodes":[{"mesh":0}])", "../card.bin"));
    folder.write("card.bin", "another file");
    std::filesystem::create_directory_symlink(folder.path() / "library/models", folder.path() / "plants");
    const io::LoadedPlant loaded = must(io::load_plant(io::MeshPlant{folder.path() / "plants/card.gltf"}));
    EXPECT_TRUE(is_rooted_card(loaded.mesh));
    EXPECT_TRUE(std::filesystem::equivalent(loaded.files.at(1), buffer));
}

TEST_F(Packs, NodesBecomeVariantsAndNoRootMoves) {
    write(row);
    const Mesh all = mesh("variants = true");
    ASSERT_EQ(variant_count(all), 3);
    for (std::uint32_t n = 0; n < 3; ++n) EXPECT_TRUE(is_rooted_card(all, static_cast<float>(n + 1), n));
    const Mesh two = mesh("node = ['tuft_c', 'tuft_a']");
    ASSERT_EQ(variant_count(two), 2);
    EXPECT_TRUE(is_rooted_card(two, 3, 0));
    EXPECT_TRUE(is_rooted_card(two, 1, 1));
    EXPECT_EQ(variant_count(*starter().description.appearances.back().look.mesh), 3);

    const Rect region{{0, 0}, {8, 8}};
    EXPECT_EQ(digest_of(plant("variants = true"), region), digest_of(plant(), region));
}

TEST_F(Packs, VariantsWhoseTransformsWereAppliedAreRootedAtTheirBases) {
    file.floats({2.75F, 0, 0, 3.25F, 0, 0, 3, 0.5F, 0}, 3);
    write(R"("nodes":[{"mesh":0},{"mesh":1}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":2}]},{"primitives":[{"attributes":{"POSITION":3}}]}])");
    EXPECT_TRUE(is_rooted_card(mesh("variants = true"), 1, 1));
    EXPECT_FALSE(is_rooted_card(mesh("variants = true\nroot = 'origin'"), 1, 1));
}

TEST_F(Packs, AQuantisedVariantIsNotRootedAtTheCornerOfItsBounds) {
    file.floats({0, 0, 0, 0.5F, 0, 0, 0.25F, 0.5F, 0}, 3);
    write(
        R"("nodes":[{"mesh":0},{"mesh":0,"translation":[2,0,0]}],"meshes":[{"primitives":[{"attributes":{"POSITION":3}}]}])");
    EXPECT_TRUE(is_rooted_card(mesh("variants = true"), 1, 1));
}

TEST_F(Packs, BlendersCopiesOfLevelsAreLevelsOfTheirOwnPlant) {
    write(
        green +
        R"(,"nodes":[{"mesh":0,"name":"Fern_LOD0.001"},{"mesh":0,"name":"Fern_LOD1.001"},{"mesh":0,"name":"Fern_LOD2.001"}])");
    EXPECT_EQ(mesh().levels.size(), 3);

    // In a catalogue's grid, and one with fewer levels.
    write(green + R"(,"nodes":[{"mesh":0,"name":"Fern_LOD1","translation":[0,0,2]},{"mesh":0,"name":"Fern_LOD0"},
        {"mesh":0,"name":"Fern_LOD0.001","translation":[3,0,0],"scale":[2,2,2]}])");
    const Mesh both = mesh("variants = true");
    ASSERT_EQ(both.levels.size(), 2);
    for (const std::size_t level : {0U, 1U}) {
        EXPECT_TRUE(is_rooted_card(both, 1, 0, level));
        EXPECT_TRUE(is_rooted_card(both, 2, 1, level));
    }
    EXPECT_EQ(mesh("node = 'Fern'").levels.size(), 2);
    EXPECT_TRUE(is_rooted_card(mesh("node = 'Fern.001'"), 2));
}

TEST_F(Packs, EveryInstanceOfANodeIsReadWithinTheLimits) {
    const auto instanced = [&](const std::string& attributes) {
        write(green + R"(,"extensionsRequired":["EXT_mesh_gpu_instancing"],"nodes":[{"mesh":0,"translation":[0,0,1],
            "extensions":{"EXT_mesh_gpu_instancing":{"attributes":{)" +
              attributes + "}}}}]");
    };
    file.floats({0, 0, 0, 1, 0, 0, 2, 0, 0}, 3);
    file.floats({1, 1, 1, 1, 1, 1, 4, 2, 1}, 3);
    file.floats({0, 0, 0, 1, 0, 0, 0, 1, 0, 0.70710678F, 0, 0.70710678F}, 4);
    instanced(R"("TRANSLATION":3,"SCALE":4,"ROTATION":5)");
    EXPECT_EQ(mesh().levels[0].parts[0].indices.size(), 3 * 6);
    EXPECT_TRUE(spans(mesh(), {-0.25F, 0, 0}, {2, 1, 2}));

    file.accessor(R"("componentType":5126,"type":"VEC3","count":250001)");
    instanced(R"("TRANSLATION":6)");
    EXPECT_TRUE(says(refused(), {"limit of 1000000 vertices"}));
    instanced(R"("TRANSLATION":0,"SCALE":4)");
    EXPECT_TRUE(says(refused(), {"instances differ"}));
}

TEST_F(Packs, ASkinnedMeshIsPlacedByItsJointsAndNotByItsNode) {
    const std::string node = R"({"mesh":0,"skin":0,"scale":[0.01,0.01,0.01]})";
    write(green + R"(,"skins":[{"joints":[1]}],"nodes":[)" + node + ",{}]");
    EXPECT_TRUE(is_rooted_card(mesh()));

    file.floats(std::vector<float>(16), 4);
    file.floats({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, 4);
    file.floats({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1}, 4);
    file.accessor(R"("componentType":5126,"type":"MAT4","count":1,"bufferView":5)");
    write(card_mesh("", R"(,"JOINTS_0":3,"WEIGHTS_0":4)") +
          R"(,"skins":[{"joints":[2],"inverseBindMatrices":6}],"nodes":[)" + node +
          R"(,{"scale":[2,2,2],"children":[2]},{"translation":[0,1,0]}])");
    EXPECT_TRUE(is_rooted_card(mesh(), 2));
}

TEST_F(Packs, SkinsAreHeldToALimitTogether) {
    const int matrices = file.accessor(R"("componentType":5126,"type":"MAT4","count":100000)");
    std::string skins;
    std::string nodes;
    for (int n = 0; n < 6; ++n) {
        skins += R"({"joints":[6],"inverseBindMatrices":)" + std::to_string(matrices) + "},";
        nodes += R"({"mesh":0,"skin":)" + std::to_string(n) + "},";
    }
    write(green + R"(,"skins":[)" + skins + R"({}],"nodes":[)" + nodes + "{}]");
    EXPECT_TRUE(says(refused(), {"skins", "500000 matrices"}));
}

TEST_F(Packs, InitProposesAScaleForCentimetresAndTheNoteThenGoes) {
    write(green + R"(,"nodes":[{"mesh":0,"scale":[100,100,100]}])");
    EXPECT_TRUE(mentions(plant().notes, "scale = 0.01"));
    const io::World world = starter();
    EXPECT_EQ(world.description.types[0].varieties.back().scale, (Range{0.008, 0.013}));
    EXPECT_FALSE(mentions(world.notes, "plant.glb"));
}

TEST_F(Packs, TheKeysAreCheckedAndSurviveASave) {
    write(row);
    folder.write("leaf.png", flat_png(9));
    for (const char* keys : {"root = 'base'\nvariants = true\nvertex_colours = false\ntexture = 'leaf.png'",
                             "node = 'tuft_a'", "node = ['tuft_b', 'tuft_a']\nvertex_colours = true"}) {
        io::World world = plant(keys);
        const io::PlantSource before = world.description.appearances[0].plant;
        must(io::save_world(folder.path() / "saved.toml", world.description, world.edits));
        EXPECT_TRUE(
            must(io::open_world(folder.path() / "saved.toml", host_options())).description.appearances[0].plant ==
            before)
            << keys;
    }
    EXPECT_TRUE(says(refused("node = 'tuft_a'\nvariants = true"), {"world.toml", "leave out node"}));
    EXPECT_TRUE(says(refused("node = []"), {"node's name"}));
    EXPECT_TRUE(says(refused("root = 'foot'"), {"origin", "base"}));
    EXPECT_TRUE(says(refusal_of(try_open(some_grass + "node = 'tuft_a'")), {"node needs mesh"}));

    std::string many = R"(,"nodes":[{"mesh":0})";
    for (int n = 0; n < 64; ++n) many += R"(,{"mesh":0})";
    write(green + many + "]");
    EXPECT_TRUE(says(refused("variants = true"), {"65 variants", "64"}));

    std::string names = "node = ['#0'";
    for (int n = 1; n <= 64; ++n) names += ", '#" + std::to_string(n) + "'";
    EXPECT_TRUE(says(refused(names + "]"), {"world.toml", "the limit is 64 variants"}));
}

}  // namespace
}  // namespace sward::test
