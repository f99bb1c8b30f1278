// Settings that are listed, read and written by name.
#include <fstream>
#include <sstream>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/scheduler/host/host.hpp"
#include "sward/named_settings.hpp"

namespace sward::testing {
namespace {

TEST(SettingsByName, EachCanBeSetToItsLimitsAndReadBack) {
    for (const SettingField& field : setting_fields()) {
        const bool is_switch = std::holds_alternative<bool Settings::*>(field.member);
        for (const double limit : {field.range.min, field.range.max}) {
            Settings settings;
            must(set_setting(settings, field.name, is_switch ? (limit == 0 ? "0" : "1") : std::to_string(limit)));
            EXPECT_EQ(std::visit([&](auto member) { return static_cast<double>(settings.*member); }, field.member),
                      limit);
            Settings copy;
            must(set_setting(copy, field.name, must(get_setting(settings, field.name))));
            EXPECT_EQ(copy, settings) << field.name;
        }
        Settings settings;
        EXPECT_REFUSED(set_setting(settings, field.name, "-2"), std::string(field.name));
        EXPECT_EQ(settings, Settings{});
    }
}

TEST(SettingsByName, TakeWhatAPersonWouldTypeAndRefuseTheRest) {
    Settings settings;
    must(set_setting(settings, "gate", " OFF "));
    must(set_setting(settings, "grass.cull_scale", "+1e-1"));
    must(set_setting(settings, "edit_budget_ms", "inf"));
    const Settings expected{.edit_budget_ms = infinity, .gate = false, .cull_scale = 0.1};
    EXPECT_EQ(settings, expected);

    EXPECT_REFUSED(set_setting(settings, "qualty", "1"), "no setting named 'qualty'; there are grass.guard_band");
    EXPECT_REFUSED(get_setting(settings, ""), "no setting named");
    EXPECT_REFUSED(set_setting(settings, "quality", "1.5"), "not a whole number");
    EXPECT_REFUSED(set_setting(settings, "quality", "1e30"), "above the greatest value, 3");
    EXPECT_REFUSED(set_setting(settings, "gate", "maybe"), "not true or false");
    for (const char* text : {"", "0,5", "1 2", "0x1", "+-1", "nan", "1e999"}) {
        EXPECT_REFUSED(set_setting(settings, "cull_scale", text), "not a number") << text;
    }
    EXPECT_EQ(settings, expected);
}

TEST(SettingsByName, TheReferenceHasEachOnesDefaultRangeAndHelp) {
    std::vector<std::string> documented;
    std::ifstream page(SWARD_SETTINGS_PAGE);
    for (std::string line; std::getline(page, line);) {
        if (line.starts_with("| `grass.")) documented.push_back(line);
    }
    std::vector<std::string> rows;
    for (const SettingField& field : setting_fields()) {
        std::ostringstream row;
        row.precision(10);
        row << "| `" << field.name << "` | " << must(get_setting({}, field.name)) << " | ";
        if (std::holds_alternative<bool Settings::*>(field.member)) {
            row << "true, false";
        } else {
            row << field.range.min << " to " << field.range.max;
        }
        rows.push_back(row.str() + " | " + std::string(field.help) + " |");
    }
    EXPECT_EQ(documented, rows);
}

}  // namespace
}  // namespace sward::testing
