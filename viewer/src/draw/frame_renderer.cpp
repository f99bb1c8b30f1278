#include "draw/frame_renderer.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <optional>

#include "draw/daylight.hpp"
#include "draw/ground_renderer.hpp"
#include "draw/noise_textures.hpp"
#include "draw/scene_target.hpp"
#include "draw/shadow_pass.hpp"
#include "draw/sky_pass.hpp"
#include "draw/temporal_pass.hpp"
#include "draw/vectors.hpp"

namespace sward::viewer {
namespace {

/// Metres a second.
constexpr double cloud_speed = 7.0;
constexpr double mist_speed = 1.5;
/// Seconds for the clouds to sway across the sky and back. Their lighting is fixed, so they can't go far.
constexpr double cloud_sway_period = 900.0;

SceneBlock describe_scene(const Frame& frame, const Pose& pose, const Atmosphere& air) {
    const glm::dvec3 position = to_glm(frame.camera.position);
    const glm::dvec3 among_clouds = position - direction_of(frame.wind.direction, 0.0) * (cloud_speed * frame.time);
    SceneBlock scene{};
    scene.view_projection = pose.to_clip();
    scene.sun_direction = air.to_sun();
    scene.sun_colour = air.sun_colour;
    scene.sky_light = air.sky_light;
    scene.bounce_light = air.bounce_light;
    scene.zenith = air.zenith;
    scene.horizon = air.horizon;
    scene.sun_glow = air.sun_glow;
    scene.haze = 1.0F / air.visibility;
    scene.cloud_cover = air.cloud_cover;
    scene.cloud_shadow = air.cloud_shadow;
    scene.cloud_turn = static_cast<float>(0.04 * direction_of(360.0 * frame.time / cloud_sway_period, 0.0).x);
    scene.cloud_origin = glm::fract(glm::dvec2(among_clouds.x, among_clouds.z) / double{cloud_period});
    scene.noise_origin = glm::mod(position, double{noise_period});
    scene.eye_altitude = static_cast<float>(position.y);
    scene.thinness = 1 - frame.grass_share;
    const glm::dvec3 in_mist = position - direction_of(frame.wind.direction, 0.0) * (mist_speed * frame.time);
    scene.mist_origin = glm::fract(glm::dvec2(in_mist.x, in_mist.z) / double{mist_period});
    scene.mist = air.mist;
    scene.mist_height = air.mist_height;
    // The year runs from spring at 0, through summer at 1 and frost at 3, to spring at 4.
    const auto from_frost = static_cast<float>(std::abs(std::remainder(frame.season.phase - 3.0, 4.0)));
    scene.frost = glm::smoothstep(0.0F, 0.7F, 0.7F - from_frost);
    scene.summer = glm::smoothstep(0.0F, 2.0F, from_frost);
    return scene;
}

SceneTargetDesc target_for(FrameSize size, const DrawSettings& settings, bool smooth_grass) {
    const auto scaled = [&](int pixels) {
        return std::max(1, static_cast<int>(std::lround(pixels * double{settings.resolution})));
    };
    const int suitable = smooth_grass ? 1 : 4;
    const int samples = settings.msaa == 0 ? suitable : static_cast<int>(settings.msaa);
    return {{scaled(size.width), scaled(size.height)}, settings.taa ? 1 : samples, settings.glow};
}

/// The state that every pass starts from.
void set_base_state(const Gl& gl) {
    gl.ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    gl.ClearDepth(0.0);
    gl.DepthFunc(GL_GEQUAL);
    gl.DepthMask(GL_TRUE);
    gl.Enable(GL_DEPTH_TEST);
    for (const GLenum capability : {GL_BLEND, GL_CULL_FACE, GL_SCISSOR_TEST, GL_FRAMEBUFFER_SRGB})
        gl.Disable(capability);
}

}  // namespace

struct FrameRenderer::Parts {
    Gl gl{};
    gl::Backend* grass = nullptr;
    gl::Shading grass_shading = gl::Shading::built_in;
    gl::Camera camera;
    DrawSettings settings;
    std::uint64_t terrain_triangles = 0;
    /// A plant has been drawn that only multisampling can smooth. It holds until another world, so the target doesn't
    /// come and go with the plant.
    bool needs_multisampling = false;

    Programs programs;
    Buffer scene_buffer;
    Texture noise;
    std::optional<GroundRenderer> ground;
    std::optional<ShapePass> shapes;
    // Each of these is dropped when what it was made from changes, and made again by the next frame.
    std::optional<ShadowPass> shadows;
    std::optional<SkyPass> sky;
    std::optional<SceneTarget> target;
    std::optional<TemporalPass> temporal;

    ~Parts() {
        if (grass_shading != gl::Shading::built_in) grass->remove_shading(grass_shading);
    }

    [[nodiscard]] bool grass_smooths_itself() const {
        return settings.antialias && settings.grass && grass->stats().rasteriser == gl::Rasteriser::compute;
    }

    [[nodiscard]] SceneTargetDesc wanted_target(FrameSize size) const {
        return target_for(size, settings, grass_smooths_itself() && !needs_multisampling);
    }

    Status make_missing(FrameSize size) {
        if (size.width < 1 || size.height < 1) return Error{"a frame must be at least one pixel wide and high"};
        if (const SceneTargetDesc desc = wanted_target(size); !target || target->desc() != desc) {
            temporal.reset();
            target.reset();
            Result<SceneTarget> made = SceneTarget::create(gl, desc);
            if (!made) return made.error();
            target = std::move(*made);
        }
        if (!settings.taa) temporal.reset();
        if (settings.taa && !temporal) temporal.emplace(gl, *target);
        if (!shadows) shadows.emplace(gl, static_cast<int>(settings.shadow_size));
        return {};
    }

    /// Brings the ground maps, the sky and the scene block up to date, and binds them.
    void prepare(const Frame& frame, const Pose& pose, SceneBlock& scene) {
        scene.gusts = grass->gusts(frame.camera.position);
        const double grass_distance = settings.grass ? ground->grass_distance() * frame.distance_scale : 0.0;
        scene.grass_distance = static_cast<float>(grass_distance > 1.0 ? std::min(grass_distance, 200.0) : 1.0);
        ground->set_detail(static_cast<int>(settings.terrain_detail));
        ground->update(frame.camera.position, scene);
        shadows->fit(frame, scene);
        gl.NamedBufferData(scene_buffer.name(), sizeof(scene), &scene, GL_STREAM_DRAW);
        gl.BindBufferBase(GL_UNIFORM_BUFFER, scene_block_binding, scene_buffer.name());
        gl.BindTextureUnit(unit::noise, noise.name());
        ground->bake(programs, scene);
        const int sky_detail =
            std::min(static_cast<int>(settings.sky_detail), SkyPass::detail_for(pose, target->desc().size));
        if (!sky || sky->detail() != sky_detail) sky.emplace(gl, sky_detail);
        sky->bake(programs, pose, scene.cloud_turn);
    }

    [[nodiscard]] gl::CameraView grass_view(const Frame& frame, const Pose& pose) const {
        gl::CameraView view{.pose = pose.at(frame.camera.position),
                            .depth = {.reversed = true, .zero_to_one = true, .infinite = true},
                            .viewport_height = static_cast<std::uint32_t>(target->desc().size.height),
                            .distance_scale = static_cast<float>(frame.distance_scale)};
        if (temporal) {
            view.jitter = {temporal->jitter().x, temporal->jitter().y};
            view.previous = temporal->previous().value_or(view.pose);
        }
        return view;
    }

    /// The target holds all else.
    Status draw_grass(gl::CameraView view, const Atmosphere& air) {
        const bool antialias = grass_smooths_itself() && !target->multisampled();
        if (antialias && !temporal) target->smooth_silhouettes(programs);
        view.occluders.texture = target->depth().name();
        if (Status culled = grass->cull(camera, view); !culled) return culled;
        return grass->draw(camera,
                           {.shading = grass_shading,
                            .lighting = {to_plain(air.to_sun()), air.sun_colour, air.sky_light, air.bounce_light},
                            .shadows = shadows->for_grass(),
                            .alpha_to_coverage = target->multisampled(),
                            .antialias = antialias});
    }

    Status draw_motion() {
        temporal->begin_motion();
        return settings.grass ? grass->draw(camera, {.pass = gl::Pass::motion, .antialias = grass_smooths_itself()})
                              : Status{};
    }
};

Result<FrameRenderer> FrameRenderer::create(const std::function<gl::Proc(const char*)>& get_proc_address,
                                            gl::Backend& grass) {
    auto parts = std::make_unique<Parts>();
    Gl& gl = parts->gl;
    auto load = get_proc_address;
    const auto call = [](void* loader, const char* name) { return (*static_cast<decltype(load)*>(loader))(name); };
    if (gladLoadGLContextUserPtr(&gl, call, &load) < GLAD_MAKE_VERSION(4, 5)) {
        return Error{"the viewer needs a current context of OpenGL 4.5 or later", ErrorKind::unsupported};
    }
    Result<Programs> programs = compile_programs(gl);
    if (!programs) return programs.error();
    if (Status hooked = grass.set_plant_hooks(grass_hooks_glsl()); !hooked) return hooked.error();
    const Result<gl::Shading> shading = grass.add_shading(grass_shading_glsl());
    if (!shading) return shading.error();

    parts->grass = &grass;
    parts->grass_shading = *shading;
    parts->programs = std::move(*programs);
    parts->scene_buffer = make_buffer(gl);
    parts->noise = make_noise_texture(gl);
    parts->ground.emplace(gl);
    parts->shapes.emplace(gl);
    return FrameRenderer(std::move(parts));
}

FrameRenderer::FrameRenderer(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
FrameRenderer::FrameRenderer(FrameRenderer&&) noexcept = default;
FrameRenderer& FrameRenderer::operator=(FrameRenderer&&) noexcept = default;
FrameRenderer::~FrameRenderer() = default;

const DrawSettings& FrameRenderer::settings() const { return parts_->settings; }

void FrameRenderer::set_settings(const DrawSettings& settings) {
    Parts& parts = *parts_;
    const DrawSettings before = std::exchange(parts.settings, settings);
    const bool sun_moved =
        settings.look != before.look || atmosphere_of(settings).to_sun() != atmosphere_of(before).to_sun();
    if (sun_moved) parts.ground->sun_moved();
    if (sun_moved) parts.sky.reset();
    if (settings.shadow_size != before.shadow_size) parts.shadows.reset();
}

void FrameRenderer::set_ground(const GroundSource* ground) {
    parts_->ground->set_source(ground);
    parts_->needs_multisampling = false;
}

void FrameRenderer::ground_changed(const Rect& rect) { parts_->ground->changed(rect); }
void FrameRenderer::set_palette(GroundPalette palette) { parts_->ground->set_palette(std::move(palette)); }
void FrameRenderer::set_canopy(const Canopy* canopy) { parts_->ground->set_canopy(canopy); }
void FrameRenderer::grass_changed(const StaleFarMap& stale) { parts_->ground->grass_changed(stale); }

Status FrameRenderer::announce(const Frame& frame) {
    if (Status made = parts_->make_missing(frame.size); !made) return made;
    return parts_->grass->cull(parts_->camera, parts_->grass_view(frame, pose_of(frame.camera, frame.size)));
}

Status FrameRenderer::draw(const Frame& frame, std::uint32_t framebuffer) {
    Parts& parts = *parts_;
    if (Status made = parts.make_missing(frame.size); !made) return made;
    const gl::Frame grass_frame{.time = frame.time,
                                .focus = frame.camera.position,
                                .wind = frame.wind,
                                .tramplers = frame.tramplers,
                                .season = frame.season};
    if (Status updated = parts.grass->update(grass_frame); !updated) return updated;

    const Atmosphere air = atmosphere_of(parts.settings);
    const Pose pose = pose_of(frame.camera, frame.size);
    SceneBlock scene = describe_scene(frame, pose, air);
    const gl::CameraView view = parts.grass_view(frame, pose);
    scene.view_projection =
        glm::translate(glm::mat4(1.0F), {view.jitter[0], view.jitter[1], 0.0F}) * scene.view_projection;
    parts.prepare(frame, pose, scene);
    set_base_state(parts.gl);

    const bool grass = parts.settings.grass;
    if (Status cast = parts.shadows->draw(parts.programs, frame, *parts.shapes, *parts.grass, grass ? &view : nullptr);
        !cast)
        return cast;

    // Grass comes last, since the ground hides some of it, and its edges are blended over what is behind it.
    parts.target->begin();
    parts.shapes->draw_spheres(parts.programs, frame, scene.view_projection, gl::Pass::colour);
    parts.terrain_triangles = parts.ground->draw(parts.programs, scene, frame.camera.position.y);
    parts.sky->draw(parts.programs, pose);
    if (Status drawn = grass ? parts.draw_grass(view, air) : Status{}; !drawn) return drawn;
    if (grass && parts.camera.stats().hardware_meshes > 0) parts.needs_multisampling = true;
    if (Status drawn = parts.temporal ? parts.draw_motion() : Status{}; !drawn) return drawn;

    const Texture& light =
        parts.temporal ? parts.temporal->resolve(parts.programs, view.pose) : parts.target->radiance();
    parts.target->present(parts.programs, light, air.exposure, framebuffer, frame.size);
    parts.ground->draw_layer(parts.programs, frame, pose, parts.target->resolved());
    parts.shapes->draw_lines(parts.programs, frame, parts.target->resolved());
    return {};
}

Result<Picture> FrameRenderer::capture(const Frame& frame) {
    const Gl& gl = parts_->gl;
    // The scene target refuses a size that the driver can't draw, so it comes before the output.
    if (Status made = parts_->make_missing(frame.size); !made) return made.error();
    const RenderTarget output(gl, frame.size, GL_RGBA8);
    do {
        if (Status drawn = draw(frame, output.framebuffer.name()); !drawn) return drawn.error();
    } while (parts_->target->desc() != parts_->wanted_target(frame.size) ||
             (parts_->temporal && parts_->temporal->frames() < TemporalPass::settling_frames));
    if (Status finished = parts_->grass->finish(); !finished) return finished.error();

    const auto row = static_cast<std::ptrdiff_t>(frame.size.width) * 3;
    Picture picture{frame.size, std::vector<std::uint8_t>(static_cast<std::size_t>(row * frame.size.height))};
    gl.PixelStorei(GL_PACK_ALIGNMENT, 1);
    gl.ReadPixels(0, 0, frame.size.width, frame.size.height, GL_RGB, GL_UNSIGNED_BYTE, picture.pixels.data());
    for (auto top = picture.pixels.begin(), bottom = picture.pixels.end() - row; top < bottom;
         top += row, bottom -= row) {
        std::swap_ranges(top, top + row, bottom);
    }
    if (const GLenum error = gl.GetError(); error != GL_NO_ERROR) {
        return Error{"the driver failed to draw the picture (GL error " + std::to_string(error) + ")",
                     error == GL_OUT_OF_MEMORY ? ErrorKind::out_of_memory : ErrorKind::failed};
    }
    return picture;
}

FrameStats FrameRenderer::stats() const {
    const Parts& parts = *parts_;
    if (!parts.settings.grass || !parts.shadows) return {.terrain_triangles = parts.terrain_triangles};
    return {parts.camera.stats(), parts.shadows->stats(), parts.terrain_triangles};
}

}  // namespace sward::viewer
