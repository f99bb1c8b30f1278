#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "device/resources.hpp"
#include "looks/stored_mesh.hpp"
#include "support/layout.hpp"
#include "sward/gpu/camera.hpp"

namespace sward::gpu {

/// The place and the scales from which detail and fade are judged. A shadow camera takes its parent's.
struct DetailView {
    glm::dvec3 origin{0};
    float distance_scale = 1;
    float detail_scale = 1;
};

/// The commands of one mesh look start at `first_command`, group after group.
struct MeshDraw {
    std::shared_ptr<const StoredMesh> mesh;
    std::uint32_t first_command = 0;
};

/// What drawing needs of a cull, apart from its buffers.
struct CulledCamera {
    CameraView view;
    DetailView detail_view;
    bool casts_shadow = false;
    CameraView parent_view;      ///< Of a shadow camera.
    std::uint32_t capacity = 0;  ///< The most plants that it can hold.
    bool has_blades = false;
    std::vector<MeshDraw> meshes;
    std::vector<layout::BladeSurface> surfaces{};
    std::shared_ptr<const Texture> blade_textures{};  ///< The atlas that the surfaces name, or null.

    /// The uvec4s of each shaped plant.
    [[nodiscard]] std::uint32_t stride() const {
        return layout::plant_words + (view.previous && !casts_shadow ? layout::pose_words : 0);
    }
    [[nodiscard]] bool is_empty() const { return !has_blades && meshes.empty(); }
};

}  // namespace sward::gpu
