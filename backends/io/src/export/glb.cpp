#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <optional>

#include "export/format.hpp"
#include "export/glb_file.hpp"
#include "text.hpp"

namespace sward::io {
namespace {

/// A blade exists only in the vertex shader, so the file gets a still one of the look's size, bend and colours.
Mesh still_blade(const Look& look) {
    constexpr std::uint32_t segments = 3;
    MeshPart part;
    Vec3f spine;
    for (std::uint32_t joint = 0; joint <= segments; ++joint) {
        const float t = static_cast<float>(joint) / segments;
        const float tilt = glm::radians(look.lean + look.curve * t);
        const Rgb colour{std::lerp(look.root_colour.r, look.tip_colour.r, t),
                         std::lerp(look.root_colour.g, look.tip_colour.g, t),
                         std::lerp(look.root_colour.b, look.tip_colour.b, t)};
        for (const float side : {-0.5F, 0.5F}) {
            part.vertices.push_back({.position = {side * look.width * (1 - t * t), spine.y, spine.z},
                                     .normal = {0, std::sin(tilt), -std::cos(tilt)},
                                     .colour = colour});
        }
        spine.y += std::cos(tilt) * look.height / segments;
        spine.z += std::sin(tilt) * look.height / segments;
    }
    part.vertices.pop_back();  // The tip is one point.
    for (std::uint32_t i = 0; i + 2 < part.vertices.size(); ++i)
        part.indices.insert(part.indices.end(), {i, i + 2 - i % 2, i + 1 + i % 2});
    return {.levels = {{{part}}}, .materials = {{}}};
}

glm::quat rotation_of(const Transform& transform) {
    glm::mat3 axes(1);
    for (int column = 0; column < 3; ++column) {
        const glm::vec3 axis(transform.rows[0][column], transform.rows[1][column], transform.rows[2][column]);
        if (glm::length(axis) > 0) axes[column] = glm::normalize(axis);
    }
    return glm::normalize(glm::quat_cast(axes));
}

/// The instances of one node. They are floats relative to the node, which is near them.
struct Batch {
    Vec3d origin;
    std::vector<float> translations;
    std::vector<float> rotations;
    std::vector<float> scales;
    std::vector<float> tints;
    std::vector<float> phases;

    std::size_t size() const { return tints.size(); }
};

class Glb final : public ExportFormat {
public:
    Glb(const std::filesystem::path& path, std::vector<ExportedVariety> varieties)
        : file_(path), varieties_(std::move(varieties)), batches_(varieties_.size()), meshes_(varieties_.size()) {}

    void add(std::size_t variety, const PatchFrame& frame, std::span<const Instance> instances) override {
        // Floats keep 0.1 mm this far out.
        constexpr double reach = 900;
        constexpr std::size_t most_waiting = std::size_t{1} << 19;
        Batch& batch = batches_[variety];
        for (const Instance& instance : instances) {
            const Plant plant = decode(frame, instance);
            const Vec3d& at = plant.position;
            if (std::max({std::abs(at.x - batch.origin.x), std::abs(at.y - batch.origin.y),
                          std::abs(at.z - batch.origin.z)}) > reach) {
                flush(variety);
            }
            if (batch.size() == 0) batch.origin = {std::round(at.x), std::round(at.y), std::round(at.z)};
            for (const double offset : {at.x - batch.origin.x, at.y - batch.origin.y, at.z - batch.origin.z}) {
                batch.translations.push_back(static_cast<float>(offset));
            }
            const glm::quat rotation = rotation_of(transform_of(frame, instance));
            batch.rotations.insert(batch.rotations.end(), {rotation.x, rotation.y, rotation.z, rotation.w});
            batch.scales.insert(batch.scales.end(), 3, plant.scale);
            batch.tints.push_back(plant.tint);
            batch.phases.push_back(plant.phase);
            if (++waiting_ == most_waiting) flush(largest_batch());
        }
    }

    void finish() override {
        for (std::size_t variety = 0; variety < batches_.size(); ++variety) flush(variety);
        file_.commit("EXT_mesh_gpu_instancing");
    }

private:
    std::size_t largest_batch() const {
        const auto smaller = [](const Batch& a, const Batch& b) { return a.size() < b.size(); };
        return static_cast<std::size_t>(std::max_element(batches_.begin(), batches_.end(), smaller) - batches_.begin());
    }

    void flush(std::size_t variety) {
        Batch& batch = batches_[variety];
        if (batch.size() == 0) return;
        const auto& [name, look] = varieties_[variety];
        if (!meshes_[variety])
            meshes_[variety] = look.mesh ? file_.add_mesh(*look.mesh, name) : file_.add_mesh(still_blade(look), name);

        std::string attributes = text(R"("TRANSLATION":)", file_.add_floats(batch.translations, 3));
        attributes += text(R"(,"ROTATION":)", file_.add_floats(batch.rotations, 4));
        attributes += text(R"(,"SCALE":)", file_.add_floats(batch.scales, 3));
        attributes += text(R"(,"_TINT":)", file_.add_floats(batch.tints, 1));
        attributes += text(R"(,"_PHASE":)", file_.add_floats(batch.phases, 1));
        file_.add("nodes", text(R"({"name":)", in_quotes(name), R"(,"mesh":)", *meshes_[variety], R"(,"translation":[)",
                                batch.origin.x, ',', batch.origin.y, ',', batch.origin.z,
                                R"(],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{)", attributes, "}}}}"));
        waiting_ -= batch.size();
        batch = {};
    }

    GlbFile file_;
    std::vector<ExportedVariety> varieties_;
    std::vector<Batch> batches_;
    std::vector<std::optional<std::size_t>> meshes_;  ///< Each is written when its first instance is.
    std::size_t waiting_ = 0;                         ///< Instances in all batches.
};

}  // namespace

std::unique_ptr<ExportFormat> make_glb(const std::filesystem::path& path, std::vector<ExportedVariety> varieties) {
    return std::make_unique<Glb>(path, std::move(varieties));
}

}  // namespace sward::io
