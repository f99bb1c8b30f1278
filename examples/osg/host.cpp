#include "host.hpp"

#include <condition_variable>
#include <mutex>
#include <optional>

#include <osg/Material>
#include <osg/MatrixTransform>
#include <osg/ShapeDrawable>
#include <osgViewer/Viewer>

#include "boundary.hpp"
#include "bridge.hpp"
#include "operation_executor.hpp"
#include "tiles.hpp"

namespace example {
namespace {

/// Reads back the frames that are asked for, on the draw thread.
class Recorder final : public osg::Camera::DrawCallback {
public:
    void operator()(osg::RenderInfo& info) const override {
        const std::lock_guard lock(mutex_);
        if (drawn_++ < first_ || images_.size() == wanted_) return;
        const osg::Viewport& viewport = *info.getCurrentCamera()->getViewport();
        images_.emplace_back(new osg::Image);
        images_.back()->readPixels(0, 0, static_cast<int>(viewport.width()), static_cast<int>(viewport.height()),
                                   GL_RGB, GL_UNSIGNED_BYTE);
        recorded_.notify_one();
    }

    void start(std::size_t first_frame, std::size_t frames) {
        const std::lock_guard lock(mutex_);
        images_.clear();
        first_ = first_frame;
        wanted_ = frames;
    }

    std::vector<osg::ref_ptr<osg::Image>> finish() {
        std::unique_lock lock(mutex_);
        recorded_.wait(lock, [&] { return images_.size() == wanted_; });
        return images_;
    }

private:
    mutable std::mutex mutex_;
    mutable std::condition_variable recorded_;
    mutable std::vector<osg::ref_ptr<osg::Image>> images_;
    mutable std::size_t drawn_ = 0;
    std::size_t first_ = 0;
    std::size_t wanted_ = 0;
};

osg::ref_ptr<osg::Group> add_group(osg::Group& parent, int draw_order) {
    const osg::ref_ptr group = new osg::Group;
    group->getOrCreateStateSet()->setRenderBinDetails(draw_order, "RenderBin");
    parent.addChild(group);
    return group;
}

void add_pillar(osg::Group& parent, const osg::Vec2d& point, const osg::Vec4& colour, float height = 3) {
    const osg::ref_ptr pillar =
        new osg::ShapeDrawable(new osg::Cylinder(osg::Vec3d(point, height_at(point, {})), 0.4F, height));
    pillar->setColor(colour);
    parent.addChild(pillar);
}

void open_window(osgViewer::Viewer& viewer, const HostOptions& options) {
    viewer.setThreadingModel(osgViewer::Viewer::SingleThreaded);
    viewer.setUseConfigureAffinity(false);
    viewer.setUpViewInWindow(50, 50, options.width, options.height);
    osg::Camera& camera = *viewer.getCamera();
    if (camera.getGraphicsContext() == nullptr) throw std::runtime_error("no window could be opened: is DISPLAY set?");
    camera.setClearColor({0.62F, 0.76F, 0.92F, 1});
    // OSG would otherwise fit the depth range to the objects that it knows the bounds of, and clip the grass.
    camera.setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
    camera.setProjectionMatrixAsPerspective(50, static_cast<double>(options.width) / options.height, 0.1, 300);
    viewer.setLightingMode(osg::View::SKY_LIGHT);
    viewer.getLight()->setPosition(osg::Vec4(to_sun, 0));
    viewer.getLight()->setAmbient({0.25F, 0.25F, 0.25F, 1});
    viewer.realize();
}

sward::GrassType meadow(double density) {
    const sward::Variety blades{.name = "blades",
                                .density = density,
                                .scale = {0.8, 1.2},
                                .align_to_normal = 0.3,
                                .cull = sward::Cull{28, 36},
                                .look = meadow_look};
    return {.name = "meadow", .layer = meadow_layer, .varieties = {blades}};
}

}  // namespace

struct Host::Parts {
    // Teardown runs upwards from the last of these: the system goes before its renderer, and that before the context.
    osgViewer::Viewer viewer;
    osg::ref_ptr<Recorder> recorder = new Recorder;
    std::unique_ptr<Grass> grass;
    std::optional<sward::System> system;
    std::optional<sward::System> bridge_system;
    std::optional<Tiles> tiles;
    osg::ref_ptr<osg::MatrixTransform> bridge = new osg::MatrixTransform(bridge_matrix(0));
    osg::Vec2d standpoint;
    std::size_t frames = 0;

    void follow_eye() {
        const osg::Vec3d eye(standpoint, height_at(standpoint, {}) + 2.2);
        viewer.getCamera()->setViewMatrixAsLookAt(eye, eye + osg::Vec3d(0, 1, -0.16), osg::Z_AXIS);
        tiles->load_around(eye);
        check(system->set_view({.position = to_sward(eye)}));
        check(bridge_system->set_view({.position = to_sward(eye * bridge->getInverseMatrix())}));
        check(bridge_system->set_settings(system->settings()));
    }
};

Host::Host(const HostOptions& options) : parts_(std::make_unique<Parts>()) {
    osgViewer::Viewer& viewer = parts_->viewer;
    const osg::ref_ptr scene = new osg::Group;
    const osg::ref_ptr material = new osg::Material;
    material->setColorMode(osg::Material::AMBIENT_AND_DIFFUSE);
    scene->getOrCreateStateSet()->setAttribute(material);
    // OSG draws objects of its own both before the grass and after it.
    const osg::ref_ptr before = add_group(*scene, 1);
    const osg::ref_ptr field = add_group(*scene, 2);
    add_pillar(*before, {-2.5, 7}, {0.85F, 0.1F, 0.1F, 1});
    add_pillar(*add_group(*scene, 3), {2.5, 7}, {0.1F, 0.15F, 0.85F, 1});
    const osg::ref_ptr<osg::Geometry> bridge = make_bridge();
    parts_->bridge->addChild(bridge);
    before->addChild(parts_->bridge);
    add_pillar(*before, bridge_pier, {0.6F, 0.58F, 0.56F, 1}, 4.4F);
    viewer.setSceneData(scene);
    viewer.getCamera()->setFinalDrawCallback(parts_->recorder);
    open_window(viewer, options);

    osg::GraphicsContext& context = *viewer.getCamera()->getGraphicsContext();
    context.makeCurrent();
    parts_->grass = options.mode == Mode::backend ? make_backend_grass(*field) : make_native_grass(*field);
    const auto executor = std::make_shared<OperationExecutor>(2);
    parts_->system = value_of(sward::System::create(
        {.types = {meadow(options.density)}, .renderer = parts_->grass->renderer(), .executor = executor}));
    parts_->bridge_system = value_of(sward::System::create(
        {.types = {meadow(options.density)}, .renderer = parts_->grass->bridge_renderer(), .executor = executor}));
    check(parts_->bridge_system->add_chunk(sward::ChunkId{1}, surface_of_bridge(bridge)));
    parts_->tiles.emplace(*before, *parts_->system, *parts_->grass);
    context.releaseContext();
    viewer.setThreadingModel(osgViewer::Viewer::DrawThreadPerContext);
    if (!viewer.areThreadsRunning()) viewer.startThreading();
}

Host::~Host() {
    parts_->viewer.stopThreading();
    if (osg::GraphicsContext* context = parts_->viewer.getCamera()->getGraphicsContext()) context->makeCurrent();
}

void Host::stand_at(const osg::Vec2d& point) { parts_->standpoint = point; }
void Host::raise(const Mound& mound) { parts_->tiles->raise(mound); }
sward::System& Host::system() { return *parts_->system; }

void Host::settle() {
    parts_->follow_eye();
    for (sward::System* each : {&system(), &*parts_->bridge_system}) {
        const sward::SettleEnd end = value_of(each->settle());
        if (end != sward::SettleEnd::settled) throw std::runtime_error(std::string("grass: ") + sward::name_of(end));
    }
}

bool Host::frame(double time) {
    parts_->bridge->setMatrix(bridge_matrix(time));
    parts_->follow_eye();
    check(system().tick());
    parts_->tiles->show();
    check(parts_->bridge_system->tick());
    parts_->grass->update(
        {time, system().stats().tick, parts_->bridge_system->stats().tick, parts_->bridge->getMatrix()});
    parts_->viewer.frame(time);
    ++parts_->frames;
    return !parts_->viewer.done();
}

std::vector<osg::ref_ptr<osg::Image>> Host::capture_frames(int frames, double time) {
    parts_->recorder->start(parts_->frames, static_cast<std::size_t>(frames));
    for (int i = 0; i < frames; ++i) {
        if (!frame(time)) throw std::runtime_error("the window was closed");
    }
    return parts_->recorder->finish();
}

}  // namespace example
