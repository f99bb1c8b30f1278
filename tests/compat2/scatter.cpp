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

}  // namespace

int main() {
    const sward::GrassType type = meadow();
    const sward::Placement placement = value_of(sward::make_placement({}, type, type.varieties[0]));
    use_named_draws(placement);
}
