#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "export/format.hpp"
#include "export/glb_model.hpp"

namespace sward::io {
namespace {

glm::quat rotation_of(const Transform& transform) {
    glm::mat3 axes(1);
    for (int column = 0; column < 3; ++column) {
        const glm::vec3 axis(transform.rows[0][column], transform.rows[1][column], transform.rows[2][column]);
        if (glm::length(axis) > 0) axes[column] = glm::normalize(axis);
    }
    return glm::normalize(glm::quat_cast(axes));
}

/// Leans a mesh and sinks it, as the renderer does.
PlacedPlant settled(PlacedPlant plant, const Look& look) {
    if (!look.mesh) return plant;
    const float direction = glm::radians(plant.look.tilt_direction);
    if (plant.look.tilt > 0) {
        plant.rotation *=
            glm::angleAxis(glm::radians(plant.look.tilt), glm::vec3(std::sin(direction), 0, -std::cos(direction)));
    }
    plant.offset -= plant.rotation * glm::vec3(0, look.sink * plant.look.size, 0);
    return plant;
}

/// The plants of one node. They are floats relative to the node, which is near them.
struct Batch {
    GlbModel model;
    Vec3d origin;
    std::vector<PlacedPlant> plants;
};

class Glb final : public ExportFormat {
public:
    Glb(const std::filesystem::path& path, std::vector<ExportedVariety> varieties, GlbForm form)
        : file_(path), varieties_(std::move(varieties)), form_(form) {
        for (const ExportedVariety& variety : varieties_) {
            first_batches_.push_back(batches_.size());
            for (GlbModel& model : GlbModel::of(variety)) batches_.push_back({std::move(model)});
        }
    }

    void add(std::size_t variety, const PatchFrame& frame, std::span<const Instance> instances) override {
        // Floats keep 0.1 mm this far out.
        constexpr double reach = 900;
        constexpr std::size_t most_waiting = std::size_t{1} << 19;
        const std::size_t first = first_batches_[variety];
        const Look& look = varieties_[variety].look;
        const std::uint32_t variants = look.mesh ? variant_count(*look.mesh) : 1;
        for (const Instance& instance : instances) {
            const PlantLook own = look_of(look, frame, instance);
            Batch& batch = batches_[first + variant_of(instance, variants) + (own.wash > 0.5F ? variants : 0)];
            const Plant plant = decode(frame, instance);
            const Vec3d& at = plant.position;
            const auto offset = [&] {
                return glm::dvec3(at.x - batch.origin.x, at.y - batch.origin.y, at.z - batch.origin.z);
            };
            if (glm::any(glm::greaterThan(glm::abs(offset()), glm::dvec3(reach)))) flush(batch);
            if (batch.plants.empty()) batch.origin = {std::round(at.x), std::round(at.y), std::round(at.z)};
            batch.plants.push_back(
                settled({offset(), rotation_of(transform_of(frame, instance)), own, plant.tint, plant.phase}, look));
            waiting_ += weight_of(batch);
            if (waiting_ < most_waiting) continue;
            flush(*std::ranges::max_element(batches_, {},
                                            [&](const Batch& one) { return one.plants.size() * weight_of(one); }));
        }
    }

    void finish() override {
        for (Batch& batch : batches_) flush(batch);
        if (has_instances_) file_.require_extension(instancing);
        file_.commit();
    }

private:
    static constexpr const char* instancing = "EXT_mesh_gpu_instancing";

    /// Of one plant: what is written for it is an instance, or all its vertices.
    std::size_t weight_of(const Batch& batch) const { return form_ == GlbForm::baked ? batch.model.vertices() : 1; }

    Json attributes_of(const Batch& batch) {
        Json attributes;
        const auto column = [&](const char* name, auto value_of_plant) {
            std::vector<float> values;
            for (const PlacedPlant& plant : batch.plants) {
                for (const float value : value_of_plant(plant)) values.push_back(value);
            }
            attributes[name] = file_.add_floats(values, values.size() / batch.plants.size());
        };
        column("TRANSLATION", [](const PlacedPlant& p) { return std::array{p.offset.x, p.offset.y, p.offset.z}; });
        column("ROTATION",
               [](const PlacedPlant& p) { return std::array{p.rotation.x, p.rotation.y, p.rotation.z, p.rotation.w}; });
        column("SCALE", [](const PlacedPlant& p) { return std::array{p.scale().x, p.scale().y, p.scale().z}; });
        column("_COLOR_0", [&](const PlacedPlant& p) {
            const Rgb tint = batch.model.tint_of(p.look);
            return std::array{tint.r, tint.g, tint.b};
        });
        column("_TINT", [](const PlacedPlant& p) { return std::array{p.tint}; });
        column("_PHASE", [](const PlacedPlant& p) { return std::array{p.phase}; });
        return attributes;
    }

    void flush(Batch& batch) {
        if (batch.plants.empty()) return;
        Json node{{"name", batch.model.name()}, {"translation", {batch.origin.x, batch.origin.y, batch.origin.z}}};
        node["extras"]["plants"] = batch.plants.size();
        if (form_ == GlbForm::baked) {
            node["mesh"] = batch.model.baked_mesh(file_, batch.plants);
        } else {
            node["mesh"] = batch.model.shared_mesh(file_);
            node["extensions"][instancing]["attributes"] = attributes_of(batch);
            has_instances_ = true;
        }
        file_.add("nodes", std::move(node));
        waiting_ -= batch.plants.size() * weight_of(batch);
        batch.plants = std::vector<PlacedPlant>();
    }

    GlbFile file_;
    std::vector<ExportedVariety> varieties_;
    GlbForm form_;
    std::vector<Batch> batches_;              ///< One for each model of each variety.
    std::vector<std::size_t> first_batches_;  ///< By variety.
    std::size_t waiting_ = 0;                 ///< The weight of all batches.
    bool has_instances_ = false;
};

}  // namespace

std::unique_ptr<ExportFormat> make_glb(const std::filesystem::path& path, std::vector<ExportedVariety> varieties,
                                       GlbForm form) {
    return std::make_unique<Glb>(path, std::move(varieties), form);
}

}  // namespace sward::io
