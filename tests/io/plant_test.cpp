#include <algorithm>
#include <cmath>

#include "io/world_test.hpp"
#include "sward/io/plants.hpp"

namespace sward::test {
namespace {

std::size_t triangles_of(const MeshLevel& level) {
    std::size_t count = 0;
    for (const MeshPart& part : level.parts) count += part.indices.size() / 3;
    return count;
}

Vec3f corner(const MeshPart& part, std::size_t n) { return part.vertices.at(part.indices.at(n)).position; }

testing::AssertionResult is_near(Vec3f found, Vec3f expected) {
    if (std::hypot(found.x - expected.x, found.y - expected.y, found.z - expected.z) < 1e-4)
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it is " << found.x << ", " << found.y << ", " << found.z;
}

/// A scene of one node with one primitive, of these members.
std::string one_primitive(const std::string& members, const std::string& node = "") {
    return R"("scenes":[{"nodes":[0]}],"nodes":[{)" + node + R"("mesh":0}],"meshes":[{"primitives":[{)" + members +
           "}]}]";
}

const std::string positions_only = R"("attributes":{"POSITION":0})";
const std::string textured = one_primitive(R"("attributes":{"POSITION":0,"TEXCOORD_0":1},"material":0)");

std::string red_png() {
    return png_of({2, 2, 3, [](auto, auto, int c) { return c == 0 ? 200 : 10; }}, {.bits = 8});
}

class Plants : public WorldTest {
protected:
    /// Accessor 0 is a triangle, and 1 its texture coordinates.
    Plants() {
        file.floats({0, 0, 0, 1, 0, 0, 0, 1, 0}, 3);
        file.floats({0, 0, 1, 0, 0, 1}, 2);
    }

    Result<io::LoadedPlant> try_load(const std::string& bytes, const std::string& name = "plant.glb") {
        return io::load_plant(io::MeshPlant{folder.write(name, bytes)});
    }
    Mesh load(const std::string& members) { return must(try_load(file.glb(members))).mesh; }
    std::string refused(const std::string& members) { return refusal_of(try_load(file.glb(members))); }

    Gltf file;
};

TEST_F(Plants, SeveralPrimitivesUnderNodeTransformsAreOnePlantAndNotLevelsOfDetail) {
    const Mesh mesh = must(try_load(flower_glb())).mesh;
    ASSERT_EQ(mesh.levels.size(), 1);
    ASSERT_EQ(mesh.levels[0].parts.size(), 2);
    const MeshPart& stem = mesh.levels[0].parts[0];
    const MeshPart& leaf = mesh.levels[0].parts[1];
    EXPECT_TRUE(is_near(corner(stem, 2), {0, 0.5F, 0}));
    EXPECT_TRUE(is_near(corner(leaf, 5), {0.5F, 0.75F, 0}));
    EXPECT_EQ(mesh.materials[stem.material].colour, (Rgb{0.125F, 0.5F, 0.25F}));
    const MeshMaterial& material = mesh.materials[leaf.material];
    EXPECT_EQ(material.alpha_cutoff, 0.25F);
    EXPECT_EQ(mesh.textures.at(material.texture).pixels,
              (std::vector<std::uint8_t>{0, 40, 80, 0, 0, 40, 80, 255, 100, 140, 180, 0, 100, 140, 180, 255}));
}

TEST_F(Plants, PrimitivesOfOneMaterialBecomeOnePart) {
    const Mesh mesh = load(R"("nodes":[{"mesh":0},{"mesh":0,"translation":[0,0,2]}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0}},{"attributes":{"POSITION":0}}]}])");
    ASSERT_EQ(mesh.levels[0].parts.size(), 1);
    EXPECT_EQ(triangles_of(mesh.levels[0]), 4);
    EXPECT_TRUE(is_near(corner(mesh.levels[0].parts[0], 11), {0, 1, 2}));
}

TEST_F(Plants, RotationsMatricesAndMirrorsMovePointsAndNormals) {
    const MeshPart turned =
        load(one_primitive(positions_only, R"("rotation":[0,0.70710678,0,0.70710678],)")).levels[0].parts[0];
    EXPECT_TRUE(is_near(corner(turned, 1), {0, 0, -1}));
    EXPECT_TRUE(is_near(turned.vertices[0].normal, {1, 0, 0}));

    const MeshPart mirrored = load(one_primitive(positions_only, R"("scale":[-1,1,1],)")).levels[0].parts[0];
    EXPECT_TRUE(is_near(mirrored.vertices[0].normal, {0, 0, 1}));

    file.floats({0.6F, 0.8F, 0, 0.6F, 0.8F, 0, 0.6F, 0.8F, 0}, 3);
    const MeshPart stretched = load(one_primitive(R"("attributes":{"POSITION":0,"NORMAL":2})",
                                                  R"("matrix":[0.75,0,0,0, 0,1.333333,0,0, 0,0,1,0, 1,2,3,1],)"))
                                   .levels[0]
                                   .parts[0];
    EXPECT_TRUE(is_near(corner(stretched, 1), {1.75F, 2, 3}));
    EXPECT_TRUE(is_near(stretched.vertices[0].normal, {0.8F, 0.6F, 0}));
}

TEST_F(Plants, StripsAndFansBecomeTrianglesThatFaceOneWay) {
    file.floats({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}, 3);
    file.indices({0, 1, 3, 2});
    for (const char* members : {R"("mode":5)", R"("mode":6,"indices":3)"}) {
        const MeshLevel level = load(one_primitive(R"("attributes":{"POSITION":2},)" + std::string(members))).levels[0];
        EXPECT_EQ(triangles_of(level), 2);
        for (const MeshVertex& vertex : level.parts[0].vertices)
            EXPECT_TRUE(is_near(vertex.normal, {0, 0, 1})) << members;
    }
    EXPECT_TRUE(says(refused(one_primitive(positions_only + R"(,"mode":1)")), {"plant.glb", "no triangles"}));
}

TEST_F(Plants, InterleavedQuantisedAndSparseAccessorsAreRead) {
    using namespace std::string_view_literals;
    file.view(
        "\0\0\0\0\xFF\0\0\0"
        "\x7F\0\0\0\0\xFF\0\0"
        "\0\x7F\0\0\0\0\x33\0"sv,
        8);
    file.view("\x01\0\0\0\x81\0\0\0"sv);
    file.accessor(R"("bufferView":2,"componentType":5120,"normalized":true,"type":"VEC3","count":3,"sparse":{"count":1,
        "indices":{"bufferView":3,"componentType":5121},"values":{"bufferView":3,"byteOffset":4}})");
    file.accessor(R"("bufferView":2,"byteOffset":4,"componentType":5121,"normalized":true,"type":"VEC4","count":3)");
    const Mesh mesh = load(one_primitive(R"("attributes":{"POSITION":2,"COLOR_0":3})"));
    const MeshPart& part = mesh.levels[0].parts[0];
    EXPECT_TRUE(is_near(corner(part, 1), {-1, 0, 0}));
    EXPECT_TRUE(is_near(corner(part, 2), {0, 1, 0}));
    EXPECT_EQ(part.vertices[2].colour, (Rgb{0, 0, 0.2F}));
    EXPECT_EQ(mesh.materials[0].colour, (Rgb{1, 1, 1}));
}

TEST_F(Plants, ExternalBuffersAndTexturesAreFoundAndWatched) {
    folder.write("plant data.bin", file.binary());
    folder.write("Textures/Leaf.PNG", red_png());
    const std::string json =
        file.json(textured + R"(,"materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],
        "textures":[{"source":0}],"images":[{"uri":"textures\\leaf.png"},{"uri":"unused-normals.png"}])",
                  "plant%20data.bin");
    const io::LoadedPlant plant = must(try_load(json, "plant.GLTF"));
    EXPECT_EQ(plant.mesh.textures.at(0).pixels[0], 200);
    EXPECT_EQ(plant.files.size(), 3);

    std::filesystem::remove(folder.path() / "Textures/Leaf.PNG");
    EXPECT_TRUE(says(refusal_of(try_load(json, "plant.gltf")), {"plant.gltf", "leaf.png", "no such file"}));
    std::filesystem::remove(folder.path() / "plant data.bin");
    EXPECT_TRUE(says(refusal_of(try_load(json, "plant.gltf")), {"plant data.bin", "no such file"}));
}

TEST_F(Plants, ATextureTransformIsBakedIntoTheCoordinatesInEitherMaterialModel) {
    file.view(jpeg_of({8, 8, 3, [](auto, auto, int c) { return c == 1 ? 180 : 20; }}));
    const std::string texture =
        R"({"index":0,"extensions":{"KHR_texture_transform":{"offset":[0.5,0.25],"scale":[2,3],"rotation":1.5707963}}})";
    for (const std::string& material :
         {R"("pbrMetallicRoughness":{"baseColorFactor":[1,0.5,1,1],"baseColorTexture":)" + texture + "}",
          R"("extensions":{"KHR_materials_pbrSpecularGlossiness":{"diffuseFactor":[1,0.5,1,1],"diffuseTexture":)" +
              texture + "}}"}) {
        const Mesh mesh =
            load(std::string(textured)
                     .append(R"(,"materials":[{"alphaMode":"BLEND",)")
                     .append(material)
                     .append(R"(}],"textures":[{"source":0}],"images":[{"bufferView":2,"mimeType":"image/jpeg"}])"));
        const std::vector<MeshVertex>& vertices = mesh.levels[0].parts[0].vertices;
        EXPECT_TRUE(is_near({vertices[1].uv[0], vertices[1].uv[1]}, {0.5F, -1.75F}));
        EXPECT_TRUE(is_near({vertices[2].uv[0], vertices[2].uv[1]}, {3.5F, 0.25F}));
        EXPECT_EQ(mesh.materials[0].colour.g, 0.5F);
        EXPECT_EQ(mesh.materials[0].alpha_cutoff, 0.5F);
        EXPECT_NEAR(mesh.textures.at(0).pixels[1], 180, 2);
    }
}

TEST_F(Plants, TheFilesOwnLevelsOfDetailAreUsed) {
    const std::string meshes = R"(,"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]},
        {"primitives":[{"attributes":{"POSITION":0}},{"attributes":{"POSITION":0}}]}])";
    for (const char* nodes :
         {R"("nodes":[{"name":"Fern_LOD1","mesh":0},{"name":"Fern_LOD0","mesh":1},{"name":"Pot","mesh":0}])",
          R"("nodes":[{"mesh":0},{"mesh":1,"extensions":{"MSFT_lod":{"ids":[0]}}},{"mesh":0}])"}) {
        const Mesh mesh = load(nodes + meshes);
        ASSERT_EQ(mesh.levels.size(), 2) << nodes;
        EXPECT_EQ(triangles_of(mesh.levels[0]), 3);
        EXPECT_EQ(triangles_of(mesh.levels[1]), 2);
    }
}

TEST_F(Plants, LevelsAreGeneratedWhereTheFileHasNoneAndKeepThePlantsShape) {
    constexpr int side = 25;
    std::vector<float> dome;
    std::vector<int> indices;
    for (int n = 0; n < side * side; ++n) {
        const int row = n / side;
        const float x = static_cast<float>(n % side) / 12 - 1;
        const float z = static_cast<float>(row) / 12 - 1;
        dome.insert(dome.end(), {x, 1 - (x * x + z * z) / 2, z});
        if (x < 1 && z < 1) indices.insert(indices.end(), {n, n + side, n + 1, n + 1, n + side, n + side + 1});
    }
    file.floats(dome, 3);
    file.indices(indices);
    const Mesh mesh = load(one_primitive(R"("attributes":{"POSITION":2},"indices":3)"));
    ASSERT_GE(mesh.levels.size(), 3);
    EXPECT_EQ(triangles_of(mesh.levels[0]), 2 * 24 * 24);
    for (std::size_t level = 1; level < mesh.levels.size(); ++level) {
        EXPECT_LT(triangles_of(mesh.levels[level]), triangles_of(mesh.levels[level - 1]) / 2);
        float top = 0;
        for (const MeshVertex& vertex : mesh.levels[level].parts[0].vertices) top = std::max(top, vertex.position.y);
        EXPECT_GT(top, 0.8F);
    }
}

TEST_F(Plants, WhatLooksWrongGetsANote) {
    EXPECT_TRUE(mentions(must(try_load(file.glb(one_primitive(positions_only)))).notes, "no material"));
    const std::string centimetres = file.glb(one_primitive(positions_only, R"("scale":[60,60,60],)"));
    EXPECT_TRUE(mentions(must(try_load(centimetres)).notes, "isn't in metres"));
}

TEST_F(Plants, ABadIndexOrRangeIsRefusedWithItsCause) {
    file.indices({0, 1, 3});
    file.accessor(R"("bufferView":0,"componentType":5126,"type":"VEC3","count":4)");
    file.floats({0, 0, 0, 1, 0, 0, 0, NAN, 0}, 3);
    EXPECT_TRUE(
        says(refused(one_primitive(positions_only + R"(,"indices":2)")), {"plant.glb", "index is 3", "3 vertices"}));
    EXPECT_TRUE(says(refused(one_primitive(R"("attributes":{"POSITION":3})")), {"runs past the end"}));
    EXPECT_TRUE(says(refused(one_primitive(R"("attributes":{"POSITION":4})")), {"not finite"}));
    EXPECT_TRUE(says(refused(one_primitive(R"("attributes":{"POSITION":1})")), {"wrong type"}));
    EXPECT_TRUE(says(refused(one_primitive(R"("attributes":{"POSITION":9})")), {"accessor 9"}));
    EXPECT_TRUE(says(refused(one_primitive(positions_only + R"(,"material":0)")), {"material 0"}));
    EXPECT_TRUE(says(refused(one_primitive(positions_only, R"("children":[0],)")), {"inside itself"}));
    EXPECT_TRUE(says(refused(one_primitive(positions_only) + R"(,"extensionsRequired":["EXT_mesh_splines"])"),
                     {"EXT_mesh_splines", "not supported"}));
    EXPECT_TRUE(says(refused("\"extras\":" + std::string(9000, '[') + std::string(9000, ']')), {"nested"}));
    EXPECT_TRUE(says(refusal_of(try_load(red_png())), {"card ="}));
}

TEST_F(Plants, LimitsAreCheckedBeforeAnythingIsAllocated) {
    file.accessor(R"("componentType":5126,"type":"VEC3","count":2000000000)");
    EXPECT_TRUE(says(refused(one_primitive(R"("attributes":{"POSITION":2})")), {"2000000000", "1000000"}));

    const std::filesystem::path huge = folder.write("huge.glb", "glTF");
    std::filesystem::resize_file(huge, (std::uint64_t{128} << 20) + 1);
    EXPECT_TRUE(says(refusal_of(io::load_plant(io::MeshPlant{huge})), {"huge.glb", "134217729", "134217728"}));

    const auto wide = folder.write("wide.png", png_of(grey_pixels(8193, 1, [](double, double) { return 9; })));
    EXPECT_TRUE(says(refusal_of(io::load_plant(io::CardPlant{wide})), {"wide.png", "8193", "8192"}));
}

TEST_F(Plants, AFileCutShortAnywhereIsRefused) {
    folder.write("a.bin", file.binary());
    for (const std::string& bytes : {flower_glb(), file.json(one_primitive(positions_only), "a.bin")}) {
        EXPECT_TRUE(try_load(bytes));
        for (std::size_t size = 4; size < bytes.size(); size += 11) {
            EXPECT_TRUE(says(refusal_of(try_load(bytes.substr(0, size))), {"plant.glb", "truncated"})) << size;
        }
    }
}

TEST_F(Plants, AnImageBecomesCrossedCardsOfItsProportions) {
    const Pixels tuft{8, 4, 2, [](auto x, auto, int c) { return c == 0 ? 90 : x < 4 ? 255 : 0; }};
    const io::LoadedPlant plant =
        must(io::load_plant(io::CardPlant{folder.write("tuft.png", png_of(tuft, {.bits = 8})), 0.5, 2}));
    EXPECT_EQ(triangles_of(plant.mesh.levels.at(0)), 4);
    EXPECT_TRUE(is_near(plant.mesh.levels[0].parts[0].vertices[3].position, {0.5F, 0.5F, 0}));
    const std::vector<std::uint8_t>& pixels = plant.mesh.textures.at(0).pixels;
    EXPECT_EQ(std::vector(pixels.begin() + 12, pixels.begin() + 20),
              (std::vector<std::uint8_t>{90, 90, 90, 255, 90, 90, 90, 0}));
    EXPECT_TRUE(plant.notes.empty());

    EXPECT_TRUE(
        mentions(must(io::load_plant(io::CardPlant{folder.write("solid.png", red_png())})).notes, "no transparency"));
    const std::string clear = png_of(grey_pixels(2, 2, [](double, double) { return 0; }, 4));
    EXPECT_TRUE(says(refusal_of(io::load_plant(io::CardPlant{folder.write("clear.png", clear)})),
                     {"clear.png", "transparent"}));
}

TEST_F(Plants, VarietiesThatNameOneFileShareItsMesh) {
    folder.write("flower.glb", flower_glb());
    const io::World world = open(R"([[types]]
        name = "meadow"
        varieties = [{ name = "a", mesh = "flower.glb" }, { name = "b" }, { name = "c", mesh = "flower.glb" },
                     { name = "d", mesh = "builtin:reed" }])");
    const std::vector<io::Appearance>& all = world.description.appearances;
    EXPECT_TRUE(all[0].look.mesh && all[0].look.mesh == all[2].look.mesh);
    EXPECT_FALSE(all[1].look.mesh);
    EXPECT_TRUE(all[3].look.mesh && all[3].look.mesh != all[0].look.mesh);
}

}  // namespace
}  // namespace sward::test
