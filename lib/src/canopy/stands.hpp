// What stands on each point of the ground: the model behind the canopy queries and the harvest.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "canopy/condition_map.hpp"
#include "canopy/foliage.hpp"
#include "ground/posts.hpp"
#include "scatter/sowing.hpp"
#include "sward/surface.hpp"

namespace sward::detail {

class Chunk;
class ExclusionIndex;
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
    Rgb colour;
    Rgb stubble_colour;
    Rgb drying;
    Bloom bloom;  // at its mean scale
    PerQuality<Cull> cull;
    RowProfile rows;
    float spread = 0;  // metres: how wide a strip the leaves of a line of plants cover
};

/// What placement and the condition make of one variety at a point.
struct Growth {
    const VarietyModel* model;
    std::size_t index;  // among the system's varieties
    float weight;
    float density;
    TexelState state;
    float rate;
};

/// The mean direction that blades lean in. It is shorter than 1 where they differ.
struct Facing {
    float x;
    float z;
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
    float cover() const { return model->foliage.cover_above(0) * leaf_scale; }
    float cover_above(float height) const { return model->foliage.cover_above(height * per_size) * leaf_scale; }
    bool is_wounded() const { return state.cuts != 0 || (state.paint & 15) != 0; }
    float top() const { return model->foliage.top() * size; }
    float standing(std::uint32_t now, float height) const {
        return is_wounded() ? glsl::sward_standing_height(state, now, rate, height) : height;
    }
};

/// The looks, and a model of each variety, over a system's ground and condition.
class Stands {
public:
    Stands(const Planner& planner, const Terrain& terrain, const ConditionMap& condition, ChangeLog& changes);

    std::span<const GrassType> types() const;
    const ConditionMap& condition() const { return condition_; }
    const Planner& planner() const { return planner_; }
    const Terrain& terrain() const { return terrain_; }
    const ChangeLog& changes() const { return changes_; }
    std::span<const VarietyModel> models() const { return models_; }
    /// No leaf is higher above the ground.
    float ceiling() const { return condition_.stats().tiles > 0 ? 2 * tallest_ : tallest_; }

    void set_look(LookHandle handle, const Look& look);
    void set_season(const Season& season);
    Season season() const { return season_; }
    // A change of types has two steps, so that the system can take it whole or not at all.
    std::vector<VarietyModel> models_for(std::span<const GrassType> types) const;
    void set_types(std::vector<VarietyModel> models) noexcept;

    /// One query's way over the ground. It remembers the chunk that it is on.
    class Probe {
    public:
        explicit Probe(const Stands& stands) : stands_(stands) {}

        /// From now on a point stands for a square of this side, and rows that are closer than that are not told apart.
        void set_footprint(double metres) { footprint_ = metres; }

        /// Nothing for a hole, or where no chunk is resident.
        std::optional<GroundPoint> move_to(Vec2d point);
        /// On a surface that needn't be resident.
        std::optional<GroundPoint> move_to(Vec2d point, const Surface& surface);

        // The rest are only for after a move that found ground.

        /// On resident ground. They last until the next call.
        std::span<const Stand> stands();

        /// Visits what grows here. `tile` is the condition's at this point. Either may be null, for none.
        template <class Visit>
        void for_each_growth(const ExclusionIndex* exclusions, const ConditionTile* tile, Visit visit) {
            const std::uint32_t texel = tile ? texel_at(point_).texel : 0;
            const std::vector<VarietyRegrowth>& regrowth = stands_.condition_.header().regrowth->varieties;
            std::size_t end = 0;
            for (const GrassType& type : stands_.types()) {
                const std::size_t first = std::exchange(end, end + type.varieties.size());
                float weight = weight_of(type);
                if (weight > 0 && exclusions) weight = std::min(weight, weight_cap(*exclusions, type));
                const float share = share_at(type.weight, weight);
                if (share == 0 || first == end) continue;
                const TexelState state = tile ? LayerView(tile, regrowth[first].type).at(texel) : TexelState{};
                for (std::size_t index = first; index < end; ++index) {
                    const VarietyModel& model = stands_.models_[index];
                    if (!suits(model)) continue;
                    const auto sown =
                        static_cast<float>(model.rows.at(point_, std::max<double>(model.spread, footprint_)));
                    if (sown > 0)
                        visit(Growth{&model, index, weight, model.density * share * sown, state, regrowth[index].rate});
                }
            }
        }

    private:
        /// The share of its plants that a type grows at a weight.
        static float share_at(Range window, float weight);
        float weight_of(const GrassType& type);
        float read_layer(const LayerBand& band);
        /// 0 inside an exclusion, and 1 beyond every falloff.
        float weight_cap(const ExclusionIndex& exclusions, const GrassType& type) const;
        bool suits(const VarietyModel& model) const {
            return model.density > 0 && ground_.normal.y >= model.normal_y.min &&
                   ground_.normal.y <= model.normal_y.max && ground_.height >= model.altitude.min &&
                   ground_.height <= model.altitude.max;
        }

        static constexpr std::size_t usual_stands = 12;

        const Stands& stands_;
        const Chunk* chunk_ = nullptr;
        const Surface* surface_ = nullptr;
        const Posts* posts_ = nullptr;  // if the surface is a heightfield
        // Layers mostly share a lattice, so where the point lies in the last one that was read is kept.
        const Layer* located_ = nullptr;
        std::array<Lattice::Position, 2> position_;
        Vec2d point_;
        double footprint_ = 0;
        GroundPoint ground_;
        std::array<LayerId, 16> layers_read_;  // at this point
        std::array<float, 16> weights_;
        std::size_t weights_read_ = 0;
        std::array<Stand, usual_stands> found_;
        std::vector<Stand> all_found_;  // only where there are more than those
    };

private:
    std::vector<VarietyModel> models_for(std::span<const GrassType> types, const Season& season) const;

    const Planner& planner_;
    const Terrain& terrain_;
    const ConditionMap& condition_;
    ChangeLog& changes_;
    std::unordered_map<LookHandle, PlantForm> forms_;
    Season season_;
    std::vector<VarietyModel> models_;
    float tallest_ = 0;
};

}  // namespace sward::detail
