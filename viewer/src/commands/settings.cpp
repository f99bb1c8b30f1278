#include "commands/settings.hpp"

#include <cstdio>

#include "stage/settings.hpp"

namespace sward::viewer {

Status run_settings(const Assignments& assignments) {
    auto settings = with_assignments({}, assignments);
    if (!settings) return settings.error();
    Result<Season> season = assigned_season({}, assignments);
    if (!season) return season.error();
    const NamedSettings all = list_settings(*settings, *season);
    for (const NamedSetting& setting : all) {
        const Result<std::string> value = read_setting(all, setting.name);
        if (!value) return value.error();
        const Result<std::string> allowed = allowed_values(setting);
        if (!allowed) return allowed.error();
        std::printf("%s=%s  (%s)\n    %s\n", setting.name.c_str(), value->c_str(), allowed->c_str(),
                    std::string(setting.help).c_str());
    }
    return {};
}

}  // namespace sward::viewer
