// A host's own renderer that thins, and a view with a cone.
#include <algorithm>

#include "../compat/host.hpp"

namespace {

class ThinningRenderer final : public sward::Renderer {
public:
    sward::Result<sward::Prepared> prepare(const sward::PatchInfo&, sward::Patch&&) override {
        return sward::Prepared{.upload_ms = 0.01};
    }
    void commit(sward::Changes&& changes) noexcept override {
        for (const sward::ShownPatch& patch : changes.shown) thinnest = std::min(thinnest, patch.rank_limit);
    }
    void describe_detail(std::span<const sward::VarietyInfo> varieties, sward::Detail& detail) override {
        for (std::size_t i = 0; i < varieties.size(); ++i) detail.thinning[i] = {.distance = 10, .power = 1.5};
        detail.viewpoints.push_back({.position = {-40, 2, 16}, .detail_scale = 1.5, .cone = {{1, 0, 0}, 60}});
    }

    float thinnest = 1;
};

}  // namespace

int main() {
    using namespace compat;
    const auto renderer = std::make_shared<ThinningRenderer>();
    sward::System system = four_cells({.settings = {.tiers = true}, .renderer = renderer});
    check(system.set_view(
        {.position = {-40, 2, 16}, .distance_scale = 2, .detail_scale = 1, .cone = {.axis = {1, 0, 0}, .angle = 60}}));
    settle(system);
    REQUIRE(renderer->thinnest < 0.5F);
    REQUIRE(system.stats().bookkeeping_bytes > 0 && !system.stats().finding_cells);
    for (const sward::CellStatus& cell : value_of(system.cells())) REQUIRE(cell.rank_limit >= cell.rank_needed);
}
