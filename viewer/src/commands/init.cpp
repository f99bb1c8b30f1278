#include "commands/init.hpp"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <set>

#include "world/open.hpp"
#include "world/text.hpp"

namespace sward::viewer {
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
# heightmap = "terrain.png"     # PNG, TIFF, GeoTIFF, EXR, or RAW (.raw, .r16, .r32)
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

std::string in_quotes(const std::string& text) {
    std::string out = "\"";
    for (const char letter : text) out.append(letter == '"' || letter == '\\' ? 1 : 0, '\\').push_back(letter);
    return out + '"';
}

std::string extension_of(const fs::path& path) {
    std::string extension = path.extension().string();
    for (char& letter : extension)
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 'a' - 'A') : letter;
    return extension;
}

class Starter {
public:
    explicit Starter(const InitOptions& options) : options_(options) {}

    Result<std::string> write() && {
        if (options_.heightmap.empty()) {
            text_ += no_terrain;
        } else if (Status status = add_ground(); !status) {
            return status.error();
        }
        if (layer_.empty()) text_ += rule_layer;
        text_ += "\n[[types]]\nname = \"grass\"\n";
        line("layer = " + in_quotes(layer_.empty() ? "gentle" : layer_), "leave out to grow everywhere");
        text_ += grass;
        add_plants();
        return std::move(text_);
    }

private:
    void line(const std::string& code, const char* comment) {
        text_ += formatted("%-31s # %s\n", code.c_str(), comment);
    }

    std::string path(const fs::path& file) const {
        std::error_code error;
        const fs::path relative = fs::proximate(file, fs::absolute(options_.file, error).parent_path(), error);
        return in_quotes((error ? file : relative).generic_string());
    }

    Status add_ground() {
        Result<io::World> bare = io::open_world(options_.heightmap);
        if (!bare) return bare.error();
        if (!bare->description.path.empty())
            return Error{"--heightmap " + options_.heightmap.string() + ": not an image"};
        const io::TerrainDescription& terrain = *bare->description.terrain;
        text_ += "\n[terrain]\nheightmap = " + path(options_.heightmap) + "\n";
        if (terrain.spacing) {
            line(formatted("spacing = %g", terrain.spacing->x),
                 "a guess: the distance between posts; [x, z] when they differ");
        } else {
            line("# spacing = 1.0", "between posts; without it, the GeoTIFF's own");
        }
        if (terrain.height) {
            line(formatted("height = [0, %g]", terrain.height->max),
                 "a guess: what 0 and the largest value (1.0 in a float file) mean");
        } else {
            line("# height = [0.0, 120.0]",
                 "what 0 and the largest value (1.0 in a float file) mean; without it, metres");
        }
        line(formatted("origin = [%.0f, %.0f]", terrain.origin->x, terrain.origin->z),
             "world x, z of pixel (0, 0); columns run along +x, rows along +z");
        return options_.splat.empty() ? Status() : add_layers(bare->description);
    }

    /// A layer for each channel that says something.
    Status add_layers(io::WorldDescription description) {
        const std::array<std::string, 4> names{"red", "green", "blue", "alpha"};
        for (std::size_t channel = 0; channel < names.size(); ++channel) {
            description.layers.push_back(
                {names[channel], io::ImageLayer{options_.splat, {static_cast<io::Channel>(channel)}}});
        }
        Result<io::World> world = io::load_world(description);
        if (!world) {
            description.layers.pop_back();  // It may only have no alpha.
            world = io::load_world(description);
        }
        if (!world) return world.error();

        std::vector<std::vector<std::uint8_t>> channels;
        for (std::size_t channel = 0; channel < description.layers.size(); ++channel) {
            const Size2 size = *world->terrain.layout().layers[channel].texels.size;
            const std::uint32_t step = 1 + std::max(size.x, size.z) / 2048;
            const io::Window all{0, 0, step, 1 + size.x / step, 1 + size.z / step};
            channels.push_back(world->terrain.read_layer(static_cast<LayerId>(channel), all, {}));
        }
        const bool grey = channels[0] == channels[1] && channels[0] == channels[2];
        for (std::size_t channel = 0; channel < channels.size(); ++channel) {
            const auto [least, most] = std::minmax_element(channels[channel].begin(), channels[channel].end());
            const bool alpha = channel == 3;
            if (*most == 0 || (alpha && *least == *most) || (grey && !alpha && channel > 0)) continue;
            const std::string name = grey && !alpha ? "grey" : names[channel];
            text_ += "\n[layers." + name + "]\nimage = " + path(options_.splat) + "\n";
            if (name != "grey") text_ += "channel = " + in_quotes(name.substr(0, 1)) + "\n";
            if (layer_.empty() || name == "green") layer_ = name;
        }
        if (layer_.empty()) return Error{"--splat " + options_.splat.string() + ": nothing is painted in it"};
        return {};
    }

    void add_plants() {
        if (options_.plants.empty()) text_ += no_plants;
        std::set<std::string> names{"blades"};
        for (const fs::path& plant : options_.plants) {
            std::string name = plant.stem().string();
            for (int n = 2; !names.insert(name).second; ++n) name = plant.stem().string() + "-" + std::to_string(n);
            const bool mesh = extension_of(plant) == ".glb" || extension_of(plant) == ".gltf";
            text_ += "\n[[types.varieties]]\nname = " + in_quotes(name) + (mesh ? "\nmesh = " : "\ncard = ") +
                     path(plant) + "\n";
            if (!mesh) text_ += "card_height = 0.8\n";
            text_ += "density = 0.5\nscale = [0.8, 1.3]\nmax_slope = 35.0\ncull = [50.0, 70.0]\n";
        }
    }

    const InitOptions& options_;
    std::string text_ = opening;
    std::string layer_;  ///< That the grass grows on; empty until there is one from the splat map.
};

}  // namespace

Status run_init(const InitOptions& options) {
    const std::string file = options.file.string();
    std::error_code error;
    if (extension_of(options.file) != ".toml") {
        return Error{file + ": the file to write must end in .toml (name a heightmap with --heightmap)"};
    }
    if (!options.force && fs::exists(options.file, error)) return Error{file + ": already exists; --force replaces it"};
    if (!fs::is_directory(fs::absolute(options.file, error).parent_path(), error))
        return Error{file + ": its folder does not exist"};
    if (!options.splat.empty() && options.heightmap.empty()) return Error{"--splat needs a --heightmap to cover"};

    const Result<std::string> text = Starter(options).write();
    if (!text) return text.error();
    const Result<io::WorldDescription> description = io::parse_world(*text, options.file, world_options());
    if (!description) return description.error();
    if (const Result<io::World> world = io::load_world(*description, world_options()); !world) return world.error();

    std::ofstream out(options.file, std::ios::binary);
    if (!(out << *text).flush()) {
        return Error{file + ": cannot be written: " + std::generic_category().message(errno), ErrorKind::failed};
    }
    std::printf("Wrote %s. Look at it with: sward view %s\n", file.c_str(), file.c_str());
    return {};
}

}  // namespace sward::viewer
