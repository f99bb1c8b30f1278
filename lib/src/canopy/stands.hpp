// What stands on each point of the ground: the model behind the canopy queries and the harvest.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "canopy/condition_map.hpp"
#include "canopy/foliage.hpp"
#include "sward/surface.hpp"

namespace sward::detail {

class Chunk;
class Planner;
class Terrain;

struct VarietyModel {
    std::size_t type = 0;
    TypeKey type_key{};
    float density = 0;
    Range normal_y;  // of the ground that it grows on
    Range altitude;
    Look look;
    bool is_mesh = false;
    Foliage foliage;
};

/// The mean direction that blades lean in. It is shorter than 1 where they differ.
struct Facing {
    float x = 0;
    float z = 0;
};

/// One variety's plants around a point.
struct Stand {
    const VarietyModel* model;
    std::size_t index;  // among the system's varieties
    float density;
    float natural_size;  // against its foliage, after clumps and paint
    float size;          // and after the height scale
    float per_size;
    float leaf_scale;  // from one plant of its foliage to a square metre of these
    TexelState state;
    float rate;
    Facing facing;

    /// Of the leaves above a height, over a square metre of ground, had they not been cut or burnt.
    LeafArea above(float height) const {
        const LeafArea area = model->foliage.above(height * per_size);
        return {area.plan * leaf_scale, area.side * leaf_scale};
    }
    float cover() const { return model->foliage.cover_of(model->foliage.whole()) * leaf_scale; }
    float cover_above(float height) const { return model->foliage.cover_of(above(height)); }
    bool is_wounded() const { return state.cuts != 0 || (state.paint & 15) != 0; }
    float top() const { return model->foliage.top() * size; }
    float standing(std::uint32_t now, float height) const {
        return is_wounded() ? glsl::sward_standing_height(state, now, rate, height) : height;
    }
};

/// The looks, and a model of each variety, over a system's ground and condition.
class Stands {
public:
    Stands(const Planner& planner, const Terrain& terrain, const ConditionMap& condition);

    std::span<const GrassType> types() const;
    const ConditionMap& condition() const { return condition_; }
    /// No leaf is higher above the ground.
    float ceiling() const { return condition_.stats().tiles > 0 ? 2 * tallest_ : tallest_; }

    void set_look(LookHandle handle, const Look& look);
    // A change of types has two steps, so that the system can take it whole or not at all.
    std::vector<VarietyModel> models_for(std::span<const GrassType> types) const;
    void set_types(std::vector<VarietyModel> models) noexcept;

    /// One query's way over the ground. It remembers the chunk that it is on.
    class Probe {
    public:
        explicit Probe(const Stands& stands) : stands_(stands) {}

        /// Nothing for a hole, or where no chunk is resident.
        std::optional<GroundPoint> move_to(Vec2d point);
        /// Only after a move that found ground. They last until the next call.
        std::span<const Stand> stands();

    private:
        float weight_of(const GrassType& type);
        bool is_excluded(const GrassType& type) const;

        const Stands& stands_;
        std::vector<Chunk*> chunks_;
        const Chunk* chunk_ = nullptr;
        Vec2d point_;
        GroundPoint ground_;
        std::array<std::pair<LayerId, float>, 16> weights_;  // those that have been read at this point
        std::size_t weights_read_ = 0;
        std::vector<Stand> found_;
    };

private:
    const Planner& planner_;
    const Terrain& terrain_;
    const ConditionMap& condition_;
    std::unordered_map<LookHandle, PlantForm> forms_;
    std::vector<VarietyModel> models_;
    float tallest_ = 0;
};

}  // namespace sward::detail
