#include "bench/backend_host.hpp"

#include <algorithm>

#include <glm/geometric.hpp>

#include "bench/headless.hpp"

namespace sward::viewer {

Result<HostShape> HostShape::create(const BenchOptions& options) {
    const Result<gl::HeadlessContext> context = gl::HeadlessContext::create();
    if (!context) return context.error();
    const Result<ViewerSettings> settings = bench_settings(*context, options);
    if (!settings) return settings.error();
    return HostShape{bench_size(*context), std::max(static_cast<int>(settings->draw.shadow_size), 64), *settings,
                     context->is_software()};
}

HostFrame frame_from(const Camera& camera, const HostShape& shape, const Wind& wind) {
    const FrameCamera lens{camera.position, camera.yaw, camera.pitch, shape.settings.view.lens()};
    HostFrame frame{.frame = {.focus = camera.position, .wind = wind},
                    .view = {.pose = pose_of(lens, shape.size).at(camera.position),
                             .depth = {.reversed = true, .zero_to_one = true, .infinite = true},
                             .viewport_height = static_cast<std::uint32_t>(shape.size.height)},
                    .options = {.antialias = shape.settings.render.rasteriser == gl::Rasteriser::compute}};
    gl::Shadows& shadows = frame.options.shadows;
    shadows = {.cascade_count = cascade_count, .depth = {.reversed = true, .zero_to_one = true, .orthographic = true}};
    const Vec3f sun = frame.options.lighting.to_sun;
    const auto cascades =
        fit_cascades(lens, shape.size, glm::normalize(glm::vec3(sun.x, sun.y, sun.z)), shape.shadow_size);
    for (std::size_t i = 0; i < cascades.size(); ++i) {
        shadows.cascades[i] = cascades[i].pose.at(camera.position);
        frame.lights[i] = {.pose = shadows.cascades[i],
                           .depth = shadows.depth,
                           .viewport_height = static_cast<std::uint32_t>(shape.shadow_size),
                           .only_seen_shadows = true};
    }
    return frame;
}

Status BackendHost::set_looks(const io::WorldDescription& world) {
    for (std::size_t i = 0; i < world.appearances.size(); ++i) {
        if (Status set = set_look(LookHandle{i}, world.appearances[i].look); !set) return set;
    }
    return {};
}

}  // namespace sward::viewer
