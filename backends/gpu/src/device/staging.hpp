// The way by which data reaches the buffers that shaders read as storage.
#pragma once

#include <cstddef>
#include <list>
#include <span>

#include "device/resources.hpp"

namespace sward::gpu {

class Device;

/// Writes into mapped memory, and has the GPU copy from there. OpenGL's own writes can wait for the GPU, and NVIDIA's
/// driver has let compute shaders read stale data from a buffer that it rewrites several times a frame.
class Staging {
public:
    explicit Staging(Device& device) : device_(device) {}

    /// Never waits: while the GPU is behind, it takes more memory.
    Status write(const Buffer& to, std::size_t offset, std::span<const std::byte> bytes);

    /// Finds the pages that the GPU has read, so that writes needn't ask, and gives back what a burst of them took.
    void trim();

private:
    struct Page {
        MappedBuffer mapped;
        Fence last_read;
    };

    Status turn_page();
    void reclaim(std::size_t except_newest);

    Device& device_;
    std::list<Page> pages_;  ///< The oldest first, and the one that is being filled last.
    std::size_t room_ = 0;   ///< In the last.
    std::list<Page> idle_;
};

}  // namespace sward::gpu
