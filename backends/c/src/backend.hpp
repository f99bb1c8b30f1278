// What the two GPU backends share. Only BackendOf and CameraObject call one, so the rest links without either.
#pragma once

#include "grass.hpp"
#include "sward/gpu/backend.hpp"
#include "sward/renderer.hpp"

namespace sward::c {

void add_statistics(NameAccess& access, const gpu::BackendStats& stats);
void add_statistics(NameAccess& access, const gpu::CameraStats& stats);
gpu::DrawOptions draw_options_of(const sward_draw_options* from);

struct CameraObject final : Object, gpu::Camera {
    static constexpr Kind kind = Kind::camera;
    void access_names(NameAccess& access) override {
        if (access.writes) throw Failure("a camera has only statistics, which can't be set");
        add_statistics(access, stats());
        access.act(access.list);
    }
};

class BackendObject : public Object {
public:
    static constexpr Kind kind = Kind::backend;

    virtual std::shared_ptr<Renderer> renderer() const = 0;
    virtual sward_camera add_camera() = 0;
    /// With the backend's own wind and season.
    virtual Status update(void* commands, gpu::Frame frame) = 0;
    virtual Status cull(void* commands, gpu::Camera& camera, const gpu::CameraView& view,
                        const gpu::Camera* parent) = 0;
    virtual Result<gpu::Shading> add_shading(std::string_view glsl) = 0;
    virtual void remove_shading(gpu::Shading shading) = 0;
    virtual Status set_plant_hooks(std::string_view glsl, float reach) = 0;
    virtual Status finish(void* commands) = 0;
    virtual void abandon() = 0;
};

/// The calls that are spelt the same in both.
template <class Backend>
class BackendOf : public BackendObject {
public:
    explicit BackendOf(Backend made) : backend(std::move(made)) {}

    void access_names(NameAccess& access) override {
        gpu::RenderSettings settings = backend.settings();
        Wind changed_wind = wind;
        Season changed_season = season;
        access.list = require(gpu::named_settings(settings));
        append_settings(access.list, "wind.", wind_fields(), changed_wind);
        append_settings(access.list, "season.", season_fields(), changed_season);
        add_statistics(access, backend.stats());
        access.act(access.list);
        if (!access.writes) return;
        require(backend.set_settings(settings));
        wind = changed_wind;
        season = changed_season;
    }

    void use_grass(const GrassObject& grass) override {
        require(set_looks(backend, grass.planting));
        wind = grass.wind;
        season = grass.season;
    }

    std::shared_ptr<Renderer> renderer() const override { return backend.renderer(); }
    sward_camera add_camera() override { return add(std::make_shared<CameraObject>()); }
    Result<gpu::Shading> add_shading(std::string_view glsl) override { return backend.add_shading(glsl); }
    void remove_shading(gpu::Shading shading) override { backend.remove_shading(shading); }
    Status set_plant_hooks(std::string_view glsl, float reach) override { return backend.set_plant_hooks(glsl, reach); }
    void abandon() override { backend.abandon(); }

    Backend backend;
    Wind wind;
    Season season;
};

template <class Wanted>
std::shared_ptr<Wanted> find_backend(sward_backend handle, const char* api) {
    auto backend = std::dynamic_pointer_cast<Wanted>(find<BackendObject>(handle));
    if (!backend) throw BadHandle(std::string("the backend handle is of the wrong kind: it is not for ") + api);
    return backend;
}

}  // namespace sward::c
