// A host that opens what 0.2 saved: a world with its edits, and each kind of the condition's bytes. Every later version
// must read the same from them.
#include <cmath>
#include <filesystem>
#include <fstream>
#include <string>

#include <sward/condition.hpp>
#include <sward/io/world.hpp>

#include "../compat/host.hpp"

using namespace compat;

namespace {

const std::filesystem::path saves = SAVES;
const sward::VarietyId rye = sward::variety_id("pasture", "rye");

bool is_near(double value, double pinned) { return std::abs(value - pinned) < 0.01; }

void require_pinned(const char* what, std::uint64_t found, std::uint64_t pinned) {
    require(found == pinned, (what + (" is " + std::to_string(found))).c_str());
}

sward::System system_of(const sward::io::World& world) {
    const sward::io::WorldDescription& description = world.description;
    sward::System system = value_of(sward::System::create({.grid = description.grid, .types = description.types}));
    check(system.add_chunk({}, value_of(world.terrain.chunk({}, 32, world.edits))));
    for (std::size_t n = 0; n < description.exclusions.size(); ++n)
        check(system.set_exclusion(sward::ExclusionId{n}, description.exclusions[n]));
    return system;
}

/// Of every root to a millimetre, in any order.
std::uint64_t digest_of(const sward::System& system, const char* type) {
    std::uint64_t sum = 0;
    for (const sward::Plant& plant :
         value_of(system.plants_in(sward::RotatedBox{{32, 32}, {33, 33}}, {.types = {type}}))) {
        std::uint64_t digest = plant.id.slot;
        for (const double metres : {plant.position.x, plant.position.y, plant.position.z})
            digest =
                (digest ^ digest >> 29) * 0x9e3779b97f4a7c15 + static_cast<std::uint64_t>(std::llround(metres * 1000));
        sum += digest;
    }
    return sum;
}

void check_scenery(const sward::io::WorldDescription& farm) {
    REQUIRE(farm.season == sward::Season{sward::Season::autumn});
    REQUIRE(farm.light.look == sward::io::Daylight::morning && farm.light.sun_elevation == 12 && farm.light.mist == 2);
    REQUIRE(farm.ground.map && farm.ground.map->image.pixels->width == 8);
    REQUIRE(farm.ground.base && farm.ground.base->texture && farm.ground.base->texture_size == 1.5);
    REQUIRE(farm.ground.layers.at("yard").colour == sward::Rgb{0.25F, 0.125F, 0.0625F});
    REQUIRE(farm.appearances.at(0).look.blade_texture != nullptr);
    const sward::io::NamedCamera gate{"gate", {2, 1.75, 2}, true, 135, -5, 40};
    REQUIRE(farm.shot.cameras == std::vector{gate});
    REQUIRE(farm.shot.strokes.at(0).tool == sward::io::StrokeTool::cut && farm.shot.strokes[0].time.max == 3);
}

/// What the world's marks make, 100 s after its cut.
void check_marks(const sward::Condition& condition) {
    const auto at = [&](double x, double z) { return value_of(condition.at({x, z}, rye)); };
    REQUIRE(condition.time() == 100);
    REQUIRE(is_near(at(8, 30).cut, 0.5) && is_near(at(8, 30).cut_height, 0.125));
    REQUIRE(at(8, 31.5).cut == 0 && at(16, 30).cut == 0);
    REQUIRE(is_near(at(10, 40).burn, 1) && at(13.5, 40).burn > 0.2 && at(13.5, 40).burn < 0.8 &&
            at(14.5, 40).burn == 0);
    REQUIRE(is_near(at(20, 40).dryness, 0.75));
    REQUIRE(value_of(condition.at({20, 40}, sward::variety_id("maize", "plants"))).dryness == 0);
    REQUIRE(is_near(at(24.5, 22).tint_amount, 1) && is_near(at(24.5, 22).tint.g, 0.19));
    REQUIRE(is_near(at(9, 53).height_scale, 1.5));
}

std::vector<std::byte> bytes_of(const char* name) {
    std::vector<std::byte> bytes(std::filesystem::file_size(saves / name));
    std::ifstream file(saves / name, std::ios::binary);
    REQUIRE(file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size())));
    return bytes;
}

void check_condition_bytes(const sward::io::World& world) {
    sward::System loaded = system_of(world);
    check(loaded.condition().load(bytes_of("whole.condition")));
    check_marks(loaded.condition());
    check(loaded.condition().erase({{0, 24}, {32, 46}}));
    REQUIRE(value_of(loaded.condition().at({8, 30}, rye)).cut == 0);
    check(loaded.condition().load(bytes_of("rectangle.condition")));
    check_marks(loaded.condition());

    sward::System client = system_of(world);
    check(client.condition().apply_changes(bytes_of("tiles.condition")));
    check_marks(client.condition());
    check(client.condition().apply_changes(bytes_of("shapes.condition")));
    const sward::ConditionSample later = value_of(client.condition().at({24, 56}, rye));
    REQUIRE(client.condition().time() == 120 && is_near(later.cut, 1) && is_near(later.cut_height, 0.25));
    REQUIRE(is_near(later.dryness, 0.5) && is_near(value_of(client.condition().at({8, 30}, rye)).cut, 0.4));
}

}  // namespace

int main() {
    const sward::io::World world = value_of(sward::io::open_world(saves / "farm.toml"));
    check_scenery(world.description);
    REQUIRE(world.edits.heights.get(5, 10) == 7.5F && world.edits.holes.get(3, 3) &&
            !world.edits.paint.at("yard").empty());

    sward::System system = system_of(world);
    require_pinned("the pasture's digest", digest_of(system, "pasture"), 13478284090912033814U);
    require_pinned("the maize's digest", digest_of(system, "maize"), 16864235498264007464U);
    require_pinned("the lawn's digest", digest_of(system, "lawn"), 12646832752676559154U);
    check(sward::io::apply_condition(world.description.condition, system.condition()));
    check_marks(system.condition());
    check_condition_bytes(world);
}
