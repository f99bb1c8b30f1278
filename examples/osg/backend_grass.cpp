// sward::gl as a guest in OSG's context. The system ticks on the update thread; every GL call is on the draw thread.
#include <algorithm>
#include <array>

#include <osg/GLExtensions>
#include <osg/Notify>
#include <osg/State>
#include <osg/Viewport>
#include <sward/gl/backend.hpp>
#include <sward/heightfield.hpp>

#include "boundary.hpp"
#include "grass.hpp"

namespace example {
namespace {

/// OSG's window holds display colours, and Sward's light is linear.
constexpr const char* display_shading = R"(
layout(location = 0) out vec4 colour;
void sward_shade(SwardFragment fragment) {
    vec3 light = sward_light(fragment, 1.0);
    colour = vec4(pow(light / (1.0 + 0.3 * light), vec3(1.0 / 2.2)), 1.0);
})";

sward::gl::Backend make_backend() {
    const auto find = [](const char* name) {
        return reinterpret_cast<sward::gl::Proc>(osg::getGLExtensionFuncPtr(name));
    };
    sward::gl::Backend backend = value_of(sward::gl::Backend::create({.get_proc_address = find}));
    check(backend.set_look(meadow_look, {.height = 0.55F, .width = 0.04F, .dryness = 0}));
    return backend;
}

/// All that belongs to the context.
struct GlResources {
    sward::gl::Backend backend = make_backend();
    sward::gl::Shading shading = value_of(backend.add_shading(display_shading));
    sward::gl::AddedGround bridge = value_of(backend.add_ground());
    sward::gl::Camera camera;
};

std::array<double, 16> numbers_of(const osg::Matrixd& matrix) {
    std::array<double, 16> numbers{};
    std::copy_n(matrix.ptr(), 16, numbers.begin());
    return numbers;
}

sward::gl::CameraView view_of(const osg::State& state) {
    const osg::Matrixd& matrix = state.getModelViewMatrix();
    const osg::Vec3d eye = osg::Matrixd::inverse(matrix).getTrans();

    sward::gl::CameraView view;
    view.pose.position = to_sward(eye);
    view.pose.view = space().view_to_sward(numbers_of(matrix), host_vec(eye));
    std::copy_n(osg::Matrixf(state.getProjectionMatrix()).ptr(), 16, view.pose.projection.begin());
    view.viewport_height = static_cast<std::uint32_t>(state.getCurrentViewport()->height());
    return view;
}

/// Draws the grass of one tick. OSG updates the next frame while it draws this one, so each frame gets its own.
class GrassDrawable final : public osg::Drawable {
public:
    GrassDrawable(GlResources& resources, const FrameState& frame) : resources_(resources), frame_(frame) {
        setSupportsDisplayList(false);
        setCullingActive(false);
    }

    // Sward leaves GL as it found it, so OSG's cache of the state stays true and needs no dirtying.
    void drawImplementation(osg::RenderInfo& info) const override {
        auto& [backend, shading, bridge, camera] = resources_;
        const sward::gl::CameraView view = view_of(*info.getState());
        const sward::gl::Lighting lighting{.to_sun = space().direction_to_sward(host_vec(to_sun))};

        const sward::gl::GroundFrame deck{bridge.id, sward::gl::ground_transform(space(), numbers_of(frame_.bridge)),
                                          frame_.bridge_tick};
        sward::Status status = backend.update(
            {.time = frame_.time, .focus = view.pose.position, .tick = frame_.tick, .grounds = {&deck, 1}});
        if (status) status = backend.cull(camera, view);
        if (status) status = backend.draw(camera, {.shading = shading, .lighting = lighting});
        if (!status) OSG_WARN << "grass: " << status.error().message << '\n';
    }

private:
    GlResources& resources_;
    FrameState frame_;
};

class BackendGrass final : public Grass {
public:
    explicit BackendGrass(osg::Group& parent) : parent_(&parent) {}

    std::shared_ptr<sward::Renderer> renderer() override { return resources_.backend.renderer(); }
    std::shared_ptr<sward::Renderer> bridge_renderer() override { return resources_.bridge.renderer; }

    std::shared_ptr<const sward::Surface> surface_of(std::shared_ptr<const TerrainTile> tile) override {
        const sward::Size2 posts{TerrainTile::posts, TerrainTile::posts};
        return value_of(sward::Heightfield::create(space().heightfield_to_sward({
            .origin = {tile->corner.x(), tile->corner.y()},
            .spacing = {tile->spacing, tile->spacing},
            .posts = posts,
            .heights = sward::Samples<float>{tile->heights},
            .layers = {{.id = meadow_layer, .size = posts, .weights = {tile->paint}}},
            .owner = tile,
        })));
    }

    void update(const FrameState& frame) override {
        parent_->removeChildren(0, parent_->getNumChildren());
        parent_->addChild(new GrassDrawable(resources_, frame));
    }

private:
    osg::ref_ptr<osg::Group> parent_;
    GlResources resources_;
};

}  // namespace

std::unique_ptr<Grass> make_backend_grass(osg::Group& parent) { return std::make_unique<BackendGrass>(parent); }

}  // namespace example
