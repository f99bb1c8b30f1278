// Results that come back from the GPU without a wait.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "device/device.hpp"

namespace sward::gpu {

/// One copy in flight from a buffer to mapped memory.
class Readback {
public:
    /// Shader writes to `source` must be behind a Barrier::buffer_copies.
    Status start(Device& device, const Buffer& source, std::size_t words);

    /// Asks the driver, which may flush, whether the words have come.
    bool poll(Device& device);
    /// As of the latest `poll`.
    [[nodiscard]] bool has_arrived() const { return arrived_; }

    /// The words, once only, if they have arrived. They last until the next start.
    std::optional<std::span<const std::uint32_t>> take(Device& device);

private:
    MappedBuffer mapped_;
    std::size_t words_ = 0;
    Fence fence_;
    bool arrived_ = false;
};

/// Times a span of commands. It uses timestamps, which may nest inside the host's own time queries.
class GpuTimer {
public:
    /// Measures from construction to destruction, if `enabled`.
    class Scope {
    public:
        Scope(GpuTimer& timer, Device& device, bool enabled);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope();

    private:
        Device& device_;
        Timestamp* end_ = nullptr;
    };

    /// Takes the oldest time if it has come back.
    bool take_next(Device& device);
    /// Takes all that have.
    void poll(Device& device);

    /// Whether a time is still to come back.
    [[nodiscard]] bool in_flight() const { return read_ < started_; }
    [[nodiscard]] std::size_t times_taken() const { return read_; }
    [[nodiscard]] double latest_ms() const { return latest_ms_; }
    [[nodiscard]] double total_ms() const { return total_ms_; }

private:
    struct Span {
        Timestamp begin;
        Timestamp end;
    };

    std::array<Span, 8> spans_;
    std::size_t started_ = 0;
    std::size_t read_ = 0;
    double latest_ms_ = 0.0;
    double total_ms_ = 0.0;
};

}  // namespace sward::gpu
