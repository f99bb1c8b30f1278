#pragma once

#include <memory>

#include "sward/api.hpp"
#include "sward/gpu/camera.hpp"
#include "sward/result.hpp"

namespace sward::gl {

/// Owns one cull result, which any number of passes can draw. Keep one for each viewport and each shadow cascade.
/// It holds GL objects once culled, so destroy it on the GL thread.
class SWARD_API Camera {
public:
    Camera();
    Camera(Camera&&) noexcept;
    Camera& operator=(Camera&&) noexcept;
    ~Camera();

    [[nodiscard]] CameraStats stats() const;

    struct State;

private:
    friend class Backend;
    std::shared_ptr<State> state_;
};

}  // namespace sward::gl
