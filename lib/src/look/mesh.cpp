#include "sward/mesh.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>

#include "look/mesh_texture.hpp"
#include "sward/detail/errors.hpp"
#include "sward/detail/finite.hpp"
#include "sward/hash.hpp"
#include "sward/instance.hpp"

namespace sward {
namespace {

using std::to_string;

bool finite(std::initializer_list<float> values) {
    return std::all_of(values.begin(), values.end(), [](float value) { return detail::is_finite(value); });
}

/// Each of these returns what is wrong, or nothing.
std::string fault_of(const MeshTexture& texture) { return texture_fault(texture); }

std::string fault_of(const MeshMaterial& material, const Mesh& mesh) {
    if (material.texture != no_texture && static_cast<std::size_t>(material.texture) >= mesh.textures.size()) {
        return "its texture is " + to_string(material.texture) + ", but there are " + to_string(mesh.textures.size());
    }
    if (!(material.alpha_cutoff >= 0 && material.alpha_cutoff <= 1)) return "alpha_cutoff must be from 0 to 1";
    if (std::max(material.wrap[0], material.wrap[1]) > Wrap::mirror) return "wrap must be repeat, clamp or mirror";
    if (material.tissue > Tissue::down) return "tissue must be foliage, leaf, solid, petal or down";
    if (!finite({material.colour.r, material.colour.g, material.colour.b})) return "its colour is not finite";
    return {};
}

std::string fault_of(const MeshPart& part, const Mesh& mesh) {
    if (part.material >= mesh.materials.size()) {
        return "its material is " + to_string(part.material) + ", but there are " + to_string(mesh.materials.size());
    }
    if (part.variant >= max_mesh_variants) {
        return "its variant is " + to_string(part.variant) + ", but there may be only " + to_string(max_mesh_variants);
    }
    if (part.indices.empty() || part.indices.size() % 3 != 0) {
        return "it has " + to_string(part.indices.size()) + " indices, which is not one or more whole triangles";
    }
    for (std::size_t i = 0; i < part.indices.size(); ++i) {
        if (part.indices[i] >= part.vertices.size()) {
            return "index " + to_string(i) + " is " + to_string(part.indices[i]) + ", but there are " +
                   to_string(part.vertices.size()) + " vertices";
        }
    }
    for (std::size_t i = 0; i < part.vertices.size(); ++i) {
        const MeshVertex& v = part.vertices[i];
        if (!finite({v.position.x, v.position.y, v.position.z, v.normal.x, v.normal.y, v.normal.z, v.uv[0], v.uv[1],
                     v.colour.r, v.colour.g, v.colour.b})) {
            return "vertex " + to_string(i) + " is not finite";
        }
    }
    if (!part.spreads.empty() && part.spreads.size() != part.vertices.size()) {
        return "it has " + to_string(part.spreads.size()) + " spreads, but must have none or one for each of its " +
               to_string(part.vertices.size()) + " vertices";
    }
    for (std::size_t i = 0; i < part.spreads.size(); ++i) {
        const auto& [offset, axis] = part.spreads[i];
        if (!finite({offset.x, offset.y, offset.z, axis.x, axis.y, axis.z}))
            return "spread " + to_string(i) + " is not finite";
    }
    return {};
}

template <class Item, class... Context>
Status check_each(const std::string& what, const std::vector<Item>& items, const Context&... context) {
    for (std::size_t i = 0; i < items.size(); ++i) {
        const std::string fault = fault_of(items[i], context...);
        if (!fault.empty()) return Error{(what + to_string(i)).append(": ").append(fault)};
    }
    return {};
}

Status check_mesh(const Mesh& mesh) {
    if (mesh.levels.empty() || mesh.levels.size() > max_detail_levels) {
        return Error{"mesh has " + to_string(mesh.levels.size()) + " levels of detail, but must have from 1 to " +
                     to_string(max_detail_levels)};
    }
    if (Status status = check_each("mesh texture ", mesh.textures); !status) return status;
    if (Status status = check_each("mesh material ", mesh.materials, mesh); !status) return status;
    for (std::size_t level = 0; level < mesh.levels.size(); ++level) {
        const std::string name = "mesh level " + to_string(level);
        if (mesh.levels[level].parts.empty()) return Error{name + " has no parts"};
        if (Status status = check_each(name + ", part ", mesh.levels[level].parts, mesh); !status) return status;
    }
    for (std::uint32_t variant = 0, count = variant_count(mesh); variant < count; ++variant) {
        for (std::size_t level = 0; level < mesh.levels.size(); ++level) {
            if (std::ranges::count(mesh.levels[level].parts, variant, &MeshPart::variant) == 0)
                return Error{"mesh level " + to_string(level) + " has no part of variant " + to_string(variant)};
        }
    }
    return {};
}

}  // namespace

std::string texture_fault(const MeshTexture& texture) {
    const std::string size = to_string(texture.width) + " x " + to_string(texture.height);
    if (std::min(texture.width, texture.height) == 0 ||
        std::max(texture.width, texture.height) > max_mesh_texture_size) {
        return "it is " + size + ", but each side must be from 1 to " + to_string(max_mesh_texture_size);
    }
    const std::size_t bytes = std::size_t{4} * texture.width * texture.height;
    if (texture.pixels.size() == bytes) return {};
    return size + " needs " + to_string(bytes) + " bytes, but it has " + to_string(texture.pixels.size());
}

Status validate(const Mesh& mesh) {
    return detail::without_exceptions([&] { return check_mesh(mesh); });
}

std::uint32_t variant_count(const Mesh& mesh) {
    std::uint32_t greatest = 0;
    for (const MeshLevel& level : mesh.levels) {
        for (const MeshPart& part : level.parts) greatest = std::max(greatest, part.variant);
    }
    return greatest + 1;
}

std::uint32_t variant_of(const Instance& instance, std::uint32_t count) {
    return static_cast<std::uint32_t>(std::uint64_t{draw(instance.traits, Stream::variant)} * count >> 24);
}

Mesh crossed_cards(MeshTexture texture, float width, float height, std::uint32_t count) {
    MeshPart part;
    for (std::uint32_t card = 0; card < count; ++card) {
        const float angle = std::numbers::pi_v<float> * static_cast<float>(card) / static_cast<float>(count);
        for (const float v : {1.0F, 0.0F}) {
            for (const float u : {0.0F, 1.0F}) {
                const float across = (u - 0.5F) * width;
                // Normals keep their default, straight up: lit by their faces, the cards would show as planes.
                part.vertices.push_back(
                    {.position = {across * std::cos(angle), (1 - v) * height, across * std::sin(angle)}, .uv = {u, v}});
            }
        }
        for (const std::uint32_t corner : {0U, 1U, 2U, 2U, 1U, 3U}) part.indices.push_back(card * 4 + corner);
    }
    Mesh mesh;
    mesh.levels.emplace_back().parts.push_back(std::move(part));
    mesh.materials.push_back({.texture = 0, .alpha_cutoff = 0.5F});
    mesh.textures.push_back(std::move(texture));
    return mesh;
}

}  // namespace sward
