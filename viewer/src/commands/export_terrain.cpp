#include "commands/export_terrain.hpp"

#include <cstdio>

#include <nlohmann/json.hpp>

#include "world/open.hpp"

namespace sward::viewer {
namespace {

nlohmann::ordered_json json_of_image(const io::ExportedImage& image) {
    const io::Lattice& pixels = image.pixels;
    return {{"file", image.path.string()},
            {"size", {pixels.size->x, pixels.size->z}},
            {"origin", {pixels.origin.x, pixels.origin.z}},
            {"spacing", {pixels.spacing.x, pixels.spacing.z}}};
}

}  // namespace

Status run_export_terrain(const ExportTerrainOptions& options) {
    const Result<io::World> world = open_world_or_default(options.world);
    if (!world) return world.error();
    if (!options.terrain.region && !world->description.terrain)
        return Error{"the procedural ground is endless: say which part to export with --region X0,Z0,X1,Z1"};
    const Result<io::ExportedTerrain> written = io::export_terrain(options.out, *world, options.terrain);
    if (!written) return written.error();
    log_notes(*world);

    nlohmann::ordered_json json{{"heightmap", json_of_image(written->heightmap)}};
    if (written->height) json["heightmap"]["height"] = {written->height->min, written->height->max};
    if (written->holes) json["holes"] = json_of_image(*written->holes);
    json["layers"] = nlohmann::ordered_json::object();
    for (const io::ExportedLayer& layer : written->layers) json["layers"][layer.name] = json_of_image(layer.image);
    std::puts(json.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace).c_str());
    return {};
}

}  // namespace sward::viewer
