#include "world/open.hpp"

#include <algorithm>
#include <iterator>

#include "procedural/default_world.hpp"
#include "procedural/landscape.hpp"
#include "world/log.hpp"

namespace sward::viewer {
namespace {

constexpr double landscape_spacing = 1;

io::Posts fill_landscape(std::uint64_t seed, const io::Window& window) {
    LandscapePosts made = Landscape(seed).fill({.x0 = static_cast<double>(window.first_x) * landscape_spacing,
                                                .z0 = static_cast<double>(window.first_z) * landscape_spacing,
                                                .step = static_cast<double>(window.step) * landscape_spacing,
                                                .count_x = static_cast<int>(window.columns),
                                                .count_z = static_cast<int>(window.rows)});
    io::Posts posts{.heights = std::move(made.heights)};
    std::move(made.layers.begin(), made.layers.end(), std::back_inserter(posts.layers));
    return posts;
}

}  // namespace

io::WorldOptions world_options() {
    return {.procedural = {.layers = {landscape_layers.begin(), landscape_layers.end()},
                           .spacing = landscape_spacing,
                           .fill = fill_landscape}};
}

Result<io::World> open_world_or_default(const std::filesystem::path& path, const std::string& preset) {
    io::WorldOptions options = world_options();
    options.preset = preset;
    if (!path.empty()) return io::open_world(path, options);
    if (preset.empty()) return io::open_world_text(default_world_text(), options);
    return io::open_world_text("seed = 1\n[[types]]\nsuppressed_by = 'bare'\npreset = '" + preset + "'", options);
}

void log_notes(const io::World& world) {
    for (const std::string& note : world.notes) log_info(note);
}

}  // namespace sward::viewer
