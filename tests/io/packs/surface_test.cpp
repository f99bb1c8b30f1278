#include "io/fixtures/packed.hpp"
#include "io/packs/packs.hpp"
#include "sward/blade_texture.hpp"

namespace sward::test {
namespace {

const std::string one_card = R"("nodes":[{"mesh":0}],)" + card_mesh(R"(,"material":0)");

std::string with_image(const std::string& uri, const std::string& texture = R"("source":0)") {
    return one_card + R"(,"materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],"textures":[{)" +
           texture + R"(}],"images":[{"uri":")" + uri + R"("}])";
}

TEST_F(Packs, WindMasksGetANoteAndAKeyIgnoresThem) {
    const auto coloured = [&](Rgb low, Rgb high, const char* factor) {
        const int colours =
            file.floats({low.r, low.g, low.b, low.r, low.g, low.b, high.r, high.g, high.b, high.r, high.g, high.b}, 3);
        write(R"("nodes":[{"mesh":0}],)" + card_mesh(R"(,"material":0)", R"(,"COLOR_0":)" + std::to_string(colours)) +
              R"(,"materials":[{"pbrMetallicRoughness":{"baseColorFactor":[)" + factor + "]}}]");
        return mentions(plant().notes, "vertex_colours = false");
    };
    EXPECT_FALSE(coloured({0.05F, 0.2F, 0.02F}, {0.2F, 0.6F, 0.1F}, "1,1,1,1")) << "a leaf";
    EXPECT_FALSE(coloured({0.05F, 0.3F, 0}, {0.9F, 0.02F, 0}, "1,1,1,1")) << "a poppy";
    EXPECT_FALSE(coloured({0, 0, 0}, {1, 1, 1}, "0.1,0.4,0.05,1")) << "occlusion";
    EXPECT_TRUE(coloured({0, 0.5F, 1}, {1, 0.5F, 1}, "1,1,1,1"));
    EXPECT_TRUE(coloured({0, 0, 0}, {0, 1, 0}, "0.1,0.4,0.05,1"));
    EXPECT_TRUE(coloured({0, 0, 0}, {1, 0, 0}, "0.1,0.4,0.05,1"));

    EXPECT_FALSE(mentions(plant("vertex_colours = true").notes, "wind"));
    EXPECT_FALSE(mentions(plant("vertex_colours = false").notes, "no effect"));
    for (const Mesh& plain : {mesh("vertex_colours = false"), *starter().description.appearances.back().look.mesh}) {
        for (const MeshVertex& vertex : plain.levels[0].parts[0].vertices) EXPECT_EQ(vertex.colour, (Rgb{1, 1, 1}));
    }
}

TEST_F(Packs, TheKeyForVertexColoursGetsANoteWhereThereAreNone) {
    write(R"("nodes":[{"mesh":0}],)" + card_mesh());
    EXPECT_FALSE(mentions(plant().notes, "vertex_colours"));
    EXPECT_TRUE(mentions(plant("vertex_colours = false").notes, "vertex_colours has no effect"));
}

TEST_F(Packs, ABareMeshTakesATexture) {
    write(R"("nodes":[{"mesh":0}],)" + card_mesh());
    const std::filesystem::path leaf = folder.write("leaf.png", flat_png(77, 0));
    EXPECT_TRUE(mentions(plant().notes, "texture ="));
    EXPECT_TRUE(says(refused("card = 'leaf.png'"), {"texture ="}));

    const io::World world = plant("texture = 'leaf.png'");
    const Mesh& textured = *world.description.appearances[0].look.mesh;
    EXPECT_EQ(textured.textures.at(textured.materials.at(0).texture).pixels[0], 77);
    EXPECT_EQ(textured.materials[0].colour, (Rgb{1, 1, 1}));
    EXPECT_EQ(textured.materials[0].alpha_cutoff, 0.5F);
    EXPECT_EQ(world.files.back(), leaf);
    EXPECT_TRUE(says(refused("texture = 'gone.png'"), {"gone.png", "no such file"}));

    write(R"("nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}])");
    EXPECT_TRUE(says(refused("texture = 'leaf.png'"), {"no texture coordinates"}));
}

TEST_F(Packs, ABaseColoursAlphaCountsTowardsTheCutoff) {
    const auto material_with = [&](const std::string& mode, const std::string& alpha) {
        write(one_card + R"(,"materials":[{"alphaMode":")" + mode +
              R"(","pbrMetallicRoughness":{"baseColorFactor":[1,1,1,)" + alpha + "]}}]");
        return mesh().materials.at(0);
    };
    EXPECT_EQ(material_with("MASK", "0.8").alpha_cutoff, 0.625F);
    EXPECT_EQ(material_with("OPAQUE", "0").alpha_cutoff, 0);
    for (const char* mode : {"MASK", "BLEND"}) {
        const MeshMaterial clear = material_with(mode, "0");
        EXPECT_LT(mesh().textures.at(clear.texture).pixels.at(3), 255 * clear.alpha_cutoff);
        EXPECT_TRUE(mentions(plant().notes, "not seen"));
    }
}

TEST_F(Packs, ASamplersWrapModesAreKept) {
    folder.write("leaf.png", flat_png(1));
    write(with_image("leaf.png", R"("source":0,"sampler":0)") + R"(,"samplers":[{"wrapS":33648,"wrapT":33071}])");
    EXPECT_EQ(mesh().materials[0].wrap, (std::array{Wrap::mirror, Wrap::clamp}));
    write(with_image("leaf.png"));
    EXPECT_EQ(mesh().materials[0].wrap, (std::array{Wrap::repeat, Wrap::repeat}));
}

TEST_F(Packs, ASamplerThatIsNotThereGetsANote) {
    folder.write("leaf.png", flat_png(1));
    write(with_image("leaf.png", R"("source":0,"sampler":0)"));
    EXPECT_TRUE(mentions(plant().notes, "lacks sampler 0"));
    EXPECT_EQ(mesh().materials.at(0).wrap, (std::array{Wrap::repeat, Wrap::repeat}));
}

TEST_F(Packs, AnImageIsFoundHoweverItsNameWasEscaped) {
    folder.write("a+b.png", flat_png(1));
    folder.write("a b.png", flat_png(2));
    folder.write("c d.png", flat_png(3));
    folder.write("50%.png", flat_png(4));
    folder.write("e%20f.png", flat_png(5));
    const std::pair<const char*, int> names[] = {{"a+b.png", 1}, {"a%2Bb.png", 1}, {"a%20b.png", 2},
                                                 {"c+d.png", 3}, {"50%.png", 4},   {"e%20f.png", 5}};
    for (const auto& [uri, red] : names) {
        write(with_image(uri));
        EXPECT_EQ(mesh().textures.at(0).pixels[0], red) << uri;
    }
}

TEST_F(Packs, ABufferMayBeADataUri) {
    Gltf small;
    small.floats({0, 0, 0, 1, 0, 0, 0, 1, 0}, 3);
    const std::string scene = R"("nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}])";
    const std::string prefix = "data:application/octet-stream;base64,";
    folder.write("plant.glb", small.json(scene, prefix + "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"));
    EXPECT_TRUE(spans(mesh(), {0, 0, 0}, {1, 1, 0}));
    folder.write("plant.glb", small.json(scene, prefix + "AAAA"));
    EXPECT_TRUE(says(refused(), {"expected 36 bytes", "has 3"}));
}

TEST_F(Packs, MapsThatAreNotUsedCostNoBudget) {
    std::filesystem::resize_file(folder.write("normal.png", flat_png(0)), std::uint64_t{128} << 20);
    folder.write("leaf.png", flat_png(5));
    write(one_card +
          R"(,"materials":[{"normalTexture":{"index":0},"pbrMetallicRoughness":{"baseColorTexture":{"index":1}}}],
        "textures":[{"source":0},{"source":1}],"images":[{"uri":"normal.png"},{"uri":"leaf.png"}])");
    EXPECT_EQ(mesh().textures.at(0).pixels[0], 5);

    std::filesystem::resize_file(folder.path() / "normal.png", (std::uint64_t{128} << 20) + 1);
    write(with_image("normal.png"));
    EXPECT_TRUE(says(refused(), {"normal.png", "past the limit"}));
}

TEST_F(Packs, WebPIsReadForMeshesAndCardsWithinTheLimits) {
    const std::string webp = webp_of(2, 2, {10, 200, 30, 255});
    const std::filesystem::path leaf = folder.write("leaf.webp", webp);
    write(with_image("leaf.webp", R"("extensions":{"EXT_texture_webp":{"source":0}})") +
          R"(,"extensionsRequired":["EXT_texture_webp"])");
    EXPECT_EQ(mesh().textures.at(0).pixels.at(13), 200);
    EXPECT_EQ(must(io::load_plant(io::CardPlant{leaf})).mesh.textures.at(0).pixels.at(14), 30);

    folder.write("leaf.webp", webp.substr(0, webp.size() - 12));
    EXPECT_TRUE(says(refused(), {"leaf.webp", "truncated"}));
    folder.write("leaf.webp", webp_of(8193, 1, {0, 0, 0, 255}));
    EXPECT_TRUE(says(refused(), {"leaf.webp", "8193", "8192"}));
}

TEST_F(Packs, DracoIsReadAndItsHeaderIsHeldToTheLimits) {
    file.accessor(R"("componentType":5126,"type":"VEC3","count":4)");
    file.accessor(R"("componentType":5121,"normalized":true,"type":"VEC3","count":4)");
    const auto packed = [&](const std::string& bytes) {
        const std::string view = std::to_string(file.view(bytes));
        write(R"("extensionsRequired":["KHR_draco_mesh_compression"],"nodes":[{"mesh":0}],"meshes":[{"primitives":[{
            "attributes":{"POSITION":3,"COLOR_0":4},
            "extensions":{"KHR_draco_mesh_compression":{"attributes":{"POSITION":0,"COLOR_0":1},"bufferView":)" +
              view + "}}}]}]");
    };
    const std::vector<float> card{-0.25F, 0,    0, 0.25F, 0, 0, -0.25F, 0.5F, 0,
                                  -0.25F, 0.5F, 0, 0.25F, 0, 0, 0.25F,  0.5F, 0};
    for (const DracoMethod method : {DracoMethod::sequential, DracoMethod::edgebreaker}) {
        std::string bytes = draco_of(card, 51, method);
        packed(bytes);
        const Mesh read = mesh();
        EXPECT_TRUE(is_rooted_card(read));
        EXPECT_EQ(read.levels[0].parts[0].indices.size(), 6);
        EXPECT_EQ(read.levels[0].parts[0].vertices[0].colour, (Rgb{0.2F, 0.2F, 0.2F}));

        packed(draco_of(card, 51, method, 30));
        EXPECT_TRUE(is_rooted_card(mesh()));
        packed(draco_of(card, 51, method, 31));
        EXPECT_TRUE(says(refused(), {"33 attributes", "32"}));

        packed(bytes.substr(0, bytes.size() / 2));
        EXPECT_TRUE(says(refused(), {"corrupt", "Draco"}));
        // The count of triangles, as a varint.
        packed(bytes.replace(method == DracoMethod::sequential ? 11 : 13, 1, "\x80\x80\x80\x80\x01"));
        EXPECT_TRUE(says(refused(), {"268435456 triangles", "1000000"}));
    }
}

TEST_F(Packs, MeshoptViewsAreReadAndTheirSizesAreHeldToTheLimits) {
    const std::vector<float> corners{-0.25F, 0, 0, 0.25F, 0, 0, -0.25F, 0.5F, 0, 0.25F, 0.5F, 0};
    const auto packed = [&](bool exponential, const std::string& layout) {
        const std::string vertices = meshopt_vertices(corners, exponential);
        const std::string indices = meshopt_triangles({0, 1, 2, 2, 1, 3});
        folder.write("packed.bin", vertices + indices);
        const std::string view =
            R"({"buffer":1,"byteLength":48,"extensions":{"EXT_meshopt_compression":{"buffer":0,"byteLength":)";
        folder.write(
            "plant.glb",
            R"({"asset":{"version":"2.0"},"extensionsRequired":["EXT_meshopt_compression"],"nodes":[{"mesh":0}],
            "meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1}]}],
            "accessors":[{"bufferView":0,"componentType":5126,"type":"VEC3","count":4},
                         {"bufferView":1,"componentType":5123,"type":"SCALAR","count":6}],
            "buffers":[{"uri":"packed.bin","byteLength":8},{"byteLength":60}],"bufferViews":[)" +
                view + std::to_string(vertices.size()) + R"(,"mode":"ATTRIBUTES",)" + layout + "}}}," + view +
                std::to_string(indices.size()) + R"(,"mode":"TRIANGLES","count":6,"byteStride":2,"byteOffset":)" +
                std::to_string(vertices.size()) + "}}}]}");
    };
    packed(false, R"("count":4,"byteStride":12)");
    EXPECT_TRUE(is_rooted_card(mesh()));
    packed(true, R"("count":4,"byteStride":12,"filter":"EXPONENTIAL")");
    EXPECT_TRUE(is_rooted_card(mesh()));
    packed(false, R"("count":4000000000,"byteStride":256)");
    EXPECT_TRUE(says(refused(), {"1024000000000 bytes", "134217728"}));
    packed(false, R"("count":4,"byteStride":12,"filter":"QUATERNION")");
    EXPECT_TRUE(says(refused(), {"meshopt", "don't agree"}));
    packed(false, R"("count":4,"byteStride":4,"filter":"COLOR")");
    EXPECT_TRUE(says(refused(), {"newer form", "gltfpack -cc"}));
    packed(false, R"("count":400,"byteStride":12)");
    EXPECT_TRUE(says(refused(), {"meshopt", "cannot be unpacked"}));
}

TEST_F(Packs, OptionalMeshoptDataThatCannotBeUnpackedGivesWayToItsFallback) {
    const std::array<float, 9> corners{-0.25F, 0, 0, 0.25F, 0, 0, 0, 0.5F, 0};
    folder.write("plain.bin", std::string(reinterpret_cast<const char*>(corners.data()), sizeof corners));
    folder.write("packed.bin", "\xA1 newer!");
    const auto with_extension_as = [&](const std::string& list) {
        folder.write("plant.glb", R"({"asset":{"version":"2.0"},")" + list + R"(":["KHR_meshopt_compression"],
            "nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
            "accessors":[{"bufferView":0,"componentType":5126,"type":"VEC3","count":3}],
            "buffers":[{"uri":"packed.bin","byteLength":8},{"uri":"plain.bin","byteLength":36}],
            "bufferViews":[{"buffer":1,"byteLength":36,"extensions":{"KHR_meshopt_compression":{
                "buffer":0,"byteLength":8,"mode":"ATTRIBUTES","count":3,"byteStride":12}}}]})");
    };
    with_extension_as("extensionsUsed");
    EXPECT_EQ(mesh().levels.at(0).parts.at(0).indices.size(), 3);
    with_extension_as("extensionsRequired");
    EXPECT_TRUE(says(refused(), {"newer form"}));
}

TEST_F(Packs, OtherFormatsAreRefusedByNameWithWhatToDo) {
    const auto refusal = [&](const std::string& name, const std::string& bytes) {
        return refusal_of(io::load_plant(io::MeshPlant{folder.write(name, bytes)}));
    };
    EXPECT_TRUE(says(refusal("fern.OBJ", "# a fern\nmtllib fern.mtl\n"), {"an OBJ file", "export it as a .glb"}));
    EXPECT_TRUE(says(refusal("fern.glb", "# a fern\nv 0 0 0\n"), {"an OBJ file"}));
    EXPECT_TRUE(says(refusal("fern.bin", "Kaydara FBX Binary  "), {"an FBX file", "export it as a .glb"}));

    folder.write("leaf.ktx2", "\xABKTX 20\xBB\r\n\x1A\n");
    write(with_image("leaf.ktx2", R"("extensions":{"KHR_texture_basisu":{"source":0}})") +
          R"(,"extensionsRequired":["KHR_texture_basisu"])");
    EXPECT_TRUE(says(refused(), {"KTX2", "PNG", "texture ="}));
    folder.write("leaf.png", flat_png(8));
    EXPECT_EQ(mesh("texture = 'leaf.png'").textures.at(0).pixels[0], 8);
}

TEST_F(Packs, BladesTakeATextureWhichSurvivesASave) {
    const auto leaf = folder.write("leaf.png", flat_png(77));
    io::World world = must(try_open(some_grass + "texture = 'leaf.png'\nlook.tip_colour = [1, 0, 0]"));
    EXPECT_EQ(world.files.back(), leaf);
    EXPECT_TRUE(mentions(world.findings, "leaf.png: a blade's texture"));
    EXPECT_TRUE(mentions(world.notes, "while texture_blend is 1"));
    must(io::save_world(folder.path() / "saved.toml", world.description, world.edits));
    const Look look =
        must(io::open_world(folder.path() / "saved.toml", host_options())).description.appearances[0].look;
    ASSERT_TRUE(look.blade_texture);
    EXPECT_EQ(look.blade_texture->image().pixels[0], 77);

    EXPECT_TRUE(says(refusal_of(try_open(some_grass + "texture = 'gone.png'")), {"gone.png", "no such file"}));
    folder.write("clear.png", png_of({2, 2, 4, [](auto, auto, int) { return 0; }}, {.bits = 8}));
    EXPECT_TRUE(says(refusal_of(try_open(some_grass + "texture = 'clear.png'")), {"clear.png", "transparent"}));
    EXPECT_TRUE(says(refusal_of(try_open(some_grass + "mesh = 'builtin:poppy'\ntexture = 'leaf.png'")),
                     {"texture needs", "blades"}));
}

}  // namespace
}  // namespace sward::test
