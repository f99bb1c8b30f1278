// A host that takes a world file's cuts and regrowth.
#include <sward/condition.hpp>
#include <sward/io/condition.hpp>
#include <sward/io/world.hpp>

#include "../compat/host.hpp"

int main() {
    using namespace compat;
    const sward::io::WorldDescription world = value_of(sward::io::parse_world(R"(
        types = [{ name = "meadow", varieties = [{ name = "blades", regrowth = 100 }] }]
        cuts = [{ shape = "circle", centre = [8, 8], radius = 2, height = 0.1 }]
    )",
                                                                              {}));
    sward::System system = four_cells({});
    sward::Condition& condition = system.condition();
    check(sward::io::apply_condition(world.condition, condition));
    check(sward::io::apply_mark({.kind = sward::io::MarkKind::burn, .shape = sward::Circle{{8, 8}, 1}}, condition));
    REQUIRE(value_of(sward::io::world_file_bytes(world)) > 50);
    REQUIRE(sward::io::grows_back(world.condition));
    REQUIRE(value_of(sward::io::ground_under(world.condition.marks[0])).max.x >= 10);
    check(condition.set_time(50));
    const sward::ConditionSample sample = value_of(condition.at({8, 8}, sward::variety_id("meadow", "blades")));
    REQUIRE(sample.cut > 0.49 && sample.cut < 0.51 && sample.burn > 0);
}
