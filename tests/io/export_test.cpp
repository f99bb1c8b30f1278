#include <tiny_gltf.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <numbers>
#include <set>
#include <sstream>

#include "io/world_test.hpp"
#include "sward/io/export.hpp"
#include "sward/io/plants.hpp"
#include "sward/plant_look.hpp"

namespace sward::test {
namespace {

struct Row {
    std::string variety;
    Vec3d position;
    double yaw = 0;
    double scale = 0;
    Vec3d normal;
    double tint = 0;
    double phase = 0;
};

std::vector<Row> rows_of(std::string csv) {
    std::replace(csv.begin(), csv.end(), ',', ' ');
    std::istringstream in(csv.substr(csv.find('\n')));
    std::vector<Row> rows;
    for (Row r; in >> r.variety >> r.position.x >> r.position.y >> r.position.z >> r.yaw >> r.scale >> r.normal.x >>
                r.normal.y >> r.normal.z >> r.tint >> r.phase;) {
        rows.push_back(r);
    }
    return rows;
}

double distance(Vec3d a, Vec3d b) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); }
Vec3d cross(Vec3d a, Vec3d b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }

/// One instance of EXT_mesh_gpu_instancing, in the world.
struct Placed {
    std::string variety;
    Vec3d position;
    std::array<float, 4> rotation{};
    std::array<float, 3> scale{};
    std::array<float, 3> colour{};
    float tint = 0;
    float phase = 0;

    Vec3d turned(Vec3d v) const {
        const Vec3d axis{rotation[0], rotation[1], rotation[2]};
        const Vec3d once = cross(axis, v);
        const Vec3d twice = cross(axis, once);
        const double w = rotation[3];
        return {v.x + 2 * (w * once.x + twice.x), v.y + 2 * (w * once.y + twice.y), v.z + 2 * (w * once.z + twice.z)};
    }
};

tinygltf::Model read_glb(const std::filesystem::path& path) {
    tinygltf::Model model;
    std::string error;
    std::string warning;
    EXPECT_TRUE(tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &error, &warning, path)) << error;
    return model;
}

std::vector<Placed> instances_of(const tinygltf::Model& model) {
    std::vector<Placed> all;
    for (const int index : model.scenes.at(0).nodes) {
        const tinygltf::Node& node = model.nodes.at(index);
        const tinygltf::Value& attributes = node.extensions.at("EXT_mesh_gpu_instancing").Get("attributes");
        const std::size_t count = model.accessors.at(attributes.Get("TRANSLATION").GetNumberAsInt()).count;
        for (std::size_t n = 0; n < count; ++n) {
            const auto read = [&](const char* name, auto& out) {
                const tinygltf::Accessor& accessor = model.accessors.at(attributes.Get(name).GetNumberAsInt());
                const tinygltf::BufferView& view = model.bufferViews.at(accessor.bufferView);
                ASSERT_TRUE(accessor.count == count && view.byteLength == count * sizeof out) << name;
                std::memcpy(&out, &model.buffers.at(0).data.at(view.byteOffset + n * sizeof out), sizeof out);
            };
            Placed& one = all.emplace_back(Placed{node.name});
            std::array<float, 3> offset{};
            read("TRANSLATION", offset);
            read("ROTATION", one.rotation);
            read("SCALE", one.scale);
            read("_COLOR_0", one.colour);
            read("_TINT", one.tint);
            read("_PHASE", one.phase);
            one.position = {node.translation[0] + offset[0], node.translation[1] + offset[1],
                            node.translation[2] + offset[2]};
        }
    }
    return all;
}

/// Each variety's in the order that they had.
template <class Item>
std::vector<Item> by_variety(const std::vector<Item>& items) {
    std::multimap<std::string, Item> grouped;
    for (const Item& item : items) grouped.emplace(item.variety, item);
    std::vector<Item> sorted;
    sorted.reserve(items.size());
    for (const auto& entry : grouped) sorted.push_back(entry.second);
    return sorted;
}

const std::string two_varieties = R"([[types]]
name = "meadow"
varieties = [{ name = "blades", density = 0.5, scale = [0.5, 2] },
             { name = "flower", density = 0.2, align_to_normal = 1, mesh = "flower.glb" }])";

class Exporting : public WorldTest {
protected:
    Exporting() { folder.write("flower.glb", flower_glb()); }

    std::filesystem::path write(const io::World& world, const std::string& name, const std::vector<Rect>& regions,
                                io::GlbForm form = io::GlbForm::instanced) {
        io::Exporter exporter = must(io::Exporter::create_with(folder.path() / name, world, {form}));
        for (const Rect& region : regions) {
            for_each_patch(world, region,
                           [&](const Variety&, const PatchFrame& frame, std::span<const Instance> instances) {
                               must(exporter.add(frame, instances));
                           });
        }
        must(exporter.finish());
        return folder.path() / name;
    }
};

const std::vector<Rect> near_and_far{{{-10, -10}, {10, 10}}, {{-999'000, 900'000}, {-998'990, 900'010}}};

TEST_F(Exporting, CsvHoldsEveryInstanceToATenthOfAMillimetre) {
    const io::World world = open(two_varieties);
    for (const Rect& region : near_and_far) {
        const std::string csv = folder.read(write(world, "out.CSV", {region}));
        EXPECT_TRUE(csv.starts_with("variety,x,y,z,yaw,scale,nx,ny,nz,tint,phase\n"));
        const std::vector<Row> rows = rows_of(csv);
        const std::vector<Plant> plants = plants_in(world, region);
        ASSERT_EQ(rows.size(), plants.size());
        ASSERT_GT(rows.size(), 40);
        for (std::size_t n = 0; n < rows.size(); ++n) {
            const Plant& plant = plants[n];
            const Row& row = rows[n];
            ASSERT_EQ(variety_id("meadow", row.variety), plant.id.variety);
            ASSERT_LT(distance(row.position, plant.position), 0.9e-4);
            ASSERT_LT(distance(row.normal, {plant.normal.x, plant.normal.y, plant.normal.z}), 0.9e-4);
            ASSERT_LT(distance({row.yaw, row.scale}, {plant.yaw, plant.scale}), 0.9e-4);
            ASSERT_LT(distance({row.tint, row.phase}, {plant.tint, plant.phase}), 0.9e-4);
        }
    }
}

TEST_F(Exporting, NamesStayTextInASpreadsheet) {
    const std::vector<std::pair<std::string, std::string>> names{{"fescue 2", "fescue 2"},
                                                                 {"=1+1", "'=1+1"},
                                                                 {"+a", "'+a"},
                                                                 {"-a", "'-a"},
                                                                 {"@a", "'@a"},
                                                                 {"007", "'007"},
                                                                 {"1e5", "'1e5"},
                                                                 {"MAR-1", "'MAR-1"},
                                                                 {"TRUE", "'TRUE"},
                                                                 {"marram", "marram"},
                                                                 {"a,\"b\"", R"("a,""b""")"},
                                                                 {"a;b", "\"a;b\""}};
    for (const auto& [name, field] : names) {
        const io::World world = open("[[types]]\nname = 't'\n[[types.varieties]]\nname = '" + name + "'");
        EXPECT_TRUE(says(folder.read(write(world, "out.csv", {{{0, 0}, {1, 1}}})), {"phase\n" + field + ",0."}));
    }
    const io::World accented = open("[[types]]\nname = 't'\n[[types.varieties]]\nname = 'épi'");
    EXPECT_TRUE(folder.read(write(accented, "out.csv", {{{0, 0}, {1, 1}}})).starts_with("\xEF\xBB\xBFvariety,"));
}

TEST_F(Exporting, VarietiesThatShareANameAreToldApartByTheirTypes) {
    const io::World world = open(some_grass + "[[types]]\nname = 'verge'\n[[types.varieties]]\nname = 'blades'");
    EXPECT_TRUE(
        says(folder.read(write(world, "out.csv", {{{0, 0}, {1, 1}}})), {"\nmeadow/blades,", "\nverge/blades,"}));
}

TEST_F(Exporting, AGlbReadBackHasTheTransformsOfTheCsv) {
    const io::World world = open(two_varieties);
    const std::vector<Row> rows = by_variety(rows_of(folder.read(write(world, "out.csv", near_and_far))));
    const tinygltf::Model model = read_glb(write(world, "out.glb", near_and_far));
    EXPECT_EQ(model.extensionsUsed, std::vector<std::string>{"EXT_mesh_gpu_instancing"});
    EXPECT_EQ(model.extensionsRequired, model.extensionsUsed);
    const std::vector<Placed> placed = by_variety(instances_of(model));
    ASSERT_EQ(placed.size(), rows.size());
    ASSERT_GT(rows.size(), 300);
    for (std::size_t n = 0; n < rows.size(); ++n) {
        const Row& row = rows[n];
        const Placed& one = placed[n];
        ASSERT_EQ(one.variety, row.variety);
        ASSERT_LT(distance(one.position, row.position), 1.5e-4);
        // The looks' own variation comes on top of the scale.
        ASSERT_NEAR(one.scale[1] / row.scale, 1, 0.6);
        ASSERT_LT(distance({one.tint, one.phase}, {row.tint, row.phase}), 1e-4);

        // The yaw about +y, and then the shortest turn from +y to the plant's own up.
        const Vec3d up = row.variety == "flower" ? row.normal : Vec3d{0, 1, 0};
        const double yaw = row.yaw * std::numbers::pi / 180;
        const Vec3d level{std::cos(yaw), 0, -std::sin(yaw)};
        const double k = (level.x * up.x + level.z * up.z) / (1 + up.y);
        ASSERT_LT(distance(one.turned({0, 1, 0}), up), 5e-4);
        ASSERT_LT(distance(one.turned({1, 0, 0}), {level.x - k * up.x, -k * (1 + up.y), level.z - k * up.z}), 5e-4);
    }
}

TEST_F(Exporting, EachBladeKeepsItsHeightAndColourInBothForms) {
    const io::World world = open(some_grass + "scale = [0.5, 2]\nlook = { lean = 0, curve = 0 }");
    const Look& look = world.description.appearances[0].look;
    const Rect region{{0, 0}, {4, 4}};
    const std::vector<Placed> placed = instances_of(read_glb(write(world, "out.glb", {region})));
    const std::filesystem::path path = write(world, "baked.glb", {region}, io::GlbForm::baked);
    EXPECT_TRUE(read_glb(path).extensionsUsed.empty());
    const std::vector<MeshVertex> baked = must(io::load_plant(io::MeshPlant{path})).mesh.levels[0].parts.at(0).vertices;
    constexpr std::size_t corners = 7;
    ASSERT_EQ(placed.size(), 256);
    ASSERT_EQ(baked.size(), corners * placed.size());

    std::size_t n = 0;
    std::set<float> reds;
    for_each_patch(world, region, [&](const Variety&, const PatchFrame& frame, std::span<const Instance> instances) {
        for (const Instance& instance : instances) {
            const PlantLook own = look_of(look, frame, instance);
            EXPECT_EQ(placed[n].scale, (std::array{own.width, own.size, own.size}));
            EXPECT_NEAR(placed[n].colour[0] * look.tip_colour.r, own.tip_colour.r, 1e-5);
            const Vec3d root = decode(frame, instance).position;
            const MeshVertex& tip = baked[corners * n + corners - 1];
            EXPECT_LT(distance({tip.position.x, tip.position.y - own.size * look.height, tip.position.z}, root), 1e-4);
            EXPECT_EQ(tip.colour, own.tip_colour);
            EXPECT_EQ(baked[corners * n].colour, own.root_colour);
            reds.insert(tip.colour.r);
            ++n;
        }
    });
    EXPECT_GT(reds.size(), 200);
}

TEST_F(Exporting, AMeshIsTintedTiltedSunkAndInSeason) {
    io::World world = open("season = 1.6\n" + some_grass);
    Look& look = world.description.appearances[0].look;
    look = mesh_look(std::make_shared<Mesh>(crossed_cards({1, 1, {0, 255, 0, 255}}, 1, 1, 1)));
    look.tint = {1, 0.25F, 1};
    look.tilt = 40;
    look.sink = 0.2F;
    const Look turned = in_season(look, world.description.season);
    const Rect region{{0, 0}, {4, 4}};
    const tinygltf::Model model = read_glb(write(world, "out.glb", {region}));
    ASSERT_EQ(model.materials.size(), 2);
    EXPECT_EQ(model.materials[0].pbrMetallicRoughness.baseColorFactor[1], 0.25);
    EXPECT_NEAR(model.materials[1].pbrMetallicRoughness.baseColorFactor[1], turned.wash_colour.g, 1e-6);

    const std::vector<Placed> placed = instances_of(model);
    std::array<std::size_t, 2> next{0, static_cast<std::size_t>(model.nodes[0].extras.Get("plants").GetNumberAsInt())};
    for_each_patch(world, region, [&](const Variety&, const PatchFrame& frame, std::span<const Instance> instances) {
        for (const Instance& instance : instances) {
            const PlantLook own = look_of(turned, frame, instance);
            const Placed& one = placed.at(next.at(own.wash > 0.5F ? 1 : 0)++);
            const Vec3d up = one.turned({0, 1, 0});
            const double sunk = look.sink * own.size;
            const Plant plant = decode(frame, instance);
            EXPECT_LT(
                distance({one.position.x + up.x * sunk, one.position.y + up.y * sunk, one.position.z + up.z * sunk},
                         plant.position),
                1e-4);
            constexpr double radians = std::numbers::pi / 180;
            const Transform upright = transform_of(frame, instance);
            const double along_x = up.x * upright.rows[0][0] + up.y * upright.rows[1][0] + up.z * upright.rows[2][0];
            EXPECT_NEAR(along_x / plant.scale, std::sin(own.tilt * radians) * std::cos(own.tilt_direction * radians),
                        1e-3);
        }
    });
    EXPECT_EQ(next[1], 256);
}

TEST_F(Exporting, TheVariantsOfABuiltInPlantAddNoColumn) {
    const io::World world = open(R"([[types]]
name = "meadow"
varieties = [{ name = "poppies", mesh = "builtin:poppy" }])");
    ASSERT_GT(variant_count(*world.description.appearances[0].look.mesh), 1U);
    const std::string csv = folder.read(write(world, "out.csv", {{{0, 0}, {1, 1}}}));
    EXPECT_TRUE(csv.starts_with("variety,x,y,z,yaw,scale,nx,ny,nz,tint,phase\npoppies,"));
    EXPECT_EQ(std::ranges::count(csv, ','), 10 * std::ranges::count(csv, '\n'));
}

TEST_F(Exporting, VariantsAndSamplersArriveInEveryForm) {
    io::World world = open(some_grass);
    Mesh mesh = crossed_cards({1, 1, {0, 255, 0, 255}}, 1, 1, 1);
    mesh.materials[0].wrap = {Wrap::mirror, Wrap::repeat};
    std::vector<MeshPart>& parts = mesh.levels[0].parts;
    parts[0].vertices[1].uv[0] = 3;
    parts.push_back(parts[0]);
    parts[1].variant = 1;
    world.description.appearances[0].look = mesh_look(std::make_shared<Mesh>(mesh));

    const Rect region{{0, 0}, {4, 4}};
    const std::string csv = folder.read(write(world, "out.csv", {region}));
    EXPECT_TRUE(says(csv, {"phase,variant\n"}));
    int second = 0;
    for (std::size_t at = 0; (at = csv.find(",1\n", at + 1)) != std::string::npos;) ++second;
    EXPECT_NEAR(second, 128, 30);
    for (const io::GlbForm form : {io::GlbForm::instanced, io::GlbForm::baked}) {
        const tinygltf::Model model = read_glb(write(world, "out.glb", {region}, form));
        ASSERT_EQ(model.nodes.size(), 2);
        EXPECT_EQ(model.nodes[1].name, "blades#1");
        EXPECT_EQ(model.nodes[1].extras.Get("plants").GetNumberAsInt(), second);
        EXPECT_EQ(model.accessors.at(model.meshes.at(1).primitives.at(0).indices).count,
                  form == io::GlbForm::baked ? 6 * second : 6);
        EXPECT_EQ(model.images.size(), 1);
        const tinygltf::Sampler& sampler = model.samplers.at(model.textures.at(0).sampler);
        EXPECT_EQ(sampler.wrapS, TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT);
        EXPECT_EQ(sampler.wrapT, TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE);
    }
    EXPECT_TRUE(says(refusal_of(io::Exporter::create_with(folder.path() / "out.csv", world, {io::GlbForm::baked})),
                     {"only a .glb"}));
}

TEST_F(Exporting, AGlbCarriesEachPlantsMeshAndTexture) {
    const io::World world = open(some_grass + "density = 1\nmesh = \"flower.glb\"");
    const Mesh& original = *world.description.appearances[0].look.mesh;
    const Mesh again = must(io::load_plant(io::MeshPlant{write(world, "out.glb", {{{0, 0}, {1, 1}}})})).mesh;
    ASSERT_EQ(again.levels[0].parts.size(), 2);
    for (std::size_t part = 0; part < 2; ++part) {
        EXPECT_EQ(again.levels[0].parts[part].indices, original.levels[0].parts[part].indices);
        EXPECT_EQ(again.materials[part].colour, original.materials[part].colour);
        EXPECT_EQ(again.materials[part].alpha_cutoff, original.materials[part].alpha_cutoff);
    }
    EXPECT_EQ(again.textures.at(0).pixels, original.textures[0].pixels);
}

TEST_F(Exporting, ALargeGlbIsWrittenInBatchesAndLosesNothing) {
    const tinygltf::Model model = read_glb(write(open(some_grass + "density = 576"), "out.glb", {{{0, 0}, {32, 32}}}));
    std::size_t count = 0;
    for (const tinygltf::Node& node : model.nodes) {
        const tinygltf::Value& attributes = node.extensions.at("EXT_mesh_gpu_instancing").Get("attributes");
        count += model.accessors.at(attributes.Get("SCALE").GetNumberAsInt()).count;
    }
    EXPECT_EQ(count, 576 * 32 * 32);
    EXPECT_GT(model.nodes.size(), 1);
    EXPECT_EQ(model.meshes.size(), 1);
}

TEST_F(Exporting, NoGrassStillMakesAFileThatCanBeRead) {
    const io::World world = open("");
    EXPECT_TRUE(instances_of(read_glb(write(world, "out.glb", {}))).empty());
    EXPECT_EQ(folder.read(write(world, "out.csv", {})), "variety,x,y,z,yaw,scale,nx,ny,nz,tint,phase\n");
}

TEST_F(Exporting, AnExportThatIsNotFinishedLeavesTheFolderAsItWas) {
    const io::World world = open(two_varieties);
    folder.write("out.glb", "earlier");
    const std::vector<std::string> names = folder.names();
    {
        io::Exporter exporter = must(io::Exporter::create(folder.path() / "out.glb", world));
        EXPECT_TRUE(says(refusal_of(exporter.add({.variety = VarietyId{1}}, {})), {"variety"}));
        EXPECT_FALSE(exporter.finish());
        const io::Exporter abandoned = must(io::Exporter::create(folder.path() / "new.csv", world));
    }
    EXPECT_EQ(folder.names(), names);
    EXPECT_EQ(folder.read("out.glb"), "earlier");
}

TEST_F(Exporting, APathThatIsWrongOrASourceIsRefused) {
    const io::World world = open(two_varieties);
    const auto refused = [&](const char* name) {
        return refusal_of(io::Exporter::create(folder.path() / name, world));
    };
    EXPECT_TRUE(says(refused("out.obj"), {"out.obj", ".csv or .glb"}));
    EXPECT_TRUE(says(refused("gone/out.csv"), {"out.csv", "folder does not exist"}));
    EXPECT_TRUE(says(refused("./flower.glb"), {"flower.glb", "not overwritten"}));
}

}  // namespace
}  // namespace sward::test
