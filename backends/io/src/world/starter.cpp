#include <algorithm>
#include <set>

#include "image/plane.hpp"
#include "image/tile_names.hpp"
#include "output.hpp"
#include "world/load.hpp"
#include "world/names.hpp"
#include "world/parse.hpp"
#include "world/preset_types.hpp"
#include "world/starter_plant.hpp"
#include "world/write.hpp"

namespace sward::io {
namespace fs = std::filesystem;
namespace {

constexpr const char* opening = R"(# A Sward world. Paths are relative to this file; lengths are metres, angles degrees.
# `sward check` on it says what was understood. `sward view` shows it, and reloads it when it changes.
format = 1
seed = 1                        # another seed, another arrangement
)";

constexpr const char* no_terrain = R"(
# Without a [terrain] table the ground is the endless procedural landscape.
# [terrain]
# heightmap = "terrain.png"     # PNG, GeoTIFF, EXR, TGA, .asc, .hgt or RAW (.raw, .r16, .r32)
# spacing = 1.0                 # between posts; [x, z] when they differ
# height = [0.0, 120.0]         # what 0 and the largest value mean; leave out for a file in metres
# origin = [0.0, 0.0]           # world x, z of pixel (0, 0)
)";

constexpr const char* rule_layer = R"(
# A layer says where things grow. This one comes from rules; with a splat map, write instead
#   image = "splat.png"
#   channel = "g"
[layers.gentle]
slope = [0.0, 35.0]             # full weight on these slopes
slope_blend = 10.0              # and none this many degrees beyond them
# height = [0.0, 80.0]
# noise = { size = 30.0, coverage = 0.7 }
)";

constexpr const char* grass =
    R"(weight = [0.1, 0.6]             # nothing below the first weight, everything above the second

[[types.varieties]]
name = "blades"
density = [12, 24, 40, 64]      # per square metre, for each quality level; one number serves all four
scale = [0.7, 1.3]
max_slope = 50.0
cull = [80.0, 110.0]            # fading starts at the first distance and ends at the second

[types.varieties.look]
height = 0.6
# tip_colour = "#7c9942"
)";

constexpr const char* no_plants = R"(
# [[types.varieties]]
# name = "flowers"
# mesh = "flower.glb"           # or card = "flower.png"
# density = 0.5
)";

struct PaintedChannel {
    std::string_view layer;
    std::string_view channel;  ///< Empty for grey.
};

std::vector<PaintedChannel> painted_channels(const fs::path& splat) {
    constexpr std::size_t alpha = 3;
    Input input(splat);
    const int channels = inspect_image(input, extension_of(splat), {}).channels;
    std::vector<ImageOptions> options{{Channel::r}, {Channel::g}, {Channel::b}};
    if (channels == 2 || channels >= 4) options.push_back({Channel::a});
    const std::vector<Plane> planes = read_weight_planes(input, extension_of(splat), options);
    const auto weights = [&](std::size_t index) {
        return std::string_view(reinterpret_cast<const char*>(planes[index].data<std::uint8_t>()),
                                planes[index].size());
    };
    const auto all_are = [&](std::size_t index, char value) {
        return weights(index).find_first_not_of(value) == std::string_view::npos;
    };

    const bool grey = weights(0) == weights(1) && weights(0) == weights(2);
    std::vector<PaintedChannel> painted;
    if (grey && !all_are(0, 0)) painted.push_back({"grey", ""});
    for (std::size_t index = grey ? alpha : 0; index < planes.size(); ++index) {
        if (all_are(index, index == alpha ? weights(index)[0] : '\0')) continue;
        painted.push_back({names::channels[4 + index], names::channels[index]});
    }
    if (painted.empty()) fail("nothing is painted in it");
    return painted;
}

/// Makes a line of TOML of KEY=VALUE, where a word needs no quotes.
std::string heightmap_key(std::string_view given) {
    const auto trimmed = [](std::string_view part) {
        part.remove_prefix(std::min(part.find_first_not_of(' '), part.size()));
        return part.substr(0, part.find_last_not_of(' ') + 1);
    };
    const std::size_t equals = given.find('=');
    const std::string_view key = trimmed(given.substr(0, equals));
    const std::string_view value = equals == std::string_view::npos ? "" : trimmed(given.substr(equals + 1));
    if (value.empty() || value.find_first_of("\r\n") != std::string_view::npos)
        fail("a heightmap key is KEY=VALUE, not ", excerpt(given));
    constexpr auto words = names::list("encoding", "channel", "byte_order");
    constexpr auto keys = names::list("encoding", "channel", "byte_order", "size", "bits", "channels", "header",
                                      "flip_rows", "no_data", "tiles", "tile_overlap", "flip_tiles");
    if (std::ranges::count(keys, key) == 0)
        fail(excerpt(key), " is not a key that says how to read a heightmap; ", advice_on(key, keys));
    const bool bare_word = std::ranges::count(words, key) > 0 && !value.starts_with('"') && !value.starts_with('\'');
    return text(key, " = ", bare_word ? in_quotes(value) : std::string(value), '\n');
}

class Starter {
public:
    explicit Starter(const fs::path& path) : path_(path) {}

    std::string write(const StarterFiles& files) && {
        if (files.heightmap.empty()) {
            if (!files.splat.empty()) fail(files.splat, ": a splat map needs a heightmap to cover");
            if (!files.heightmap_keys.empty()) fail("heightmap keys need a heightmap");
            text_ += no_terrain;
        } else {
            add_terrain(files.heightmap, files.heightmap_keys);
        }
        if (files.splat.empty()) {
            text_ += rule_layer;
            add_grass("gentle", files.preset);
        } else {
            add_grass(add_layers(files.splat), files.preset);
        }
        if (files.plants.empty()) text_ += no_plants;
        for (const fs::path& plant : files.plants) add_plant(plant);
        return std::move(text_);
    }

private:
    void line(std::string code, std::string_view comment) {
        code.resize(std::max<std::size_t>(code.size(), 31), ' ');
        text_ += text(code, " # ", comment, '\n');
    }

    void add_terrain(const fs::path& heightmap, const std::vector<std::string>& keys) {
        std::string table = text("[terrain]\nheightmap = ", spell_path(path_, heightmap), '\n');
        for (const std::string& key : keys) {
            const std::string code = heightmap_key(key);
            const std::string name = code.substr(0, code.find(' '));
            if (table.find(text('\n', name, " =")) != std::string::npos)
                fail("the heightmap key ", name, " is given twice");
            table += code;
        }
        WorldDescription given{.terrain = parse_description("types = []\n" + table, "heightmap keys", {}).terrain};
        given.terrain->heightmap = heightmap;
        if (!is_image_extension(extension_of(heightmap))) {
            within(text(heightmap, ": cannot be a heightmap"), [&] {
                Input input(heightmap);
                inspect_image(input, extension_of(heightmap), given.terrain->image);
            });
        }
        const TerrainDescription terrain = *load_description(std::move(given), {}, Scale::assumed).description.terrain;
        text_ += '\n' + table;
        if (!terrain.image.tiles && find_tiles(heightmap).size() > 1)
            line("# tiles = true", "joins it with the other tiles beside it");
        if (terrain.spacing) {
            line(text("spacing = ", terrain.spacing->x),
                 "a guess: the distance between posts; [x, z] when they differ");
        } else {
            line("# spacing = 1.0", "between posts; without it, the file's own");
        }
        if (terrain.height) {
            line(text("height = [0, ", terrain.height->max, ']'),
                 "a guess: what 0 and the largest value (1.0 in a float file) mean");
        } else if (!terrain.image.encoding) {
            line("# height = [0.0, 120.0]",
                 "what 0 and the largest value (1.0 in a float file) mean; without it, metres");
        }
        line(text("origin = [", terrain.origin->x + 0.0, ", ", terrain.origin->z + 0.0, ']'),
             "world x, z of pixel (0, 0); columns run along +x, rows along +z");
    }

    /// Returns the layer that most likely means grass.
    std::string_view add_layers(const fs::path& splat) {
        std::string_view likeliest;
        for (const auto& [layer, channel] : within(splat, [&] { return painted_channels(splat); })) {
            text_ += text("\n[layers.", layer, "]\nimage = ", spell_path(path_, splat), '\n');
            if (!channel.empty()) text_ += text("channel = ", in_quotes(channel), '\n');
            if (likeliest.empty() || layer == "green") likeliest = layer;
        }
        return likeliest;
    }

    void add_grass(std::string_view layer, const std::string& preset) {
        text_ += "\n[[types]]\nname = \"grass\"\n";
        line(text("layer = ", in_quotes(layer)), "leave out to grow everywhere");
        if (preset.empty()) {
            text_ += grass;
        } else {
            add_preset(preset_type(preset));
        }
    }

    void add_preset(const PresetType& preset) {
        std::string names;
        for (const Variety& variety : preset.type.varieties) {
            names += text(names.empty() ? "" : ", ", variety.name);
            varieties_.insert(variety.name);
        }
        const Variety& first = preset.type.varieties.front();
        line(text("preset = ", in_quotes(preset.type.name)), text("its varieties: ", names));
        line(text("# without = [", in_quotes(preset.type.varieties.back().name), ']'), "leaves some of them out");
        const Appearance& appearance = preset.appearance_of(first);
        text_ += "\n# A variety with one of those names changes only the keys that it gives.\n# [[types.varieties]]\n";
        text_ += text("# name = ", in_quotes(first.name), "\n# density = ", first.density[quality_levels - 1], '\n');
        if (std::holds_alternative<Blades>(appearance.plant))
            text_ += text("# look.height = ", appearance.look.height, '\n');
    }

    void add_plant(const fs::path& plant) {
        std::string name = to_utf8(plant.stem());
        for (int n = 2; !varieties_.insert(name).second; ++n) name = text(plant.stem(), '-', n);
        text_ += text("\n[[types.varieties]]\nname = ", in_quotes(name), '\n');
        for (const StarterKey& key : starter_keys(path_, plant)) {
            if (key.comment.empty()) {
                text_ += key.code + '\n';
            } else {
                line(key.code, key.comment);
            }
        }
        text_ += "density = 0.5\nmax_slope = 35.0\ncull = [50.0, 70.0]\n";
    }

    const fs::path& path_;
    std::string text_ = opening;
    std::set<std::string> varieties_{"blades"};
};

}  // namespace

Status write_starter_world(const fs::path& path, const StarterFiles& files) {
    return without_exceptions([&]() -> Status {
        check_world_name(path);
        const std::string toml = Starter(path).write(files);
        parse_description(toml, path, {});  // A file's name may be one that TOML cannot hold.
        write_file(path, toml);
        return Status();
    });
}

}  // namespace sward::io
