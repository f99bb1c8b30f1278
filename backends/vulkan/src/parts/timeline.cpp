#include "parts/timeline.hpp"

#include <algorithm>

namespace sward::vulkan {

void Timeline::begin_frame() {
    frame_starts_.push_back(period_ + 1);
    ++period_;
    ++frame_;
    if (frame_starts_.size() <= frames_in_flight_) return;
    frame_starts_.pop_front();
    finish_up_to(frame_starts_.front() - 1);
}

void Timeline::note_idle() { finish_up_to(period_++); }

void Timeline::finish_up_to(std::uint64_t period) {
    finished_ = std::max(finished_, period);
    retired_.remove_if([&](const Retired& retired) { return has_passed(retired.last_use); });
}

void Timeline::record_postponed() {
    for (const std::function<void()>& command : waiting_) command();
    waiting_.clear();
}

}  // namespace sward::vulkan
