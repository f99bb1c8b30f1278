#include "tools/units.hpp"

#include <string>
#include <utility>

#include "world/text.hpp"

namespace sward::viewer {

const char* unit_of(std::string_view name, std::string_view help) {
    if (name.ends_with("_ms")) return "ms";
    if (name.ends_with("_mb")) return "MiB";
    if (name.ends_with("_ticks")) return "ticks";
    // The first that is found counts.
    constexpr std::pair<const char*, const char*> phrases[] = {{"multiplies", "×"},
                                                               {"this times", "×"},
                                                               {"many times", "×"},
                                                               {"for each pixel shown", "×"},
                                                               {"turns for each pixel", "°/px"},
                                                               {"metres a second", "m/s"},
                                                               {"square metre", "/m²"},
                                                               {"metres", "m"},
                                                               {"degrees", "°"},
                                                               {"seconds", "s"},
                                                               {"stops brighter", "EV"},
                                                               {"many pixels", "px"},
                                                               {"texels along", "px"}};
    if (name == "grid_density") return "/m²";
    const std::string words = lower_case(std::string(help));
    for (const auto& [phrase, unit] : phrases) {
        if (words.find(phrase) != std::string::npos) return unit;
    }
    return "";
}

}  // namespace sward::viewer
