// A loader that stands between the backend and the real driver, to count what is asked of it and to fail on request.
#pragma once

#include <functional>
#include <string>

#include "sward/gl/backend.hpp"

namespace sward::testing {

/// One may exist at a time. It must outlive the backends that are made with its options.
struct Driver {
    Driver();
    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;
    ~Driver();

    gl::BackendOptions options() const;

    std::string version;  ///< Reported instead of the real one.
    std::string hidden_extension;
    std::int64_t storage_block_bytes = 0;  ///< Reported instead of the real limit.
    std::function<bool()> out_of_memory;   ///< Asked at each allocation of a buffer or a texture.
    bool busy = false;                     ///< No fence passes.
    bool reset = false;
    bool vertex_storage = true;

    int waits = 0;  ///< Calls that block until the GPU has caught up.
    int draws = 0;
    int live_buffers = 0;
};

}  // namespace sward::testing
