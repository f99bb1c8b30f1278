// Decides which rasteriser is quicker on this machine, from the host's own frames.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "sward/gpu/camera.hpp"

namespace sward::gpu {

/// The hardware draws until a frame has enough grass to be worth timing. The two then take turns for a few frames,
/// and the hardware draws again until their times are back.
class RasteriserTrial {
public:
    static constexpr std::size_t frames = 16;
    static constexpr std::uint64_t least_plants = 20'000;

    /// Notes a pass of the current frame. Returns the frame's number, if the pass is to be timed and given to `add`.
    std::optional<std::size_t> note_pass(std::uint64_t plants);
    void add(std::size_t frame, double milliseconds);
    void next_frame();
    /// Settles on the hardware, since compute has failed.
    void give_up();

    [[nodiscard]] Rasteriser current() const;
    /// The hardware, until it has decided.
    [[nodiscard]] Rasteriser choice() const { return stage_ == Stage::decided ? current() : Rasteriser::hardware; }
    /// Of a frame's passes. Both are 0 until it has decided.
    [[nodiscard]] double hardware_ms() const { return medians_[0]; }
    [[nodiscard]] double compute_ms() const { return medians_[1]; }

private:
    enum class Stage : std::uint8_t { waiting, due, timing, decided, given_up };

    void decide();

    Stage stage_ = Stage::waiting;
    std::size_t frame_ = 0;
    bool frame_has_pass_ = false;
    std::size_t owed_ = 0;
    std::array<double, frames> times_{};
    std::array<double, 2> medians_{};
};

}  // namespace sward::gpu
