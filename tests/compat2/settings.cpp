// A console that binds Sward's settings and the host's own in one list.
#include <sward/gl/render_settings.hpp>
#include <sward/named_settings.hpp>

#include "../compat/host.hpp"

using namespace compat;

int main() {
    enum class Season { summer, winter };
    static constexpr const char* seasons[] = {"summer", "winter"};
    Season season = Season::summer;
    sward::Settings grass;
    sward::gl::RenderSettings render;
    sward::Wind wind;

    sward::NamedSettings console = value_of(sward::named_settings(grass));
    for (const sward::NamedSetting& setting : value_of(sward::gl::named_settings(render))) console.push_back(setting);
    sward::append_settings(console, "wind.", sward::wind_fields(), wind);
    console.push_back({"world.season", sward::Choice(season, seasons), {}, "The time of year"});
    check(sward::write_setting(console, "render.cull", "OFF"));

    check(sward::write_setting(console, "quality", "1"));
    check(sward::write_setting(console, "wind.strength", "2"));
    check(sward::write_setting(console, "world.season", "winter"));
    REQUIRE(!render.cull && grass.quality == 1 && wind.strength == 2 && season == Season::winter);
    REQUIRE(value_of(sward::read_setting(console, "season")) == "winter");
    REQUIRE(value_of(sward::allowed_values(console.back())) == "summer, winter");
    REQUIRE(value_of(sward::nearest_setting(console, "qualty")) == "grass.quality");
    check(sward::check_settings(console));
}
