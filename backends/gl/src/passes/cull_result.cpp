#include "passes/cull_result.hpp"

#include <cstring>

#include "sward/gl/frame.hpp"

namespace sward::gl {

Camera::Camera() = default;
Camera::Camera(Camera&&) noexcept = default;
Camera& Camera::operator=(Camera&&) noexcept = default;
Camera::~Camera() = default;

CameraStats Camera::stats() const { return state_ ? state_->stats : CameraStats{}; }

void Camera::State::forget_plants() {
    StateGuard state(*device);
    poll(state);
    has_blades = false;
    meshes.clear();
    newest_counts_owed = false;
    depth_drawn_by.reset();
}

void Camera::State::request_counts() {
    newest_counts_owed = readbacks_started - readbacks_taken == readbacks.size();
    if (newest_counts_owed) return;
    constexpr std::size_t words = sizeof(layout::CullCounters) / sizeof(std::uint32_t);
    // Statistics that can't be had are no reason to fail a frame.
    if (readbacks[readbacks_started % readbacks.size()].start(*device, counters, words)) ++readbacks_started;
}

void Camera::State::poll(StateGuard& state) {
    for (; readbacks_taken < readbacks_started; ++readbacks_taken) {
        const auto words = readbacks[readbacks_taken % readbacks.size()].take();
        if (!words) break;
        layout::CullCounters counts{};
        std::memcpy(static_cast<void*>(&counts), words->data(), sizeof counts);
        stats.patches = listed_patches;
        stats.clusters = counts.clusters;
        stats.drawn = counts.selected;
        stats.triangles = counts.triangles;
        stats.dropped = unlisted_plants + counts.too_far + counts.requested - counts.selected;
    }
    cull_timer.poll(*device, state);
    for (GpuTimer& timer : pass_timers) timer.poll(*device, state);
    const auto time_of = [&](Pass pass) { return pass_timers[static_cast<std::size_t>(pass)].latest_ms(); };
    stats.cull_ms = cull_timer.latest_ms();
    stats.colour_ms = time_of(Pass::colour);
    stats.depth_ms = time_of(Pass::depth);
    stats.motion_ms = time_of(Pass::motion);
    if (is_empty()) stats = {};
}

}  // namespace sward::gl
