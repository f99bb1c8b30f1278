#include "canopy/stands.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "ground/lattice.hpp"
#include "ground/type_weight.hpp"
#include "scatter/falloff.hpp"
#include "scheduler/planner.hpp"
#include "scheduler/terrain.hpp"
#include "support/rectangles.hpp"
#include "support/trigonometry.hpp"

namespace sward::detail {
namespace {

VarietyModel model_of(const Grid& grid, std::size_t type_index, const GrassType& type, const Variety& variety,
                      const PlantForm& form) {
    constexpr double leeway = 1e-6;  // so that a slope at its limit passes
    const auto scale = static_cast<float>(variety.scale.min + variety.scale.max) / 2;
    VarietyModel model{.type = type_index,
                       .type_key = type_key(type.name),
                       .density = static_cast<float>(std::ranges::max(variety.density.levels)),
                       .normal_y = {sin_cos(variety.slope.max).cos - leeway, sin_cos(variety.slope.min).cos + leeway},
                       .altitude = variety.altitude,
                       .look = form.look,
                       .is_mesh = !form.slices.empty(),
                       .foliage = Foliage(form, variety.scale),
                       .colour = form.colour,
                       .stubble_colour = form.stubble_colour,
                       .drying = form.drying,
                       .bloom = {form.bloom.colour, form.bloom.area * scale * scale},
                       .cull = variety.cull};
    if (type.rows.spacing == 0) return model;
    if (const Result<Placement> placement = make_placement(grid, type, variety)) model.rows = RowProfile(*placement);
    // Blades reach out to both sides. A mesh's width isn't known, and crops are mostly about this slender.
    model.spread = std::max(2 * model.foliage.overhang(), 0.4F * model.foliage.top());
    return model;
}

/// The sine of so many turns, to within 0.06.
float rough_sine(float turns) {
    const float x = turns - (turns >= 1 ? 1.5F : 0.5F);
    return -8 * x * (1 - 2 * std::abs(x));
}

/// The clumps around a point, for one size of clump.
class Clumps {
public:
    void find(Vec2d point, float size) {
        if (size == size_) return;
        size_ = size;
        const glsl::SwardClumpPoint place = lattice_point(point, size);
        drift_ = glsl::sward_drift_at(place, 0).height;
        for (int z = 0; z < 3; ++z) {
            for (int x = 0; x < 3; ++x) {
                const glsl::SwardClump clump = glsl::sward_clump_beside(place, x - 1, z - 1);
                x_[3 * z + x] = clump.outward_x;
                z_[3 * z + x] = clump.outward_z;
                hashes_[3 * z + x] = clump.hash;
            }
        }
        // Positive floats order as their bits do, so each can carry its index and no branch is needed.
        std::uint32_t first = 0xffffffff;
        std::uint32_t second = first;
        for (std::uint32_t i = 0; i < 9; ++i) {
            const std::uint32_t key = (std::bit_cast<std::uint32_t>(x_[i] * x_[i] + z_[i] * z_[i]) & ~15U) | i;
            second = std::min(second, std::max(first, key));
            first = std::min(first, key);
        }
        nearest_ = {near_clump(first & 15), near_clump(second & 15)};
    }

    /// The size of the plants whose leaves are over the point. Blades lean away from their roots, so each clump's
    /// leaves lie some way along its direction, and may overlap its neighbour's or part from them. The constants are
    /// fitted to depth renders.
    float size_for(const VarietyModel& model, Facing& facing) const {
        const Look& look = model.look;
        if (model.is_mesh) return glsl::sward_clump_factor(look.clump_height, nearest_[0].height, drift_);
        const float spread = 1 - look.clump_lean;
        const float overhang = model.foliage.overhang() / size_;
        float layers = 0;
        float weights = 0;
        float sum = 0;
        for (const NearClump& clump : nearest_) {
            const float factor = glsl::sward_clump_factor(look.clump_height, clump.height, drift_);
            float x = clump.direction_x * look.clump_lean * 0.9F + x_[clump.index] * look.tufting * 3;
            float z = clump.direction_z * look.clump_lean * 0.9F + z_[clump.index] * look.tufting * 3;
            const float to_unit = 1 / std::sqrt(x * x + z * z + spread * spread + 1e-6F);
            const Facing leaning{x * to_unit, z * to_unit};
            const float back = std::min(overhang * factor, 0.4F) * to_unit;
            x *= back;
            z *= back;
            const auto squared = [&](std::size_t i) { return (x_[i] - x) * (x_[i] - x) + (z_[i] - z) * (z_[i] - z); };
            const float own = squared(clump.index);
            // In rows of four, which vectorise.
            const std::array<float, lanes>& apart = all_but[clump.index];
            std::array<float, 4> least;
            for (std::size_t i = 0; i < 4; ++i) {
                least[i] = glsl::min(glsl::min(squared(i) + apart[i], squared(i + 4) + apart[i + 4]),
                                     squared(i + 8) + apart[i + 8]);
            }
            const float other = glsl::min(glsl::min(least[0], least[1]), glsl::min(least[2], least[3]));

            const float presence = glsl::smoothstep(-0.33F, 0.33F, other - own) + 1e-4F;
            // At the rim they are shorter, and lean further too.
            const float size = factor * glsl::sward_rim_factor(1.3F * look.tufting, std::sqrt(own));
            layers += presence;
            facing = {facing.x + leaning.x * presence, facing.z + leaning.z * presence};
            weights += presence * size * size;
            sum += presence * size * size * size;
        }
        facing = {facing.x / layers, facing.z / layers};
        return sum / std::max(weights, 1e-12F) * (0.85F + 0.15F * layers);
    }

private:
    static constexpr std::size_t lanes = 12;  // nine, and room to vectorise
    /// Added to squared distances, it puts one clump and the spare lanes out of the running.
    static constexpr auto all_but = [] {
        std::array<std::array<float, lanes>, 9> table{};
        for (std::size_t clump = 0; clump < 9; ++clump) {
            for (std::size_t i = 0; i < lanes; ++i) table[clump][i] = i == clump || i >= 9 ? 99 : 0;
        }
        return table;
    }();

    struct NearClump {
        std::size_t index = 0;
        float height = 0;
        float direction_x = 0;
        float direction_z = 0;
    };

    NearClump near_clump(std::size_t index) const {
        const std::uint32_t draws = glsl::sward_clump_draws(hashes_[index]);
        const float turns = static_cast<float>(draws >> 8 & 255) * (1.0F / 255);
        return {index, static_cast<float>(draws & 255) * (1.0F / 255), rough_sine(turns + 0.25F), rough_sine(turns)};
    }

    float size_ = 0;
    float drift_ = 0;
    std::array<float, lanes> x_{};
    std::array<float, lanes> z_{};
    std::array<std::uint32_t, 9> hashes_{};
    std::array<NearClump, 2> nearest_;
};

}  // namespace

Stands::Stands(const Planner& planner, const Terrain& terrain, const ConditionMap& condition, ChangeLog& changes)
    : planner_(planner), terrain_(terrain), condition_(condition), changes_(changes) {
    set_types(models_for(types()));
}

std::span<const GrassType> Stands::types() const { return planner_.types(); }

void Stands::set_look(LookHandle handle, const Look& look) {
    PlantForm form = PlantForm::of(look);
    std::vector<VarietyModel> models = models_;
    std::size_t index = 0;
    for (const GrassType& type : types()) {
        for (const Variety& variety : type.varieties) {
            VarietyModel& model = models[index++];
            if (variety.look == handle) model = model_of(terrain_.grid(), model.type, type, variety, form.in(season_));
        }
    }
    forms_.insert_or_assign(handle, std::move(form));
    set_types(std::move(models));
}

void Stands::set_season(const Season& season) {
    if (season == season_) return;
    set_types(models_for(types(), season));
    season_ = season;
}

std::vector<VarietyModel> Stands::models_for(std::span<const GrassType> types) const {
    return models_for(types, season_);
}

std::vector<VarietyModel> Stands::models_for(std::span<const GrassType> types, const Season& season) const {
    const PlantForm plain = PlantForm::of({});
    std::vector<VarietyModel> models;
    for (std::size_t type = 0; type < types.size(); ++type) {
        for (const Variety& variety : types[type].varieties) {
            const auto form = forms_.find(variety.look);
            models.push_back(model_of(terrain_.grid(), type, types[type], variety,
                                      (form == forms_.end() ? plain : form->second).in(season)));
        }
    }
    return models;
}

void Stands::set_types(std::vector<VarietyModel> models) noexcept {
    models_ = std::move(models);
    changes_.note_everything();
    tallest_ = 0;
    // The last factor is for two clumps that lean over each other.
    for (const VarietyModel& model : models_) {
        tallest_ = std::max(tallest_, model.foliage.top() * glsl::sward_clump_factor(model.look.clump_height, 1, 1) *
                                          (model.is_mesh ? 1 : 1.15F));
    }
}

std::optional<GroundPoint> Stands::Probe::move_to(Vec2d point) {
    if (!chunk_ || !chunk_->rect.contains(point)) chunk_ = stands_.terrain_.chunks().holding(point);
    if (!chunk_) {
        // Rounding can leave a gap between neighbours.
        for (const Chunk* chunk : stands_.terrain_.chunks().overlapping(grown({point, point}, edge_tolerance))) {
            if (!chunk_ && covers(chunk->rect, point)) chunk_ = chunk;
        }
    }
    return chunk_ ? move_to(point, *chunk_->newest().surface) : std::nullopt;
}

std::optional<GroundPoint> Stands::Probe::move_to(Vec2d point, const Surface& surface) {
    point_ = point;
    if (std::exchange(surface_, &surface) != &surface) {
        const Heightfield* const field = surface.as_heightfield();
        posts_ = field == &surface ? &field->posts() : nullptr;
    }
    located_ = nullptr;
    weights_read_ = 0;
    const std::optional<GroundPoint> ground = surface.ground_at(point);
    if (!ground || !(std::abs(ground->height) <= limits::max_height && ground->normal.y >= 0)) return std::nullopt;
    return ground_ = *ground;
}

float Stands::Probe::share_at(Range window, float weight) {
    if (weight <= 0 || weight < window.min) return 0;
    if (weight >= window.max) return 1;
    const double t = (weight - window.min) / (window.max - window.min);
    return static_cast<float>(t * t * (3 - 2 * t));
}

float Stands::Probe::read_layer(const LayerBand& band) {
    if (!posts_) return layer_weight(*surface_, band, point_);
    const auto layer = std::ranges::find(posts_->layers, band.layer, &Layer::id);
    if (layer == posts_->layers.end()) return static_cast<float>(weight_in(band.band, 0)) / 255;
    if (!located_ || located_->x != layer->x || located_->z != layer->z) {
        located_ = &*layer;
        position_ = {layer->x.locate(point_.x), layer->z.locate(point_.z)};
    }
    return layer->weight_at(position_[0], position_[1], band.band);
}

float Stands::Probe::weight_of(const GrassType& type) {
    return combined_weight(type, [this](const LayerBand& layer) {
        for (std::size_t i = 0; i < weights_read_ && !layer.band; ++i) {
            if (layers_read_[i] == layer.layer) return weights_[i];
        }
        const float weight = read_layer(layer);
        if (weights_read_ < weights_.size() && !layer.band) {
            layers_read_[weights_read_] = layer.layer;
            weights_[weights_read_++] = weight;
        }
        return weight;
    });
}

float Stands::Probe::weight_cap(const ExclusionIndex& exclusions, const GrassType& type) const {
    double cap = 1;
    exclusions.any_touching(grown({point_, point_}, edge_tolerance), [&](const ExclusionPtr& one) {
        if (!one->applies_to(type.name)) return false;
        cap = one->area.contains(point_) ? 0 : std::min(cap, FalloffCurve(type.weight).at(one->area, point_));
        return cap == 0;
    });
    return static_cast<float>(cap);
}

std::span<const Stand> Stands::Probe::stands() {
    std::size_t count = 0;
    Clumps clumps;
    const auto add = [&](const Growth& growth) {
        const VarietyModel& model = *growth.model;
        float natural = glsl::sward_edge_factor(model.look.edge_height, growth.weight);
        Facing facing{};
        if (!model.is_mesh || model.look.clump_height > 0) {
            clumps.find(point_, model.look.clump_size);
            natural *= clumps.size_for(model, facing);
        }
        const float size = natural * glsl::sward_height_scale(growth.state);
        if (size < 1e-4F) return;
        // A blade is no wider for being taller.
        const float leaf_scale = growth.density * size * (model.is_mesh ? size : 1);
        if (count == usual_stands) all_found_.assign(found_.begin(), found_.end());
        (count < usual_stands ? found_[count] : all_found_.emplace_back()) = {
            &model,   growth.index, growth.density, natural,     size,
            1 / size, leaf_scale,   growth.state,   growth.rate, facing};
        ++count;
    };
    const ExclusionIndex& exclusions = chunk_->newest().exclusions;
    for_each_growth(exclusions.empty() ? nullptr : &exclusions, stands_.condition_.tile(texel_at(point_).tile), add);
    return {count > usual_stands ? all_found_.data() : found_.data(), count};
}

}  // namespace sward::detail
