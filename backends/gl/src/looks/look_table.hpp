// The host's looks by handle, with their meshes on the GPU.
#pragma once

#include <memory>
#include <unordered_map>

#include "device/layout.hpp"
#include "looks/gpu_mesh.hpp"
#include "sward/grass.hpp"
#include "sward/look.hpp"

namespace sward::gl {

struct StoredLook {
    Look look;
    std::shared_ptr<const GpuMesh> mesh;  ///< Null for blades.

    /// Without its bin, and with its distances as the look gives them.
    [[nodiscard]] layout::LookRecord record() const;
};

class LookTable {
public:
    explicit LookTable(Device& device) : device_(device) {}

    /// A mesh that is on the GPU already is neither checked nor uploaded again, so a slider can call this each frame.
    Status set(LookHandle handle, const Look& look);
    void remove(LookHandle handle) { looks_.erase(handle); }

    [[nodiscard]] const StoredLook& operator[](LookHandle handle) const;

private:
    Device& device_;
    std::unordered_map<LookHandle, StoredLook> looks_;
    StoredLook default_;
};

}  // namespace sward::gl
