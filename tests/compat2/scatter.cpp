#include <sward/patch.hpp>

#include "../compat/host.hpp"

using namespace compat;

namespace {

void use_named_draws(const sward::Placement& placement) {
    const sward::CellKey key = sward::cell_key(placement.grid.seed, placement.variety, {});
    const std::uint32_t first = sward::hash(key, 0);
    const std::uint32_t second = sward::jitter_hash(key, first);
    const sward::Candidate candidate = sward::candidate_at(placement, {}, 0);
    REQUIRE(candidate.density_draw == sward::density_draw(first));
    REQUIRE(candidate.traits == sward::traits_seed(second));
    const std::uint32_t side = placement.slots_per_side;
    REQUIRE(candidate.position == (sward::x_jitter_draw(second) / side | sward::z_jitter_draw(second) / side << 16));
}

void use_a_rank_limit(const sward::Placement& placement) {
    const auto ground = level_surface({0, 0}, {16, 16});
    const sward::Patch patch = sward::build_patch(placement, *ground, {}, {{.rank_limit = 0.125F}});
    REQUIRE(patch.rank_limit == 0.125F && patch.leaf_shift == 1 && patch.clusters.size() == 1);
    for (const sward::Instance& instance : patch.instances) REQUIRE(sward::decode(patch.frame, instance).rank < 0.125F);

    const sward::GroundTile tile = *sward::cut_tile(placement, *ground, {}, {.rank_limit = 0.125F});
    REQUIRE(tile.capacity == patch.instances.size() && tile.leaf_shift == 1 && tile.leaves() == 1);
}

void use_a_falloff() {
    const sward::Polyline path{{{0, 0}, {8, 8}, {16, 0}}, 1, true};
    const sward::Area area = value_of(sward::Area::of({.shape = path, .falloff = 2}));
    REQUIRE(area.points().size() > path.points.size() && area.points().back() == path.points.back());
    REQUIRE(area.falloff() == 2 && area.contains({8, 8}) && !area.contains({8, 10}) && area.bounds().contains({8, 10}));
}

}  // namespace

int main() {
    const sward::GrassType type = meadow();
    const sward::Placement placement = value_of(sward::make_placement({}, type, type.varieties[0]));
    use_named_draws(placement);
    use_a_rank_limit(placement);
    use_a_falloff();
}
