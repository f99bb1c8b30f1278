#include "commands/settings.hpp"

#include <cstdio>

#include "stage/settings.hpp"
#include "world/text.hpp"

namespace sward::viewer {
namespace {

std::string allowed_values(const NamedSetting& setting) {
    if (std::holds_alternative<bool*>(setting.value)) return "true or false";
    if (!std::holds_alternative<Daylight*>(setting.value)) {
        return formatted("%.7g to %.7g", setting.range.min, setting.range.max);
    }
    std::string names;
    for (const char* name : daylight_names()) names += (names.empty() ? "" : ", ") + std::string(name);
    return names;
}

}  // namespace

Status run_settings(const Assignments& assignments) {
    auto settings = with_assignments({}, assignments);
    if (!settings) return settings.error();
    for (const NamedSetting& setting : list_settings(*settings)) {
        std::printf("%s=%s  (%s)\n    %s\n", setting.name.c_str(), value_text(setting).c_str(),
                    allowed_values(setting).c_str(), setting.help.c_str());
    }
    return {};
}

}  // namespace sward::viewer
