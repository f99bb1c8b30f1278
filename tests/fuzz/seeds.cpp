// Writes each fuzzer's first inputs to FOLDER/<its name>/.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>

#include "io/fixtures/files.hpp"
#include "io/fixtures/images.hpp"
#include "io/fixtures/packed.hpp"
#include "sward/condition.hpp"
#include "sward/settings.hpp"
#include "sward/system.hpp"
#include "world/edits_file.hpp"

namespace sward::test {
namespace {

using Seeds = std::vector<std::string>;

Seeds worlds() {
    return {
        R"(format = 1 # beside
seed = "0xFEDCBA9876543210"
cell_size = 8
grid_origin = [1.5, -2]
edits = "a.edits"
# above
[terrain]
heightmap = "maps\a.png"
spacing = [1, 2.5]
height = [-5, 50]
origin = [3, 4]
no_data = 0
triangulation = "alternating"
flip_rows = true
tiles = true
tile_overlap = 1
flip_tiles = false
reading = 1
[layers."a b"]
image = 'a.png'
channel = "a"
align = "texels"
invert = true
[layers.rock]
fill = 0.5
slope = [40, 90]
slope_blend = 5
height = [0, 9]
height_blend = 2
noise = { size = 3, coverage = 0.5, blend = 0.1, seed = 4 }
[[types]]
name = "meadow"
layer = "a b"
suppressed_by = ["rock"]
weight = [0.25, 0.5]
density_scaling = false
[[types.varieties]]
name = "fescue"
id = 99
density = [1, 2, 3, 4]
grid_density = 9
jitter = 0.5
scale = [1, 2]
random_yaw = false
align_to_normal = 0.75
min_slope = 3
max_slope = 33
altitude = [-1, 40]
cull = [[1, 2], [3, 4], # inside
  [5, 6], [0, 0]]
padding = 3
[types.varieties.look]
tip_colour = "#ff8000"
root_colour = [0, 0.5, 1]
)",
        R"(wind = { direction = 10, strength = 1.5 }
exclusions = [{ shape = "box", centre = [1, 2], size = [6, 8], yaw = 30, types = "a" },
  { shape = "circle", centre = [0, 0], radius = 1 }, { shape = "polyline", points = [[0, 0], [1, 1]], width = 2 }]
[[types]]
name = """a"""
layer = "lush"
varieties = [{ name = "b", mesh = "builtin:reed" }, { name = "c", card = "a.png", card_height = 1, card_count = 2 }]
)",
        R"(terrain = { heightmap = "a.raw", size = [3, 2], bits = 16, channels = 3, header = 4, encoding = "mapbox", byte_order = "big" }
types = [{ name = "a", varieties = [{ name = "b", mesh = "a.glb", look.height = 1 }] }]
[[exclusions]]
shape = "polygon"
points = [[0, 0], [4, 0], [0, 4]]
)",
        R"(season = "autumn"
regrowth = 60
[[types]]
preset = "wheat"
without = "ears"
layer = ["lush", { name = "lush", band = [1, 9] }]
row_spacing = 0.75
row_direction = 30
row_width = 0.05
row_offset = 0.1
[[types.varieties]]
name = "a"
texture = "a.png"
regrowth = inf
look = { veins = 1, texture_blend = 0.5, seasonal = 0.5 }
[[types.varieties]]
name = "b"
mesh = "a.glb"
root = "base"
variants = true
vertex_colours = false
texture = "a.png"
look = { tint = "#ff8000", tilt = 9, sink = 0.1, growth = 0.5, wash = 0.5, wash_colour = [1, 0, 0] }
[[exclusions]]
shape = "polyline"
points = [[0, 0], [4, 1], [5, 6]]
width = 1
smooth = true
falloff = 2
)",
        R"(season = 2.5
terrain.heightmap = "a.png"
terrain.channel = "r"
types = [{ preset = "lawn" }]
cuts = [{ shape = "circle", centre = [1, 1], radius = 1, height = 0.1, age = 9, soft_edge = 1, types = "lawn" }]
burns = [{ shape = "polygon", points = [[0, 0], [4, 0], [0, 4]], smooth = true, amount = 0.5, age = 2 }]
dryness = [{ image = "a.png", channel = "g", amount = 0.5 }]
tints = [{ image = "a.png", region = [0, 0, 2, 2], flip_rows = true },
  { shape = "box", centre = [0, 0], size = 2, colour = "#102030" }]
height_scales = [{ image = "a.png", channel = "a", scale = [0.5, 2] }]
clears = [{ shape = "polyline", points = [[0, 0], [1, 1]], width = 1 }]
)",
        R"(types = [{ preset = "lawn" }]
[ground]
colour_map = "maps\a.png"
region = [0, 0, 8, 8]
flip_rows = true
colour = "#405020"
[layers.path]
noise.size = 3 # inside
texture = "a.png"
texture_size = 0.5
shuffle = false
[light]
look = "golden-hour"
sun_azimuth = 40
sun_elevation = 3
sun_turn = 5
exposure = -1
haze = 2
mist = 2.5
mist_height = 8
[[cameras]]
name = "gate"
position = [1, 2.5, -3]
above_ground = true
yaw = 370
pitch = -8
fov = 30
[[strokes]]
tool = "cut"
points = [[0, 0], [4, 1]]
time = [1, 3]
radius = 2
height = 0.2
[[strokes]]
tool = "raise"
points = [[0, 0]]
time = [0, 2]
radius = 40
strength = 0.2
)",
        std::string("\xFF\xFEs\0e\0e\0d\0=\0\x31\0\r\0\n\0", 18)};
}

Seeds edits() {
    io::TerrainEdits all;
    Seeds seeds;
    const auto add = [&] {
        seeds.push_back(io::encode_edits(all));
        seeds.back().resize(seeds.back().size() - 4);
    };
    add();
    all.heights.set(0, -64, 2.5F);
    all.heights.set(70, 3, -1);
    add();
    all.holes.set(1, 1, 1);
    all.paint["lush"].set(-3, 4, 200);
    add();
    return seeds;
}

Pixels small_hill(int channels = 1) {
    return grey_pixels(18, 18, [](double x, double y) { return 60 + 50 * std::sin(x / 3) + y; }, channels);
}

Seeds raws() {
    using namespace std::string_literals;
    return {"\x80\0\0\0"s + raw_of(small_hill()), "\x02\x09\x24\0"s + raw_of(small_hill(), Number::u16, true),
            "\x01\0\0\0"s + raw_of(small_hill(), Number::u8), "\x83\0\0\0"s + raw_of(small_hill(), Number::f32),
            "\0\0\0\x0Ahi"s + raw_of(small_hill(3), Number::u8)};
}

Seeds images() {
    using enum TiffPacking;
    return {png_of(small_hill()),
            png_of(small_hill(4), {.bits = 8, .interlaced = true}),
            png_of(small_hill(), {.bits = 8, .palette = true}),
            tiff_of(small_hill(), {.number = Number::u8, .white_is_zero = true}),
            tiff_of(small_hill(4), {.number = Number::u8, .packing = packbits, .tile = 16, .planar = true}),
            tiff_of(small_hill(6), {.number = Number::u8, .planar = true}),
            tiff_of(small_hill(3), {.packing = lzw, .mode = "w8", .bottom_up = true}),
            tiff_of(small_hill(), {.number = Number::f16, .packing = deflate, .mode = "wb"}),
            tiff_of(small_hill(), {.number = Number::f32,
                                   .pixel_scale = {0.001, 0.001, 0},
                                   .tie_points = {0, 0, 0, 10, 60, 0},
                                   .geo_keys = {{1024, 2}, {4099, 9002}},
                                   .gdal_no_data = "60",
                                   .gdal_metadata = R"(<Item role="scale">0.5</Item>)"}),
            tiff_of(small_hill(), {.pixel_scale = {2, 2, 0.5},
                                   .tie_points = {0, 0, 0, 5e5, 4e6, 9},
                                   .geo_keys = {{1024, 1}, {3072, 32610}, {4096, 6360}},
                                   .gdal_metadata = R"(<Item sample="0" role="unittype">ft</Item>)",
                                   .has_data = [](auto x, auto y) { return x > y; }}),
            tiff_of(small_hill(2), {.pixel_scale = {2, 2, 0},
                                    .geo_keys = {{1024, 1}, {3072, 32767}, {3075, 7}, {3076, 9002}},
                                    .geo_numbers = {{2057, 6378137}, {3078, 41}},
                                    .citation = "ESRI PE String = LOCAL_CS[\"a\",UNIT[\"m\",1]]",
                                    .alpha = true}),
            exr_of(small_hill(2), {.channels = {"Y", "wear"}, .display = {{-2, 3, 9, 30}}}),
            exr_of(small_hill()),
            exr_of(small_hill(4), {.channels = {"R", "G", "B", "A"}, .half = true, .tiled = true, .corner = -3}),
            jpeg_of(small_hill(3))};
}

Seeds tgas() {
    return {tga_of(small_hill()), tga_of(small_hill(2), {.packed = true}), tga_of(small_hill(3), {.top_down = true}),
            tga_of(small_hill(4), {.packed = true, .right_to_left = true}), tga_of(small_hill(), {.palette = true})};
}

Seeds ascii_grids() {
    return {"ncols 3\nnrows 2\nxllcorner 5\nyllcorner 6\ncellsize 10\nNODATA_value -1\n1 2 3\n-1 5,5 6e1\n",
            "NCOLS 2 NROWS 2 XLLCENTER 9 YLLCENTER 60 DX 0.001 DY 0.002 nan * +3 null"};
}

Seeds tiled_sets() {
    return {"\x01\x08\x08\x04\x04\x05\x09\x08\x04\x04\x15\x08\x09\x04\x02\x06",
            "\x2E\x07\x08\x07\x07\x84\x09\x09\x07\x07\x81"};
}

Seeds meshes() {
    Gltf file;
    std::vector<float> ribbon;
    for (float n = 0; n < 12; ++n) ribbon.insert(ribbon.end(), {0, n / 9, n * n / 200, 0.1F, n / 9, n * n / 200});
    file.floats(ribbon, 3);
    file.indices({0, 1, 2, 2, 1, 3});
    file.view(png_of(grey_pixels(2, 2, [](double x, double) { return x; }, 4)));
    file.accessor(R"("bufferView":0,"byteOffset":4,"componentType":5123,"normalized":true,"type":"VEC2","count":24)");
    file.accessor(R"("componentType":5126,"type":"VEC3","count":24,"sparse":{"count":2,
        "indices":{"bufferView":1,"byteOffset":0,"componentType":5123},"values":{"bufferView":0,"byteOffset":0}})");
    const std::string shared =
        R"(,"meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":2},"mode":5,"material":0}]},
        {"primitives":[{"attributes":{"POSITION":0,"NORMAL":3,"COLOR_0":0},"indices":1,"mode":4,"material":1}]}],
        "materials":[{"alphaMode":"MASK","alphaCutoff":0.5,"pbrMetallicRoughness":{"baseColorFactor":[1,1,1,1],"baseColorTexture":
        {"index":0,"texCoord":0,"extensions":{"KHR_texture_transform":{"offset":[0,1],"scale":[1,1],"rotation":1}}}}},
        {"extensions":{"KHR_materials_pbrSpecularGlossiness":{"diffuseFactor":[1,1,1,1],"diffuseTexture":{"index":0}}}}],
        "textures":[{"source":0}],"images":[{"bufferView":2,"mimeType":"image/png"}])";
    Seeds seeds{flower_glb()};
    for (const char* scene :
         {R"("scene":0,"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0,"children":[1],"rotation":[0,0,0,1],
                                  "scale":[1,1,1]},{"mesh":1,"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]}])",
          R"("nodes":[{"mesh":0,"extensions":{"MSFT_lod":{"ids":[1]}}},{"mesh":1},{"name":"a_LOD2","mesh":1}])",
          R"("skins":[{"joints":[1]}],"nodes":[{"name":"a_LOD0.001","mesh":0,"skin":0},{"mesh":1,"translation":[3,0,0],
             "extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0,"SCALE":0}}}}])"}) {
        seeds.push_back(file.json(scene + shared, "a.bin") + '\0' + file.binary());
    }
    Gltf webp = file;
    const std::string image = std::to_string(webp.view(webp_of(2, 2, {10, 200, 30, 255})));
    seeds.push_back(
        webp.json(R"("nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":2},
        "material":0}]}],"materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],
        "textures":[{"extensions":{"EXT_texture_webp":{"source":0}}}],"images":[{"mimeType":"image/webp","bufferView":)" +
                      image + "}]",
                  "a.bin") +
        '\0' + webp.binary());
    for (const DracoMethod method : {DracoMethod::sequential, DracoMethod::edgebreaker}) {
        Gltf draco;
        draco.view(draco_of(ribbon, 51, method));
        draco.accessor(R"("componentType":5126,"type":"VEC3","count":24)");
        draco.accessor(R"("componentType":5121,"normalized":true,"type":"VEC3","count":24)");
        seeds.push_back(
            draco.json(R"("nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0,"COLOR_0":1},
            "extensions":{"KHR_draco_mesh_compression":{"attributes":{"POSITION":0,"COLOR_0":1},"bufferView":0}}}]}])",
                       "a.bin") +
            '\0' + draco.binary());
    }
    const std::string packed = meshopt_vertices(ribbon, false);
    const std::string length = std::to_string(packed.size());
    seeds.push_back(R"({"nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
        "accessors":[{"bufferView":0,"componentType":5126,"type":"VEC3","count":24}],"buffers":[{"uri":"a.bin","byteLength":1}],
        "bufferViews":[{"extensions":{"EXT_meshopt_compression":{"buffer":0,"mode":"ATTRIBUTES","count":24,"byteStride":12,
        "byteLength":)" +
                    length + "}}}]}" + '\0' + packed);
    return seeds;
}

/// Each kind, without its checksum.
Seeds conditions() {
    System system = *System::create({.types = {{.name = "a", .varieties = {{.name = "b"}}}}});
    Condition& condition = system.condition();
    const bool made = condition.set_regrowth(variety_id("a", "b"), 50) &&
                      condition.cut({Circle{{1, 1}, 0.3}, 0.1}, 0.2) && condition.set_time(3) &&
                      condition.burn({Polyline{{{0, 1}, {3, 1}}, 0.2}, 0, {"a"}}) &&
                      condition.set_tint({RotatedBox{{-1, 1}, {1, 1}}}, {1, 1, 1});
    if (!made) std::abort();
    Seeds seeds;
    for (const auto& bytes : {condition.save(), condition.save({{0, 0}, {1.5, 2}}), condition.changes_since({}),
                              condition.changes_since({9, 9})}) {
        seeds.emplace_back(reinterpret_cast<const char*>(bytes->data()), bytes->size() - 4);
    }
    return seeds;
}

Seeds settings() {
    Seeds seeds{"render.cull=false", "render.detail_scale=0.5", "gate= on", "grass.edit_budget_ms=inf"};
    for (const SettingField& field : setting_fields()) {
        seeds.push_back(std::string(field.name) + '=' + *get_setting({}, field.name));
    }
    return seeds;
}

}  // namespace
}  // namespace sward::test

int main(int count, char** arguments) {
    using namespace sward::test;
    if (count != 2) {
        std::fputs("usage: fuzz_seeds FOLDER\n", stderr);
        return 2;
    }
    const std::map<std::string, Seeds> all{{"world", worlds()},
                                           {"edits", edits()},
                                           {"raw", raws()},
                                           {"image", images()},
                                           {"mesh", meshes()},
                                           {"settings", settings()},
                                           {"condition", conditions()},
                                           {"tga", tgas()},
                                           {"ascii_grid", ascii_grids()},
                                           {"tiles", tiled_sets()},
                                           {"srtm", {"N52E004/" + raw_of(small_hill(), Number::i16, true)}}};
    for (const auto& [name, seeds] : all) {
        const std::filesystem::path folder = std::filesystem::path(arguments[1]) / name;
        std::filesystem::create_directories(folder);
        for (std::size_t n = 0; n < seeds.size(); ++n) {
            if (!(std::ofstream(folder / ("seed-" + std::to_string(n)), std::ios::binary) << seeds[n]).flush())
                return 1;
        }
    }
}
