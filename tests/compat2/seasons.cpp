// A host that turns its world to autumn.
#include <sward/canopy.hpp>
#include <sward/season.hpp>
#include <sward/system.hpp>

#include "../compat/host.hpp"

int main() {
    using namespace compat;
    const sward::Season autumn{sward::Season::autumn};
    check(sward::validate(autumn));
    REQUIRE(!sward::season_fields().empty());
    REQUIRE(sward::in_season({}, autumn).tip_colour.r > sward::Look{}.tip_colour.r);

    sward::System system = value_of(sward::System::create({}));
    check(system.canopy().set_season(autumn));
    REQUIRE(system.canopy().season() == autumn);
}
