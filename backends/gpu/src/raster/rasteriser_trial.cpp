#include "raster/rasteriser_trial.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace sward::gpu {
namespace {

/// 0 for the hardware. Thue and Morse's order gives each an equal share of what a host draws every second or fourth
/// frame.
std::size_t turn_of(std::size_t frame) { return static_cast<std::size_t>(std::popcount(frame)) % 2; }

}  // namespace

std::optional<std::size_t> RasteriserTrial::note_pass(std::uint64_t plants) {
    if (stage_ == Stage::waiting && plants >= least_plants) stage_ = Stage::due;
    if (stage_ != Stage::timing || frame_ == frames) return std::nullopt;
    frame_has_pass_ = true;
    ++owed_;
    return frame_;
}

void RasteriserTrial::add(std::size_t frame, double milliseconds) {
    times_.at(frame) += milliseconds;
    --owed_;
}

void RasteriserTrial::next_frame() {
    if (stage_ == Stage::due) stage_ = Stage::timing;
    if (std::exchange(frame_has_pass_, false)) ++frame_;
    if (stage_ == Stage::timing && frame_ == frames && owed_ == 0) decide();
}

void RasteriserTrial::give_up() { stage_ = Stage::given_up; }

// Medians leave out the first frames, in which a driver finishes compiling.
void RasteriserTrial::decide() {
    for (std::size_t turn = 0; turn < 2; ++turn) {
        std::array<double, frames / 2> own{};
        for (std::size_t i = 0; i < own.size(); ++i) own[i] = times_[2 * i + (turn_of(2 * i) ^ turn)];
        std::ranges::sort(own);
        medians_[turn] = own[own.size() / 2];
    }
    stage_ = Stage::decided;
}

Rasteriser RasteriserTrial::current() const {
    // The hardware takes no memory of its own, so it wins a near tie.
    constexpr double margin = 0.85;
    const bool computes = stage_ == Stage::decided ? compute_ms() < margin * hardware_ms()
                                                   : stage_ == Stage::timing && frame_ < frames && turn_of(frame_) == 1;
    return computes ? Rasteriser::compute : Rasteriser::hardware;
}

}  // namespace sward::gpu
