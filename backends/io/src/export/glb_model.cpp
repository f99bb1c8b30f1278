#include "export/glb_model.hpp"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "plant/mesh_parts.hpp"
#include "sward/blade_texture.hpp"
#include "text.hpp"

namespace sward::io {
namespace {

constexpr std::uint32_t blade_segments = 3;

Rgb colour_along(Rgb root, Rgb tip, std::size_t vertex) {
    const std::size_t joint = vertex / 2;
    const float t = static_cast<float>(joint) / blade_segments;
    return {std::lerp(root.r, tip.r, t), std::lerp(root.g, tip.g, t), std::lerp(root.b, tip.b, t)};
}

/// A blade exists only in the vertex shader, so the file gets a still one of the look's size, bend and colours.
Mesh still_blade(const Look& look) {
    const BladeColours colours = blade_colours(look);
    MeshPart part;
    Vec3f spine;
    for (std::uint32_t joint = 0; joint <= blade_segments; ++joint) {
        const float t = static_cast<float>(joint) / blade_segments;
        const float tilt = glm::radians(look.lean + look.curve * t);
        for (const float side : {-0.5F, 0.5F}) {
            part.vertices.push_back({.position = {side * look.width * (1 - t * t), spine.y, spine.z},
                                     .normal = {0, std::sin(tilt), -std::cos(tilt)},
                                     .colour = colour_along(colours.root, colours.tip, part.vertices.size())});
        }
        spine.y += std::cos(tilt) * look.height / blade_segments;
        spine.z += std::sin(tilt) * look.height / blade_segments;
    }
    part.vertices.pop_back();  // The tip is one point.
    for (std::uint32_t i = 0; i + 2 < part.vertices.size(); ++i)
        part.indices.insert(part.indices.end(), {i, i + 2 - i % 2, i + 1 + i % 2});
    return {.levels = {{{part}}}, .materials = {{}}};
}

/// Its shapes and cut-outs, with no colour of its own.
Mesh whitened(Mesh mesh) {
    mesh.levels.resize(1);
    for (MeshPart& part : mesh.levels[0].parts) {
        for (MeshVertex& vertex : part.vertices) vertex.colour = {1, 1, 1};
    }
    for (MeshMaterial& material : mesh.materials) material.colour = {1, 1, 1};
    for (MeshTexture& texture : mesh.textures) {
        for (std::size_t i = 0; i < texture.pixels.size(); i += 4) std::fill_n(&texture.pixels[i], 3, 255);
    }
    return mesh;
}

}  // namespace

std::vector<GlbModel> GlbModel::of(const ExportedVariety& variety) {
    const Look& look = variety.look;
    std::vector<GlbModel> models;
    if (!look.mesh) {
        add_variants(models, variety, std::make_shared<const Mesh>(still_blade(look)), {1, 1, 1}, "");
        return models;
    }
    add_variants(models, variety, look.mesh, look.tint, "");
    // In glTF a plant's colour can only multiply its texture's, so each is either washed or not.
    if (look.wash > 0)
        add_variants(models, variety, std::make_shared<const Mesh>(whitened(*look.mesh)), look.wash_colour, " washed");
    return models;
}

void GlbModel::add_variants(std::vector<GlbModel>& models, const ExportedVariety& variety,
                            const std::shared_ptr<const Mesh>& mesh, const Rgb& tint, std::string_view suffix) {
    const Look& look = variety.look;
    const std::size_t first = models.size();
    const std::uint32_t variants = variant_count(*mesh);
    for (std::uint32_t variant = 0; variant < variants; ++variant) {
        GlbModel& model = models.emplace_back();
        model.name_ = variants == 1 ? text(variety.name, suffix) : text(variety.name, '#', variant, suffix);
        model.mesh_ = mesh;
        model.tint_ = tint;
        if (!look.mesh) model.blade_tip_ = blade_colours(look).tip;
        model.brightest_ = look.mesh ? 1 + look.colour_variation + look.clump_colour / 2 : 1;
    }
    for (const MeshPart& part : mesh->levels.at(0).parts) {
        models[first + part.variant].parts_.push_back(&part);
        models[first + part.variant].vertices_ += part.vertices.size();
    }
}

MeshMaterial GlbModel::material_of(const MeshPart& part) const {
    MeshMaterial material = mesh_->materials.at(part.material);
    material.colour = {material.colour.r * tint_.r, material.colour.g * tint_.g, material.colour.b * tint_.b};
    // The renderer clamps coordinates that don't clearly tile, lest a card's bottom row show at its top.
    for (const std::size_t axis : {0U, 1U}) {
        const auto tiles = [axis](const MeshVertex& vertex) { return std::abs(vertex.uv.at(axis) - 0.5F) > 0.52F; };
        if (std::ranges::none_of(part.vertices, tiles)) material.wrap.at(axis) = Wrap::clamp;
    }
    return material;
}

Rgb GlbModel::tint_of(const PlantLook& look) const {
    if (!blade_tip_) return {look.brightness, look.brightness, look.brightness};
    const auto ratio = [](float own, float usual) { return usual > 1e-4F ? own / usual : 1; };
    const Rgb& tip = look.tip_colour;
    return {ratio(tip.r, blade_tip_->r), ratio(tip.g, blade_tip_->g), ratio(tip.b, blade_tip_->b)};
}

std::size_t GlbModel::shared_mesh(GlbFile& file) {
    if (shared_mesh_) return *shared_mesh_;
    Json mesh{{"name", name_}};
    for (const MeshPart* part : parts_) {
        const MeshMaterial material = material_of(*part);
        mesh["primitives"].push_back(file.add_primitive(*part, file.add_material(*mesh_, material, name_)));
    }
    return shared_mesh_.emplace(file.add("meshes", std::move(mesh)));
}

std::size_t GlbModel::baked_mesh(GlbFile& file, std::span<const PlacedPlant> plants) {
    Json mesh{{"name", name_}};
    for (std::size_t index = 0; index < parts_.size(); ++index) {
        const MeshPart& part = *parts_[index];
        // A vertex colour can only darken, so the material is made as bright as the brightest plant, if it has room.
        MeshMaterial material = material_of(part);
        const Rgb colour = material.colour;
        const float gain = std::clamp(1 / std::max({colour.r, colour.g, colour.b, 1e-3F}), 1.0F, brightest_);
        material.colour = {colour.r * gain, colour.g * gain, colour.b * gain};
        if (index == baked_materials_.size()) baked_materials_.push_back(file.add_material(*mesh_, material, name_));

        MeshPart all;
        for (const PlacedPlant& plant : plants) {
            append_part(all, part);
            const std::span vertices = std::span(all.vertices).last(part.vertices.size());
            const glm::mat3 rotation = glm::mat3_cast(plant.rotation);
            const glm::vec3 scale = glm::max(plant.scale(), 1e-9F);
            const float shade = plant.look.brightness / gain;
            for (std::size_t i = 0; i < vertices.size(); ++i) {
                MeshVertex& vertex = vertices[i];
                vertex.position = from_glm(plant.offset + rotation * (to_glm(vertex.position) * scale));
                vertex.normal = from_glm(rotation * (to_glm(vertex.normal) / scale));
                vertex.colour = blade_tip_
                                    ? colour_along(plant.look.root_colour, plant.look.tip_colour, i)
                                    : Rgb{vertex.colour.r * shade, vertex.colour.g * shade, vertex.colour.b * shade};
            }
        }
        mesh["primitives"].push_back(file.add_primitive(all, baked_materials_[index]));
    }
    return file.add("meshes", std::move(mesh));
}

}  // namespace sward::io
