// All the meshes that the compute rasteriser draws, in one array of words, so that one dispatch reaches any of them.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "cull/culled_camera.hpp"

namespace sward::gpu {

/// Fills in `baked.stored.packed`, unless the mesh is so large that the hardware draws it better.
void pack_mesh(BakedMesh& baked);

class MeshPool {
public:
    /// Takes in those of a camera's meshes that it lacks, as far as it has room. Returns whether it changed.
    bool admit(const CulledCamera& camera);
    /// Whether it holds the mesh, and the camera has few enough plants to number all their triangles.
    [[nodiscard]] bool draws(const CulledCamera& camera, const StoredMesh& mesh) const;
    [[nodiscard]] std::vector<std::uint32_t> words() const;

    /// The camera's blades and those of its meshes that it draws, in the hardware's order.
    void list_draws(const CulledCamera& camera, std::vector<layout::RasterDraw>& draws) const;

private:
    struct Entry {
        std::weak_ptr<const StoredMesh> mesh;
        std::uint32_t first_word = 0;
    };

    [[nodiscard]] const Entry* find(const StoredMesh& mesh) const;

    /// The first words are left empty, so that no mesh starts at 0.
    static constexpr std::uint32_t reserved_words = 4;

    std::vector<Entry> entries_;
    std::size_t size_ = reserved_words;
};

}  // namespace sward::gpu
