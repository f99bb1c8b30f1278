#include "commands/check.hpp"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <numbers>
#include <set>
#include <utility>

#include <sward/blade_texture.hpp>
#include <sward/system.hpp>

#include "commands/variety_placement.hpp"
#include "stage/settings.hpp"
#include "world/marked_grass.hpp"
#include "world/open.hpp"
#include "world/planting.hpp"
#include "world/text.hpp"

namespace sward::viewer {
namespace {

void print(const char* topic, const std::string& line) { std::printf("%-11s %s\n", topic, line.c_str()); }

double mebibytes(double bytes) { return bytes / (1 << 20); }

/// How a variety fares on the sampled ground.
struct VarietyStats {
    double mean_density = 0;
    double share = 0;  ///< Of the ground, where any of it grows.
    Tally refusals;
};

/// Samples the whole terrain, or the 4 km around the origin of an endless one.
Result<std::vector<VarietyStats>> sample(const io::World& world, std::span<const VarietyPlacement> varieties) {
    constexpr int side = 96;
    constexpr double each = 1.0 / (side * side);
    constexpr std::uint32_t quads = 2;
    const Rect area = world.description.terrain ? world.terrain.bounds() : Rect{{-2000, -2000}, {2000, 2000}};
    std::vector<VarietyStats> all(varieties.size());
    // The samples could all fall between rows, so they are of the same crop spread evenly.
    std::vector<Placement> placements;
    for (const VarietyPlacement& variety : varieties) {
        Placement& even = placements.emplace_back(variety.placement);
        even.rows = {};
        even.fill *= std::exchange(even.sown_share, 1);
    }
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const Vec2d point{area.min.x + (area.max.x - area.min.x) * (column + 0.5) / side,
                              area.min.z + (area.max.z - area.min.z) * (row + 0.5) / side};
            const io::ChunkKey key = world.terrain.chunks_in({point, {point.x + 1e-3, point.z + 1e-3}}, quads).min;
            const auto ground = world.terrain.chunk(key, quads, world.edits);
            if (!ground) return ground.error();
            for (std::size_t index = 0; index < varieties.size(); ++index) {
                const Density here = density_at(placements[index], **ground, point, varieties[index].options());
                all[index].mean_density += here.per_square_metre * each;
                if (here.per_square_metre > 0) all[index].share += each;
                if (here.refusal) ++all[index].refusals[*here.refusal];
            }
        }
    }
    return all;
}

void print_terrain(const io::World& world) {
    const io::TerrainLayout& layout = world.terrain.layout();
    if (const auto& size = layout.posts.size) {
        const Rect bounds = world.terrain.bounds();
        print("terrain", formatted("%u x %u posts, %g x %g m apart; x %.10g to %.10g, z %.10g to %.10g", size->x,
                                   size->z, layout.posts.spacing.x, layout.posts.spacing.z, bounds.min.x, bounds.max.x,
                                   bounds.min.z, bounds.max.z));
    } else {
        print("terrain", "procedural, with no edge");
    }
    for (std::size_t index = 0; index < layout.layers.size(); ++index) {
        const auto& [name, texels] = layout.layers[index];
        const auto& source = world.description.layers[index].source;
        const char* from = std::holds_alternative<io::ImageLayer>(source)  ? "an image"
                           : std::holds_alternative<io::RuleLayer>(source) ? "rules"
                                                                           : "the landscape";
        print("layer", formatted("%s: from %s, a weight every %g x %g m", name.c_str(), from, texels.spacing.x,
                                 texels.spacing.z));
    }
}

std::string where_it_grows(const GrassType& type, const io::WorldDescription& world) {
    if (!type.layer) return "everywhere";
    const auto named = [&](const LayerBand& one) {
        const std::string& name = world.layers[static_cast<std::size_t>(one.layer)].name;
        return one.band ? formatted("%s [%d, %d]", name.c_str(), int{one.band->min}, int{one.band->max}) : name;
    };
    std::string where = "on " + named({*type.layer, type.band});
    for (const LayerBand& more : type.also_on) where += " and " + named(more);
    return where;
}

void print_variety(const io::World& world, const VarietyPlacement& growing, const VarietyStats& sampled, int quality) {
    const Variety& variety = *growing.variety;
    const std::string where = where_it_grows(*growing.type, world.description);
    const Cull cull = variety.cull[quality];
    print("variety",
          formatted("%s: %g a square metre %s, slopes %g to %g, %s; id \"0x%016" PRIx64 "\"",
                    full_name(*growing.type, variety).c_str(), variety.density[quality], where.c_str(),
                    variety.slope.min, variety.slope.max,
                    cull.end > 0 ? formatted("fades from %g to %g m", cull.start, cull.end).c_str() : "never culled",
                    static_cast<std::uint64_t>(growing.placement.variety)));
    if (const Rows& rows = growing.type->rows; rows.spacing > 0)
        print("", formatted("in rows %g m apart, at %g degrees", rows.spacing, rows.direction));
    if (sampled.share > 0) {
        print("", formatted("grows on about %.3g%% of the ground", 100 * sampled.share));
    } else {
        const auto& refused = sampled.refusals.refused;
        const auto commonest = static_cast<Refusal>(std::max_element(std::begin(refused), std::end(refused)) - refused);
        print("", formatted("grows at none of the points sampled, mostly refused for: %s", name_of(commonest)));
    }
}

double plant_bytes(const io::WorldDescription& world) {
    std::set<const Mesh*> meshes;
    std::set<const BladeTexture*> blades;
    std::size_t bytes = 0;
    for (const io::Appearance& appearance : world.appearances) {
        const BladeTexture* blade = appearance.look.blade_texture.get();
        if (blade != nullptr && blades.insert(blade).second) bytes += blade->image().pixels.size();
        const Mesh* mesh = appearance.look.mesh.get();
        if (mesh == nullptr || !meshes.insert(mesh).second) continue;
        for (const MeshTexture& texture : mesh->textures) bytes += texture.pixels.size();
        for (const MeshLevel& level : mesh->levels) {
            for (const MeshPart& part : level.parts)
                bytes += std::span(part.vertices).size_bytes() + std::span(part.indices).size_bytes();
        }
    }
    return static_cast<double>(bytes);
}

double ground_colour_bytes(const io::GroundColours& colours) {
    std::set<const MeshTexture*> images;
    if (colours.map) images.insert(colours.map->image.pixels.get());
    if (colours.base && colours.base->texture) images.insert(colours.base->texture->pixels.get());
    for (const auto& [layer, material] : colours.layers) {
        if (material.texture) images.insert(material.texture->pixels.get());
    }
    std::size_t bytes = 0;
    for (const MeshTexture* image : images) bytes += image->pixels.size();
    return static_cast<double>(bytes);
}

/// Only making the marks tells whether they fit in memory.
Result<std::size_t> bytes_of_marks(const io::WorldDescription& world) {
    if (world.condition.marks.empty()) return std::size_t{0};
    Result<System> system = System::create({.grid = world.grid, .types = world.types});
    if (!system) return system.error();
    if (const auto marked = MarkedGrass::create(system->condition(), world.condition); !marked) return marked.error();
    return system->condition().stats().memory_bytes;
}

void print_memory(const io::World& world, std::span<const VarietyPlacement> varieties,
                  std::span<const VarietyStats> sampled, const Settings& settings) {
    const Rect bounds = world.terrain.bounds();
    const double ground = (bounds.max.x - bounds.min.x) * (bounds.max.z - bounds.min.z);
    double typical = 0;
    double most = 0;
    for (std::size_t index = 0; index < varieties.size(); ++index) {
        const Variety& variety = *varieties[index].variety;
        const double end = variety.cull[settings.quality].end * settings.cull_scale * settings.host_cull_scale;
        // A cell is built once its nearest point is in reach.
        const double reach = end * settings.guard_band;
        const double cell = world.description.grid.cell_size;
        const double built = std::numbers::pi * reach * reach + 4 * reach * cell + cell * cell;
        const double area = variety.cull[settings.quality].end == 0 ? ground : std::min(ground, built);
        typical += area * sampled[index].mean_density;
        most += area * variety.density[settings.quality];
    }
    print("memory",
          formatted("terrain %.1f MiB, plants %.1f MiB", mebibytes(static_cast<double>(world.terrain.bytes())),
                    mebibytes(plant_bytes(world.description))));
    if (const double bytes = ground_colour_bytes(world.description.ground); bytes > 0)
        print("", formatted("the ground's colour map and textures: %.1f MiB", mebibytes(bytes)));
    const double typical_size = mebibytes(typical * sizeof(Instance));
    print("", formatted("grass around one view: about %.0f instances in %.1f MiB; %.1f MiB where all of it grows",
                        typical, typical_size, mebibytes(most * sizeof(Instance))));
    if (const auto budget = static_cast<double>(settings.memory_budget_mb); budget > 0 && typical_size > budget) {
        print("note", formatted("that is over grass.memory_budget_mb (%g), so the farthest grass is left out", budget));
    }
}

}  // namespace

Status run_check(const CheckOptions& options) {
    const Result<ViewerSettings> settings = with_assignments({}, options.settings);
    if (!settings) return settings.error();
    const Result<io::World> world = open_world_or_default(options.world);
    if (!world) return world.error();
    const io::WorldDescription& description = world->description;
    const Result<std::vector<VarietyPlacement>> varieties = what_grows(description, settings->grass);
    if (!varieties) return varieties.error();
    const Result<std::vector<VarietyStats>> sampled = sample(*world, *varieties);
    if (!sampled) return sampled.error();
    const Result<std::size_t> mark_bytes = bytes_of_marks(description);
    if (!mark_bytes) return mark_bytes.error();

    print("world", formatted("seed %" PRIu64 ", cells of %g m, quality %d", description.grid.seed,
                             description.grid.cell_size, settings->grass.quality));
    if (description.season != Season{}) print("season", formatted("phase %g", double{description.season.phase}));
    for (const std::string& finding : world->findings) print("file", finding);
    print_terrain(*world);
    for (std::size_t index = 0; index < varieties->size(); ++index) {
        print_variety(*world, (*varieties)[index], (*sampled)[index], settings->grass.quality);
    }
    if (!description.exclusions.empty()) print("exclusions", std::to_string(description.exclusions.size()));
    for (const io::NamedCamera& camera : description.shot.cameras) print("camera", camera.name);
    if (!description.shot.strokes.empty()) print("strokes", std::to_string(description.shot.strokes.size()));
    if (!description.condition.marks.empty()) {
        print("condition", formatted("%.1f MiB; tables of cuts, burns and paint: %zu",
                                     mebibytes(static_cast<double>(*mark_bytes)), description.condition.marks.size()));
    }
    print_memory(*world, *varieties, *sampled, settings->grass);
    for (const std::string& note : world->notes) print("note", note);
    return {};
}

}  // namespace sward::viewer
