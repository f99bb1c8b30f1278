#pragma once

#include <glm/gtc/quaternion.hpp>
#include <optional>

#include "export/format.hpp"
#include "export/glb_file.hpp"
#include "sward/plant_look.hpp"

namespace sward::io {

struct PlacedPlant {
    glm::vec3 offset;  ///< From its node.
    glm::quat rotation;
    PlantLook look;
    float tint = 0;
    float phase = 0;

    glm::vec3 scale() const { return {look.width, look.size, look.size}; }
};

/// What the plants of one variant of a variety are made of: its mesh's finest level, or a still blade.
class GlbModel {
public:
    /// One for each variant, and for a mesh with a wash then one for each variant in the wash colour.
    static std::vector<GlbModel> of(const ExportedVariety& variety);

    const std::string& name() const { return name_; }
    std::size_t vertices() const { return vertices_; }
    /// What multiplies the shared mesh's colours to give a plant's.
    Rgb tint_of(const PlantLook& look) const;

    // Each returns the index of a mesh in the file.
    /// One plant, for instances. It is written once.
    std::size_t shared_mesh(GlbFile& file);
    /// All these plants, each in its place and its colours.
    std::size_t baked_mesh(GlbFile& file, std::span<const PlacedPlant> plants);

private:
    static void add_variants(std::vector<GlbModel>& models, const ExportedVariety& variety,
                             const std::shared_ptr<const Mesh>& mesh, const Rgb& tint, std::string_view suffix);
    MeshMaterial material_of(const MeshPart& part) const;

    std::string name_;
    std::shared_ptr<const Mesh> mesh_;
    std::vector<const MeshPart*> parts_;
    std::size_t vertices_ = 0;
    std::optional<Rgb> blade_tip_;  ///< None for a mesh.
    Rgb tint_;
    float brightest_ = 1;
    std::optional<std::size_t> shared_mesh_;
    std::vector<std::size_t> baked_materials_;  ///< By part.
};

}  // namespace sward::io
