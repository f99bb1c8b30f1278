#include "stage/stage.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "stage/light.hpp"

namespace sward::viewer {
namespace {

GroundPalette palette_of(const World& world) {
    const io::WorldDescription& description = world.description();
    GroundPalette palette{.base = description.ground.base};
    if (const auto& map = description.ground.map) {
        palette.map = map->image.pixels;
        palette.map_region = map->region.value_or(world.ground().terrain.bounds());
    }
    for (std::size_t layer = 0; layer < description.layers.size(); ++layer) {
        const auto material = description.ground.layers.find(description.layers[layer].name);
        if (material == description.ground.layers.end()) continue;
        palette.layers.push_back(static_cast<LayerId>(layer));
        palette.materials.push_back(material->second);
    }
    return palette;
}

/// For Frame::grass_share.
float grass_share_of(const io::WorldDescription& world, const Settings& settings) {
    double shown = 0;
    double most = 0;
    for (const GrassType& type : world.types) {
        const double scale =
            type.density_scaling ? std::min(settings.density_scale * settings.host_density_scale, 1.0) : 1;
        for (const Variety& variety : type.varieties) {
            shown += scale * variety.density.levels.at(static_cast<std::size_t>(settings.quality));
            most += std::ranges::max(variety.density.levels);
        }
    }
    return most > 0 ? static_cast<float>(shown / most) : 1.0F;
}

}  // namespace

Result<std::unique_ptr<Stage>> Stage::create(io::World loaded, const StageOptions& options) {
    auto executor = options.executor ? options.executor : make_thread_pool();
    if (!executor) return executor.error();
    auto grass =
        gl::Backend::create({.get_proc_address = options.get_proc_address, .settings = options.settings.render});
    if (!grass) return grass.error();
    std::unique_ptr<Stage> stage(new Stage(*std::move(grass), *std::move(executor)));

    auto renderer = FrameRenderer::create(options.get_proc_address, stage->grass_);
    if (!renderer) return renderer.error();
    stage->renderer_ = *std::move(renderer);
    stage->renderer_->set_settings(options.settings.draw);
    stage->settings_ = options.settings;
    stage->light_ = loaded.description.light;
    stage->profiler_ = options.profiler;
    if (Status opened = stage->replace_world(std::move(loaded)); !opened) return opened.error();
    if (Status passed = stage->pass_changes_on(); !passed) return passed.error();
    return stage;
}

Status Stage::replace_world(io::World loaded) {
    auto world =
        World::create(std::move(loaded), {.settings = settings_.grass, .executor = executor_, .profiler = profiler_});
    if (!world) return world.error();
    // The old system hands its patches back before the new one gets the renderer.
    world_ = *std::move(world);
    renderer_->set_ground(&world_->shown_ground());
    renderer_->set_canopy(&world_->system().canopy());
    look_changes_.reset();
    return world_->system().set_renderer(grass_.renderer());
}

Status Stage::set_settings(const ViewerSettings& settings) {
    if (Status valid = validate(settings.grass); !valid) return valid;
    if (Status valid = validate(settings.draw); !valid) return valid;
    if (Status set = grass_.set_settings(settings.render); !set) return set;
    renderer_->set_settings(settings.draw);
    settings_ = settings;
    return world_->system().set_settings(settings.grass);
}

Status Stage::aim(const Camera& camera, FrameSize size) {
    if (!settings_.view.scope) return world_->set_scope(std::nullopt);
    // A little wider than from corner to corner of the picture.
    const double aspect = size.height > 0 ? static_cast<double>(size.width) / size.height : 1;
    const double corner = std::atan(std::tan(to_radians(settings_.view.lens()) / 2) * std::hypot(aspect, 1));
    return world_->set_scope(
        Scope{camera.position, {camera.ray().direction, 2 * to_degrees(corner) + 5}, settings_.view.zoom()});
}

Status Stage::tick() {
    Status ticked = world_->tick();
    Status passed = pass_changes_on();
    return ticked ? passed : ticked;
}

Result<SettleEnd> Stage::settle(const Camera& camera, double timeout_seconds, double time) {
    if (Status set = world_->set_views({&camera.position, 1}); !set) return set.error();
    // The GPU's counts have to come back, or the memory budget would go by upper bounds.
    Status status = pass_changes_on();
    const auto update_gpu = [&] {
        if (status)
            status = grass_.update({.time = time, .focus = camera.position, .wind = world_->description().wind});
        if (status) status = grass_.finish();
    };
    auto end = world_->settle({.timeout_seconds = timeout_seconds, .after_tick = update_gpu});
    if (status) status = pass_changes_on();
    return status ? end : status.error();
}

Result<SettleEnd> Stage::settle_for_picture(const Camera& camera, FrameSize size, double time) {
    if (Status aimed = aim(camera, size); !aimed) return aimed.error();
    if (Result<SettleEnd> end = settle(camera, patience, time); !end) return end;
    if (Status announced = renderer_->announce(frame(camera, size, time)); !announced) return announced.error();
    return settle(camera, patience, time);
}

Frame Stage::frame(const Camera& camera, FrameSize size, double time) const {
    return {.camera = {camera.position, camera.yaw, camera.pitch, settings_.view.lens()},
            .size = size,
            .time = time,
            .wind = world_->description().wind,
            .season = world_->description().season,
            .distance_scale = settings_.view.zoom(),
            .eye_height = camera.position.y - world_->height_at({camera.position.x, camera.position.z}),
            .grass_share = grass_share_of(world_->description(), settings_.grass)};
}

Status Stage::pass_changes_on() {
    if (const io::Light& light = world_->description().light; std::exchange(light_, light) != light) {
        settings_ = with_light(settings_, light);
        renderer_->set_settings(settings_.draw);
    }
    for (const Rect& rect : world_->take_ground_changes()) renderer_->ground_changed(rect);
    renderer_->set_palette(palette_of(*world_));
    renderer_->grass_changed(world_->take_stale_far_map());
    if (std::exchange(look_changes_, world_->look_changes()) == world_->look_changes()) return {};

    const std::vector<io::Appearance>& appearances = world_->description().appearances;
    Status status;
    for (std::size_t i = 0; i < appearances.size(); ++i) {
        if (Status set = grass_.set_look(LookHandle{i}, appearances[i].look); !set) status = set;
    }
    for (std::size_t i = appearances.size(); i < looks_; ++i) grass_.remove_look(LookHandle{i});
    looks_ = appearances.size();
    return status;
}

}  // namespace sward::viewer
