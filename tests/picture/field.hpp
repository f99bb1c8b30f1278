// Real systems on one backend, for the tests of what passes between them: the condition, and several grounds.
#pragma once

#include <limits>

#include "picture/rig.hpp"
#include "sward/condition.hpp"
#include "sward/system.hpp"

namespace sward::testing {

/// It grows on level ground around `centre`, and each tick builds all that is wanted.
inline System level_system(std::shared_ptr<Renderer> renderer, std::vector<GrassType> types, std::uint32_t side = 8,
                           const Vec3d& centre = {}) {
    constexpr double unlimited = std::numeric_limits<double>::infinity();
    System system = value_of(System::create({.grid = {.cell_size = 4},
                                             .types = std::move(types),
                                             .settings = {.accept_budget_ms = unlimited, .edit_budget_ms = unlimited},
                                             .renderer = std::move(renderer)}));
    EXPECT_TRUE(system.add_chunk(ChunkId{1}, level_ground(side, centre).whole()));
    EXPECT_TRUE(succeeded(system.set_view({.position = centre})));
    for (int tick = 0; tick < 4; ++tick) EXPECT_TRUE(succeeded(system.tick()));
    return system;
}

inline GrassType grass_type(double density, LookHandle look = meadow_look, std::string name = "grass") {
    return {.name = std::move(name),
            .varieties = {{.name = "only", .density = density, .cull = Cull{0, 0}, .look = look}}};
}

/// A backend with one system on its first ground.
struct GrownField {
    explicit GrownField(const Look& look, std::vector<GrassType> types = {grass_type(30)}, std::uint32_t side = 8,
                        const Vec3d& centre = {}, const BackendOptions& options = backend_options())
        : backend(value_of(Backend::create(options))),
          system(level_system(backend.renderer(), std::move(types), side, centre)) {
        set_look(look);
    }

    void set_look(const Look& look) { EXPECT_TRUE(succeeded(backend.set_look(meadow_look, look))); }

    /// Ticks once, and draws one frame.
    Image picture(const gl::CameraView& view, const gl::DrawOptions& options = {}, const TargetShape& shape = {}) {
        EXPECT_TRUE(succeeded(system.tick()));
        const Target target(shape);
        target.begin(view.depth);
        EXPECT_TRUE(succeeded(backend.update(frame)));
        EXPECT_TRUE(succeeded(backend.cull(camera, view)));
        EXPECT_TRUE(succeeded(backend.draw(camera, options)));
        return target.read();
    }

    Condition& condition() { return system.condition(); }

    Backend backend;
    System system;
    gl::Camera camera;
    gl::Frame frame{.wind = still_air};
};

/// From +z, at 40 pixels to the metre, with `root` at the foot of the middle column.
inline gl::CameraView in_profile(const Vec3d& root = {}) {
    gl::CameraView view = view_from({root.x, root.y + 1.2, root.z + 5}, {root.x, root.y + 1.2, root.z}, flat_lens(2.4));
    view.previous = view.pose;
    return view;
}

/// Of the tallest plant in such a picture, in metres.
inline double height_in(const Image& image) { return (image.top() + 1) / 40.0; }

}  // namespace sward::testing
