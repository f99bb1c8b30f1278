#include "passes/cull_result.hpp"

#include <cstring>

namespace sward::gl {

Camera::Camera() = default;
Camera::Camera(Camera&&) noexcept = default;
Camera& Camera::operator=(Camera&&) noexcept = default;
Camera::~Camera() = default;

CameraStats Camera::stats() const { return state_ ? state_->stats : CameraStats{}; }

}  // namespace sward::gl

namespace sward::gpu {

void CameraState::forget_plants() {
    poll();
    ++culls;
    has_blades = false;
    meshes.clear();
    blade_textures.reset();
    newest_counts_owed = false;
    depth_drawn_by.reset();
}

void CameraState::request_counts() {
    newest_counts_owed = readbacks_started - readbacks_taken == readbacks.size();
    if (newest_counts_owed) return;
    constexpr std::size_t words = sizeof(layout::CullCounters) / sizeof(std::uint32_t);
    // Statistics that can't be had are no reason to fail a frame.
    if (readbacks[readbacks_started % readbacks.size()].start(*device, counters, words)) ++readbacks_started;
}

void CameraState::poll() {
    for (; readbacks_taken < readbacks_started; ++readbacks_taken) {
        const auto words = readbacks[readbacks_taken % readbacks.size()].take(*device);
        if (!words) break;
        layout::CullCounters counts{};
        std::memcpy(static_cast<void*>(&counts), words->data(), sizeof counts);
        stats.patches = visible_patches;
        stats.clusters = counts.clusters;
        stats.drawn = counts.selected;
        stats.triangles = counts.triangles;
        stats.dropped = unlisted_plants + counts.too_far + counts.requested - counts.selected;
    }
    cull_timer.poll(*device);
    const auto time_of = [&](Pass pass) {
        PassTimers& timers = timers_of(pass);
        timers.draws.poll(*device);
        timers.ahead.poll(*device);
        return timers.draws.latest_ms() + (timers.ran_ahead ? timers.ahead.latest_ms() : 0.0);
    };
    stats.cull_ms = cull_timer.latest_ms();
    stats.colour_ms = time_of(Pass::colour);
    stats.depth_ms = time_of(Pass::depth);
    stats.motion_ms = time_of(Pass::motion);
    if (is_empty()) stats = {};
}

}  // namespace sward::gpu
