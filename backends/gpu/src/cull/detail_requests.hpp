// What the looks and the cameras need of the patches, passed from the render thread to the ticks'.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "support/rigid_transform.hpp"
#include "sward/gpu/camera.hpp"
#include "sward/gpu/render_settings.hpp"
#include "sward/look.hpp"
#include "sward/renderer.hpp"

namespace sward::gpu {

class DetailRequests {
public:
    void set_look(LookHandle handle, const Look& look);
    void remove_look(LookHandle handle);
    void set_settings(const RenderSettings& settings);

    /// A camera asks for every pose of the last frame in which it was culled, until frames go by without it: one if it
    /// has been destroyed, and otherwise two seconds of them. The view must be valid.
    void note_cull(const std::shared_ptr<const void>& camera, const CameraView& view);
    /// Call once an update, with the seconds since the last.
    void advance(double elapsed);

    /// As Renderer::describe_detail, for a system whose ground lies at `transform`.
    void describe(std::span<const VarietyInfo> varieties, const RigidTransform& transform, Detail& detail) const;

private:
    struct Request {
        std::weak_ptr<const void> camera;
        Viewpoint viewpoint;
        double idle_seconds = 0;
        bool fresh = true;  ///< Made since the last update.
    };

    mutable std::mutex mutex_;
    std::unordered_map<LookHandle, Thinning> thinning_;
    RenderSettings settings_;
    std::vector<Request> requests_;
};

}  // namespace sward::gpu
