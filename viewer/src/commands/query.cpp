#include "commands/query.hpp"

#include <cstdio>
#include <string>

#include <sward/canopy.hpp>

#include "stage/settings.hpp"
#include "world/log.hpp"
#include "world/open.hpp"
#include "world/server.hpp"
#include "world/text.hpp"

namespace sward::viewer {
namespace {

void warn_if_off(const Ground& ground, const char* flag, const Rect& reach) {
    const Rect bounds = ground.terrain.bounds();
    if (bounds.overlaps(reach)) return;
    log_warning(formatted("%s is off the terrain, which covers %.10g,%.10g,%.10g,%.10g", flag, bounds.min.x,
                          bounds.min.z, bounds.max.x, bounds.max.z));
}

Result<std::string> canopy_fields(const io::WorldDescription& description, const Ground& ground, Vec2d point) {
    warn_if_off(ground, "--canopy", square_around(point, 1e-3));
    const Result<System> system = serve(description, ground, Circle{point, 1});
    if (!system) return system.error();
    const Result<double> height = system->canopy().height_at(point);
    if (!height) return height.error();
    return formatted("\"height\": %.4f, \"ground\": %.4f", *height, ground.height_at(point));
}

Result<std::string> sight_fields(const io::WorldDescription& description, const Ground& ground, const Vec3d& from,
                                 const Vec3d& to) {
    const Vec2d start{from.x, from.z};
    const Vec2d end{to.x, to.z};
    warn_if_off(ground, "--sight", united(square_around(start, 1e-3), square_around(end, 1e-3)));
    const Result<System> system = serve(description, ground, Polyline{{start, end}, 1});
    if (!system) return system.error();
    const Result<double> hidden = system->canopy().hidden(from, to);
    if (!hidden) return Error{"--sight: " + hidden.error().message, hidden.error().kind};
    return formatted("\"hidden\": %.4f", *hidden);
}

}  // namespace

Status run_query(const QueryCommandOptions& options) {
    if (!options.canopy && !options.sight) return Error{"nothing was asked: give --canopy X,Z or --sight X,Y,Z,X,Y,Z"};
    const Result<io::World> world = in_assigned_season(open_world_or_default(options.world), options.settings);
    if (!world) return world.error();
    log_notes(*world);
    const Ground ground{world->terrain, world->edits};
    std::string json;
    if (options.canopy) {
        const Result<std::string> fields = canopy_fields(world->description, ground, *options.canopy);
        if (!fields) return fields.error();
        json = *fields;
    }
    if (options.sight) {
        const auto& [from, to] = *options.sight;
        const Result<std::string> fields = sight_fields(world->description, ground, from, to);
        if (!fields) return fields.error();
        json += (json.empty() ? "" : ", ") + *fields;
    }
    std::printf("{%s}\n", json.c_str());
    return {};
}

}  // namespace sward::viewer
