// The host's looks by handle, with their meshes on the GPU.
#pragma once

#include <memory>
#include <unordered_map>

#include "device/device.hpp"
#include "looks/blade_atlas.hpp"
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
    explicit LookTable(Device& device) : device_(device) {}

    /// A mesh or a texture that is on the GPU already is neither checked nor uploaded again, so a slider can call this
    /// each frame.
    Status set(LookHandle handle, const Look& look);
    void remove(LookHandle handle);

    [[nodiscard]] const StoredLook& operator[](LookHandle handle) const;
    /// Of one of its looks of blades.
    [[nodiscard]] layout::BladeSurface surface_of(const StoredLook& stored, const Season& season) const;
    /// The atlas, or null if no look has a texture.
    [[nodiscard]] const std::shared_ptr<const Texture>& blade_textures() const { return atlas_; }

private:
    /// Sees that the atlas holds `texture`, for the look of `handle`.
    Status admit(LookHandle handle, const std::shared_ptr<const BladeTexture>& texture);
    void release_idle_atlas();

    Device& device_;
    AtlasColumns columns_;  ///< Some may be of no look any longer.
    std::shared_ptr<const Texture> atlas_;
    std::unordered_map<LookHandle, StoredLook> looks_;
    StoredLook default_;
};

}  // namespace sward::gpu
