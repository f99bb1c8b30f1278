// The host's looks by handle, with their meshes on the GPU.
#pragma once

#include <functional>
#include <memory>
#include <unordered_map>

#include "looks/stored_mesh.hpp"
#include "support/layout.hpp"
#include "sward/grass.hpp"
#include "sward/look.hpp"
#include "sward/season.hpp"

namespace sward::gpu {

struct StoredLook {
    Look look;
    std::shared_ptr<const StoredMesh> mesh;  ///< Null for blades.

    /// Without its bin, and with its distances as the look gives them.
    [[nodiscard]] layout::LookRecord record(const Season& season) const;
};

class LookTable {
public:
    using MeshUploader = std::function<Result<std::shared_ptr<const StoredMesh>>(const BakedMesh&)>;

    explicit LookTable(MeshUploader upload) : upload_(std::move(upload)) {}

    /// A mesh that is on the GPU already is neither checked nor uploaded again, so a slider can call this each frame.
    Status set(LookHandle handle, const Look& look);
    void remove(LookHandle handle) { looks_.erase(handle); }

    [[nodiscard]] const StoredLook& operator[](LookHandle handle) const;

private:
    MeshUploader upload_;
    std::unordered_map<LookHandle, StoredLook> looks_;
    StoredLook default_;
};

}  // namespace sward::gpu
