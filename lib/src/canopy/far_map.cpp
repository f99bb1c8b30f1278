#include "sward/far_map.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <optional>

#include "canopy/far_drifts.hpp"
#include "canopy/stands.hpp"
#include "ground/posts.hpp"
#include "scheduler/planner.hpp"
#include "scheduler/terrain.hpp"
#include "support/checks.hpp"
#include "sward/canopy.hpp"

namespace sward {
namespace {

using detail::for_each_cell;
using detail::Growth;
using detail::Stands;
using detail::VarietyModel;

/// What shows of some plants. Tall ones hide short ones, so each counts by its leaf area times its height.
struct FarMixture {
    Rgb colour;  // these three are multiplied by the weight
    float height = 0;
    float ground_blend = 0;
    float weight = 0;
    FarBloom bloom;  // so is this, in a mixture of samples

    void add(Rgb its_colour, float its_height, float its_blend, float its_weight) {
        colour = {colour.r + its_colour.r * its_weight, colour.g + its_colour.g * its_weight,
                  colour.b + its_colour.b * its_weight};
        height += its_height * its_weight;
        ground_blend += its_blend * its_weight;
        weight += its_weight;
    }
    void add_bloom(Rgb its_colour, float its_weight) {
        bloom = {{bloom.colour.r + its_colour.r * its_weight, bloom.colour.g + its_colour.g * its_weight,
                  bloom.colour.b + its_colour.b * its_weight},
                 bloom.share + its_weight};
    }
    FarBloom mean_bloom() const {
        return {{bloom.colour.r / weight, bloom.colour.g / weight, bloom.colour.b / weight}, bloom.share / weight};
    }
    Rgb mean_colour() const { return {colour.r / weight, colour.g / weight, colour.b / weight}; }
    float mean_height() const { return height / weight; }
    float mean_blend() const { return ground_blend / weight; }
};

/// Of the varieties that grow at a quality level, or at any. Null if there is none.
const VarietyModel* most_prominent(const Stands& stands, std::optional<int> quality = std::nullopt) {
    const VarietyModel* found = nullptr;
    float greatest = 0;
    std::size_t index = 0;
    for (const GrassType& type : stands.types()) {
        for (const Variety& variety : type.varieties) {
            const VarietyModel& model = stands.models()[index++];
            const float prominence = model.density * model.foliage.area() * model.foliage.mean_height();
            if (prominence <= greatest || (quality && variety.density[*quality] == 0)) continue;
            found = &model;
            greatest = prominence;
        }
    }
    return found;
}

/// Of plants whose uncut colour is `colour`.
Rgb conditioned_colour(const Growth& growth, const Rgb& colour, float ash, float standing_share, std::uint32_t now) {
    namespace glsl = detail::glsl;
    const VarietyModel& model = *growth.model;
    const auto channel = [&](std::uint32_t index, float Rgb::* of) {
        // A cut takes the flowers' heads and the blades' tips.
        const float left = glsl::mix(model.stubble_colour.*of, colour.*of, standing_share);
        return glsl::sward_condition_colour(growth.state, now, growth.rate, index, left, model.look.dry_colour.*of,
                                            1 - standing_share, ash);
    };
    return {channel(0, &Rgb::r), channel(1, &Rgb::g), channel(2, &Rgb::b)};
}

double finest_spacing(const Surface& surface) {
    const Heightfield* const field = surface.as_heightfield();
    if (!field) return 0;
    const detail::Posts& posts = field->posts();
    double finest = std::min(posts.x.spacing, posts.z.spacing);
    for (const detail::Layer& layer : posts.layers) finest = std::min({finest, layer.x.spacing, layer.z.spacing});
    return finest;
}

class FarBaker {
public:
    FarBaker(const Stands& stands, const FarMapDesc& desc)
        : stands_(stands),
          desc_(desc),
          texel_{(desc.rect.max.x - desc.rect.min.x) / desc.size.x, (desc.rect.max.z - desc.rect.min.z) / desc.size.z},
          probe_(stands),
          details_(std::size_t{desc.size.x} * desc.size.z) {
        find_ground();
        find_exclusions();
        find_tiles();
    }

    FarMap bake() {
        const VarietyModel* const usual = most_prominent(stands_);
        FarMap map{std::vector(details_.size(), FarTexel{usual ? usual->colour : Rgb{}}),
                   std::vector<float>(details_.size())};
        map.blooms.resize(details_.size());
        map.ground_blends.assign(details_.size(), usual ? usual->look.ground_blend : 0.0F);
        const std::uint8_t fine = samples_for(1.0 / condition_texels_per_metre);
        std::size_t index = 0;
        for_each_cell(all_texels(), [&](Cell texel) {
            const Detail detail = details_[index];
            const std::uint32_t wanted =
                detail.has_exclusion || detail.has_varied_tile ? std::max(detail.samples, fine) : detail.samples;
            const Sampling sampling{std::min(wanted, desc_.max_samples),
                                    wanted > desc_.max_samples && desc_.max_samples > 1};
            const FarMixture mixture = filtered(rect_of(texel).min, sampling, detail);
            if (mixture.weight > 0) {
                map.texels[index] = {mixture.mean_colour(),
                                     mixture.weight / static_cast<float>(sampling.side * sampling.side)};
                map.heights[index] = mixture.mean_height();
                map.blooms[index] = mixture.mean_bloom();
                map.ground_blends[index] = mixture.mean_blend();
            }
            ++index;
        });
        return map;
    }

private:
    /// What a texel has in it.
    struct Detail {
        std::uint8_t samples = 1;  // along a side, that its ground needs
        bool has_exclusion = false;
        bool has_tile = false;
        bool has_varied_tile = false;
    };

    struct Sampling {
        std::uint32_t side = 1;
        bool is_jittered = false;  // since there are too few to see all that is there
    };

    CellRange all_texels() const {
        return {{}, {static_cast<std::int32_t>(desc_.size.x), static_cast<std::int32_t>(desc_.size.z)}};
    }

    Rect rect_of(Cell texel) const {
        const Vec2d corner{desc_.rect.min.x + texel.x * texel_.x, desc_.rect.min.z + texel.z * texel_.z};
        return {corner, {corner.x + texel_.x, corner.z + texel_.z}};
    }

    CellRange texels_under(const Rect& rect) const {
        const Rect part = detail::common(rect, desc_.rect);
        if (!(part.min.x < part.max.x && part.min.z < part.max.z)) return {};
        const auto whole = [](double texels) { return static_cast<std::int32_t>(texels); };
        const Vec2d origin = desc_.rect.min;
        return detail::common(all_texels(),
                              {{whole((part.min.x - origin.x) / texel_.x), whole((part.min.z - origin.z) / texel_.z)},
                               {whole(std::ceil((part.max.x - origin.x) / texel_.x)),
                                whole(std::ceil((part.max.z - origin.z) / texel_.z))}});
    }

    Detail& detail_of(Cell texel) { return details_[detail::index_in(all_texels(), texel)]; }

    void find_exclusions() {
        stands_.terrain().exclusion_index().any_touching(desc_.rect, [&](const detail::ExclusionPtr& exclusion) {
            for_each_cell(texels_under(exclusion->area.bounds()), [&](Cell texel) {
                bool& touched = detail_of(texel).has_exclusion;
                touched = touched || exclusion->area.touches(rect_of(texel));
            });
            return false;
        });
    }

    void find_tiles() {
        const detail::ConditionMap& condition = stands_.condition();
        for (const Cell place : condition.places(detail::tiles_under(desc_.rect))) {
            const Rect tile = detail::tile_rect(place);
            const bool is_even = std::ranges::all_of(condition.tile(place)->layers, [](const ConditionLayer& layer) {
                return detail::LayerView(layer.words).count() == 1;
            });
            for_each_cell(texels_under(tile), [&](Cell texel) {
                Detail& detail = detail_of(texel);
                detail.has_tile = true;
                if (!is_even || detail::enclosing(tile, rect_of(texel)) != tile) detail.has_varied_tile = true;
            });
        }
    }

    /// Each texel goes by its own chunks, so that it bakes alike in a map of any extent.
    void find_ground() {
        if (desc_.ground_spacing > 0 || desc_.ground) {
            const std::uint8_t samples =
                samples_for(desc_.ground_spacing > 0 ? desc_.ground_spacing : finest_spacing(*desc_.ground));
            for (Detail& detail : details_) detail.samples = samples;
            return;
        }
        for (const detail::Chunk* chunk : stands_.terrain().chunks().overlapping(desc_.rect)) {
            const std::uint8_t samples = samples_for(finest_spacing(*chunk->newest().surface));
            for_each_cell(texels_under(chunk->rect),
                          [&](Cell texel) { detail_of(texel).samples = std::max(detail_of(texel).samples, samples); });
        }
    }

    /// Along a side of a texel; one more than the most if those are too few.
    std::uint8_t samples_for(double spacing) const {
        const double side = std::max(texel_.x, texel_.z) * (1 - 1e-6);
        return static_cast<std::uint8_t>(side > spacing * desc_.max_samples ? desc_.max_samples + 1
                                                                            : std::ceil(side / spacing));
    }

    /// Weighted by each sample's thickness.
    FarMixture filtered(Vec2d corner, Sampling sampling, Detail detail) {
        const auto sixteenths = [](double metres) { return static_cast<std::uint32_t>(std::llround(16 * metres)); };
        // From the texel's place, so that a part of a map bakes as the whole does.
        std::uint32_t draws = sampling.is_jittered ? mix32(mix32(sixteenths(corner.x)) + sixteenths(corner.z)) : 0;
        const double step = 1.0 / sampling.side;
        probe_.set_footprint(step * std::max(texel_.x, texel_.z));
        if (desc_.drifts) drifts_ = {{corner.x + texel_.x / 2, corner.z + texel_.z / 2}, std::max(texel_.x, texel_.z)};
        FarMixture mixture;
        for (std::uint32_t row = 0; row < sampling.side; ++row) {
            for (std::uint32_t column = 0; column < sampling.side; ++column) {
                Vec2d within{0.5, 0.5};
                if (sampling.is_jittered) {
                    // Each has a row and a column of a finer grid to itself, which is nearly exact for stripes.
                    draws = mix32(draws + 1);
                    within = {(row + (draws & 0xffff) * 0x1p-16) * step, (column + (draws >> 16) * 0x1p-16) * step};
                }
                add_sample(
                    mixture,
                    {corner.x + (column + within.x) * step * texel_.x, corner.z + (row + within.z) * step * texel_.z},
                    detail);
            }
        }
        return mixture;
    }

    void add_sample(FarMixture& mixture, Vec2d point, Detail detail) {
        namespace glsl = detail::glsl;
        if (!(desc_.ground ? probe_.move_to(point, *desc_.ground) : probe_.move_to(point))) return;
        const std::uint32_t now = stands_.condition().now();
        FarMixture plants;
        FarMixture blooms;
        float leaf_area = 0;
        const auto add_plants = [&](const Growth& growth) {
            const VarietyModel& model = *growth.model;
            float area = growth.density * model.foliage.area();
            float height = model.foliage.mean_height();
            const float edge = glsl::sward_edge_factor(model.look.edge_height, growth.weight);
            Rgb colour = drifts_.colour_of(model);
            detail::Bloom bloom = drifts_.bloom_of(model);
            if (detail.has_tile && !detail::same_state(growth.state, {})) {
                const float scale = glsl::sward_height_scale(growth.state);
                const float whole = height * edge * scale;
                if (whole < 1e-4F) return;
                const float left = glsl::sward_standing_height(growth.state, now, growth.rate, whole) / whole;
                const float ash = (growth.state.paint & 15) != 0 ? drifts_.ash() : 0;
                colour = conditioned_colour(growth, colour, ash, left, now);
                if (bloom.area > 0) {
                    // Blooms are at the top, and the first to go.
                    bloom = {conditioned_colour(growth, bloom.colour, ash, left, now),
                             bloom.area * scale * scale * glsl::clamp(4 * left - 3, 0, 1)};
                }
                height *= scale * left;
                // Stubble stands among its own litter or ash, which hides the soil too.
                area *= scale * glsl::mix(0.4F, 1, left);
            }
            leaf_area += area;
            if (bloom.area > 0) blooms.add(bloom.colour, height * edge, 0, growth.density * bloom.area * edge * edge);
            plants.add(colour, height * edge, model.look.ground_blend, area * std::max(height, 0.005F));
        };
        probe_.for_each_growth(detail.has_exclusion ? &stands_.terrain().exclusion_index() : nullptr,
                               detail.has_tile ? stands_.condition().tile(detail::texel_at(point).tile) : nullptr,
                               add_plants);
        if (!(plants.weight > 0)) return;
        // Seen at a low angle, as far ground mostly is, leaves hide many times their area.
        const auto thickness = static_cast<float>(detail::share_stopped(7 * leaf_area));
        Rgb colour = plants.mean_colour();
        if (blooms.weight > 0) {
            // Blooms stand over the leaves and hide them, unless they are the shorter. The share is for a slanting
            // view.
            const float rise = std::min(blooms.mean_height() / std::max(plants.mean_height(), 1e-4F), 1.0F);
            const float hidden = static_cast<float>(detail::share_stopped(2 * blooms.weight * rise * rise));
            const float share = hidden / std::max(thickness, std::max(hidden, 1e-6F));
            const Rgb petals = blooms.mean_colour();
            colour = {glsl::mix(colour.r, petals.r, share), glsl::mix(colour.g, petals.g, share),
                      glsl::mix(colour.b, petals.b, share)};
            mixture.add_bloom(petals, share * thickness);
        }
        mixture.add(colour, plants.mean_height(), plants.mean_blend(), thickness);
    }

    const Stands& stands_;
    const FarMapDesc& desc_;
    Vec2d texel_;
    Stands::Probe probe_;
    detail::FarDrifts drifts_;
    std::vector<Detail> details_;
};

Status check_far_map(const FarMapDesc& desc) {
    // Coarse maps of ground near the world's edge reach well beyond it.
    constexpr Range anywhere{-100 * limits::max_coordinate, 100 * limits::max_coordinate};
    constexpr Range texels{1, 1 << 26};
    detail::Checks checks("bake_far_map");
    checks.within("rect", desc.rect.min, anywhere);
    checks.within("rect", desc.rect.max, anywhere);
    checks.within("size", Vec2d{1.0 * desc.size.x, 1.0 * desc.size.z}, texels);
    checks.within("the count of texels", 1.0 * desc.size.x * desc.size.z, texels);
    checks.require(desc.rect.max.x - desc.rect.min.x >= 1e-3 && desc.rect.max.z - desc.rect.min.z >= 1e-3,
                   "rect is empty or inside out");
    checks.within("ground_spacing", desc.ground_spacing, {0, anywhere.max});
    checks.within("max_samples", desc.max_samples, {1, 64});
    return checks.status();
}

/// Adds the ground that is growing back, once the quickest variety has done a 32nd of that.
void add_regrowth(StaleFarMap& stale, const detail::ConditionMap& map) {
    const double now = map.header().seconds;
    double quickest = 0;
    double slowest = std::numeric_limits<double>::infinity();
    for (const VarietyRegrowth& variety : map.header().regrowth->varieties) {
        const double per_second = double{variety.rate} * condition_steps_per_second;
        quickest = std::max(quickest, per_second);
        if (per_second > 0) slowest = std::min(slowest, per_second);
    }
    if (!stale.everything && std::abs(now - stale.version.time) * quickest < 1.0 / 32) return;
    const double earliest = std::min(now, std::exchange(stale.version.time, now)) - 1 / slowest;
    if (stale.everything) return;
    std::map<Cell, Rect> blocks;
    for (const Cell place :
         map.wounded_since(static_cast<std::uint32_t>(std::max(earliest, 0.0) * condition_steps_per_second))) {
        const Rect tile = detail::tile_rect(place);
        Rect& block = blocks.try_emplace({place.x >> 4, place.z >> 4}, tile).first->second;
        block = detail::enclosing(block, tile);
    }
    for (const auto& [place, rect] : blocks) stale.grass.push_back(rect);
}

}  // namespace

Result<FarMap> Canopy::bake_far_map(const FarMapDesc& desc) const {
    return detail::without_exceptions([&]() -> Result<FarMap> {
        if (const Status status = check_far_map(desc); !status) return status.error();
        return FarBaker(stands_, desc).bake();
    });
}

Result<StaleFarMap> Canopy::stale_since(FarMapVersion version) const {
    return detail::without_exceptions([&]() -> Result<StaleFarMap> {
        detail::Checks checks("stale_since");
        checks.within("the version's time", version.time, {0, detail::max_game_seconds});
        if (!checks.status()) return checks.status().error();
        StaleFarMap stale = stands_.changes().since(version);
        add_regrowth(stale, stands_.condition());
        return stale;
    });
}

double Canopy::grass_distance() const noexcept {
    const Settings& settings = stands_.planner().settings();
    const VarietyModel* const model = most_prominent(stands_, settings.quality);
    if (!model) return 0;
    const double end = model->cull[settings.quality].end;
    return end > 0 ? end * settings.cull_scale * settings.host_cull_scale : std::numeric_limits<double>::infinity();
}

}  // namespace sward
