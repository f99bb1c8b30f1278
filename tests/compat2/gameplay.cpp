// A server that cuts and asks about its grass, and a client whose own renderer is told.
#include <sward/canopy.hpp>
#include <sward/condition.hpp>
#include <sward/condition_tiles.hpp>

#include "../compat/host.hpp"

namespace {

class TileRenderer final : public sward::Renderer {
public:
    sward::Result<sward::Prepared> prepare(const sward::PatchInfo&, sward::Patch&&) override {
        return sward::Prepared{};
    }
    void commit(sward::Changes&& changes) noexcept override {
        if (!changes.condition) return;
        for (const sward::ChangedTile& changed : changes.condition->tiles)
            words += changed.tile ? changed.tile->layers[0].words.size() : 0;
    }

    std::size_t words = 0;
};

}  // namespace

int main() {
    using namespace compat;
    sward::System server = four_cells({});
    const sward::System& reader = server;
    check(server.set_exclusion(sward::ExclusionId{4}, {sward::Circle{{30, 30}, 1}, {}}));
    REQUIRE(value_of(server.exclusions()).at(0).id == sward::ExclusionId{4});

    check(server.canopy().set_look(blade_look, {.height = 1.2F}));
    REQUIRE(value_of(reader.canopy().height_at({8, 8})) > 0.3);
    REQUIRE(value_of(reader.canopy().raycast({8, 5, 8}, {8, 0, 8}))->distance < 4.7);
    REQUIRE(value_of(reader.canopy().hidden({1, 0.2, 8}, {31, 0.2, 8})) > 0.3);

    sward::Condition& condition = server.condition();
    const sward::VarietyId blades = sward::variety_id("meadow", "blades");
    const sward::Footprint where{.shape = sward::Circle{{8, 8}, 2}, .soft_edge = 0.2, .types = {"meadow"}};
    check(condition.set_limits({.memory_bytes = 1 << 20, .log_bytes = 1 << 16}));
    check(condition.set_regrowth(600));
    check(condition.set_regrowth(blades, 60));
    check(condition.set_time(1));
    REQUIRE(value_of(condition.cut(where, 0.1)).clippings.at(0).variety == blades);
    check(condition.burn(where, 0.6));
    check(condition.set_dryness(where, 1));
    check(condition.set_tint(where, {1, 1, 1}, 0.5));
    check(condition.set_height_scale(where, 1.5));
    check(condition.clear({sward::Circle{{9, 9}, 0.5}}));
    REQUIRE(value_of(reader.condition().at({8, 8}, blades)).cut == 1);

    const sward::Rect chunk{{0, 0}, {32, 32}};
    const std::vector<std::byte> saved = value_of(condition.save(chunk));
    check(condition.erase(chunk));
    REQUIRE(condition.stats().tiles == 0);
    check(condition.load(saved));

    const auto renderer = std::make_shared<TileRenderer>();
    sward::System client = four_cells({.renderer = renderer});
    check(client.condition().apply_changes(value_of(condition.changes_since(client.condition().version()))));
    REQUIRE(value_of(client.condition().save()) == value_of(condition.save()) && client.condition().time() == 1);
    check(client.tick());
    REQUIRE(renderer->words > 0);
}
