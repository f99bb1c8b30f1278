#include "raster/mesh_pool.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace sward::gpu {
namespace {

/// Of all the meshes together, which keeps the rasteriser's memory under 80 MB.
constexpr std::size_t max_packed_bytes = std::size_t{4} << 20;
/// Of one level.
constexpr std::size_t max_packed_triangles = 512;

static_assert(Wrap{layout::wrap_repeat} == Wrap::repeat && Wrap{layout::wrap_mirror} == Wrap::mirror);

std::uint32_t count_of(const std::vector<std::uint32_t>& words) { return static_cast<std::uint32_t>(words.size()); }

std::size_t most_triangles_of(const StoredMesh& mesh) {
    std::vector<std::size_t> triangles(mesh.bins());
    for (const StoredMesh::Group& group : mesh.groups) {
        for (const layout::DrawCommand& command : group.commands)
            triangles.at(command.first_plant) += command.indices / 3;
    }
    return std::ranges::max(triangles);
}

bool is_worth_packing(const BakedMesh& baked) {
    std::size_t bytes = baked.vertices.size() * 4 * sizeof(glm::vec4) + baked.indices.size() * sizeof(std::uint32_t);
    for (const std::vector<MeshTexture>& levels : baked.mipmaps) {
        for (const MeshTexture& level : levels) bytes += level.pixels.size();
    }
    return bytes <= max_packed_bytes && most_triangles_of(baked.stored) <= max_packed_triangles;
}

void append_texture(std::vector<std::uint32_t>& words, std::span<const MeshTexture> levels) {
    const std::uint32_t start = count_of(words);
    words.resize(start + layout::texture_level_starts + levels.size());
    words[start + layout::texture_width] = levels[0].width;
    words[start + layout::texture_height] = levels[0].height;
    words[start + layout::texture_levels] = static_cast<std::uint32_t>(levels.size());
    for (std::size_t i = 0; i < levels.size(); ++i) {
        const std::uint32_t first = count_of(words);
        words[start + layout::texture_level_starts + i] = first - start;
        words.resize(first + levels[i].pixels.size() / 4);
        std::memcpy(&words[first], levels[i].pixels.data(), levels[i].pixels.size());
    }
}

}  // namespace

void pack_mesh(BakedMesh& baked) {
    if (!is_worth_packing(baked)) return;
    auto& [words, draws, most_triangles] = baked.stored.packed;
    most_triangles = most_triangles_of(baked.stored);
    for (const BakedVertex& vertex : baked.vertices) {
        for (const glm::vec4& four : {vertex.core_along, vertex.normal_traits, vertex.colour_u, vertex.spread_v}) {
            for (int i = 0; i < 4; ++i) words.push_back(std::bit_cast<std::uint32_t>(four[i]));
        }
    }
    const std::uint32_t indices = count_of(words);
    words.insert(words.end(), baked.indices.begin(), baked.indices.end());
    for (std::size_t i = 0; i < baked.stored.groups.size(); ++i) {
        const StoredMesh::Group& group = baked.stored.groups[i];
        const std::uint32_t texture = baked.mipmaps[i].empty() ? 0 : count_of(words);
        if (texture != 0) append_texture(words, baked.mipmaps[i]);
        for (const layout::DrawCommand& command : group.commands) {
            draws.push_back(
                {.bin = command.first_plant,
                 .triangles = command.indices / 3,
                 .vertices = 4 * static_cast<std::uint32_t>(command.base_vertex),
                 .indices = indices + command.first_index,
                 .texture = texture,
                 .wrap = static_cast<std::uint32_t>(group.wrap[0]) | static_cast<std::uint32_t>(group.wrap[1]) << 2});
        }
    }
    words.resize((words.size() + 3) / 4 * 4);
}

const MeshPool::Entry* MeshPool::find(const StoredMesh& mesh) const {
    const auto found =
        std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.mesh.lock().get() == &mesh; });
    return found == entries_.end() ? nullptr : &*found;
}

bool MeshPool::draws(const CulledCamera& camera, const StoredMesh& mesh) const {
    // Every triangle of a camera has an id of 32 bits, and the last dispatch's spare invocations count on from them.
    constexpr std::uint64_t most_ids = layout::no_plant - std::uint64_t{layout::max_groups} * layout::raster_group_size;
    return find(mesh) != nullptr && std::uint64_t{camera.capacity} * mesh.packed.most_triangles <= most_ids;
}

bool MeshPool::admit(const CulledCamera& camera) {
    bool changed = std::erase_if(entries_, [](const Entry& entry) { return entry.mesh.expired(); }) > 0;
    size_ = reserved_words;
    for (Entry& entry : entries_) {
        entry.first_word = static_cast<std::uint32_t>(size_);
        size_ += entry.mesh.lock()->packed.words.size();
    }
    for (const MeshDraw& draw : camera.meshes) {
        const std::size_t words = draw.mesh->packed.words.size();
        if (words == 0 || find(*draw.mesh) != nullptr || (size_ + words) * sizeof(std::uint32_t) > max_packed_bytes)
            continue;
        entries_.push_back({draw.mesh, static_cast<std::uint32_t>(size_)});
        size_ += words;
        changed = true;
    }
    return changed;
}

std::vector<std::uint32_t> MeshPool::words() const {
    std::vector<std::uint32_t> words(size_);
    for (const Entry& entry : entries_) {
        if (const auto mesh = entry.mesh.lock())
            std::ranges::copy(mesh->packed.words, words.begin() + entry.first_word);
    }
    return words;
}

void MeshPool::list_draws(const CulledCamera& camera, std::vector<layout::RasterDraw>& draws) const {
    draws.clear();
    for (std::uint32_t level = 0; level < layout::blade_levels; ++level) {
        draws.push_back({.bin = level, .triangles = layout::blade_indices(level) / 3});
    }
    std::uint32_t next_bin = layout::blade_levels;
    for (const MeshDraw& mesh : camera.meshes) {
        const std::uint32_t first_bin = std::exchange(next_bin, next_bin + mesh.mesh->bins());
        if (!this->draws(camera, *mesh.mesh)) continue;
        const Entry* entry = find(*mesh.mesh);
        for (layout::RasterDraw draw : mesh.mesh->packed.draws) {
            draw.bin += first_bin;
            draw.vertices += entry->first_word / 4;
            draw.indices += entry->first_word;
            if (draw.texture != 0) draw.texture += entry->first_word;
            draws.push_back(draw);
        }
    }
}

}  // namespace sward::gpu
