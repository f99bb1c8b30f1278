#include "sward/settings.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <type_traits>

#include "support/errors.hpp"
#include "sward/detail/finite.hpp"

namespace sward {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

constexpr std::string_view prefix = "grass.";

// clang-format off
constexpr std::array<SettingField, 16> fields{{
    {"grass.guard_band", &Settings::guard_band, {1, 16},
     "A cell becomes wanted within this times its end cull distance."},
    {"grass.discard_band", &Settings::discard_band, {1, 16},
     "A wanted cell is released beyond this times its end cull distance. At least the guard band."},
    {"grass.max_tasks", &Settings::max_tasks, {1, 1024},
     "Streaming tasks that run at once. Refreshes are not counted."},
    {"grass.edit_chunks", &Settings::edit_chunks, {1, 1024},
     "Edited chunks that refresh at once, and so the most that are shown together."},
    {"grass.accept_budget_ms", &Settings::accept_budget_ms, {0, unlimited},
     "Time that a tick may spend showing streamed patches. It always shows one."},
    {"grass.edit_budget_ms", &Settings::edit_budget_ms, {0, unlimited},
     "Time that a tick may spend finishing and showing the refreshes that are due."},
    {"grass.show_delay_ticks", &Settings::show_delay_ticks, {0, 16},
     "The tick after a surface is set on which the host's terrain shows it. 0 and 1 both mean the next."},
    {"grass.during_stroke", &Settings::during_stroke, {0, 1},
     "Whether grass follows edits while a stroke is open."},
    {"grass.gate", &Settings::gate, {0, 1},
     "Whether chunks and varieties that are out of range are passed over. Off is only for comparison."},
    {"grass.density_scale", &Settings::density_scale, {0, 100},
     "Thins the types that allow it. Its product with the host's is clamped to 0..1."},
    {"grass.host_density_scale", &Settings::host_density_scale, {0, 100},
     "The density scale of the host's own scalability settings."},
    {"grass.cull_scale", &Settings::cull_scale, {0, 100},
     "Multiplies every cull distance, together with the host's."},
    {"grass.host_cull_scale", &Settings::host_cull_scale, {0, 100},
     "The cull scale of the host's own scalability settings."},
    {"grass.quality", &Settings::quality, {0, 3},
     "Picks each variety's density and cull distances; 3 is the best."},
    {"grass.memory_budget_mb", &Settings::memory_budget_mb, {0, 1 << 20},
     "The most that shown, queued and replacement patches may take, in MiB. 0 for no limit."},
    {"grass.tiers", &Settings::tiers, {0, 1},
     "Whether far patches hold only the plants that the renderer can draw there. Off is only for comparison."},
}};
// clang-format on

std::string text_of(double value) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

double value_of(const Settings& settings, const SettingField& field) {
    return std::visit([&settings](auto member) { return static_cast<double>(settings.*member); }, field.member);
}

bool is_switch(const SettingField& field) { return std::holds_alternative<bool Settings::*>(field.member); }

Result<const SettingField*> find_field(std::string_view name) {
    std::string known;
    for (const SettingField& field : fields) {
        if (field.name == name || field.name.substr(prefix.size()) == name) return &field;
    }
    for (const SettingField& field : fields) known.append(known.empty() ? "" : ", ").append(field.name);
    return Error{"there is no setting named '" + std::string(name) + "'; there are " + known};
}

Status check(const SettingField& field, double value) {
    const auto refuse = [&](const std::string& cause) {
        return Error{std::string(field.name) + ": " + text_of(value) + " " + cause};
    };
    if (detail::is_nan(value)) return refuse("is not a number");
    if (value < field.range.min) return refuse("is below the least value, " + text_of(field.range.min));
    if (value > field.range.max) return refuse("is above the greatest value, " + text_of(field.range.max));
    if (std::holds_alternative<int Settings::*>(field.member) && value != std::floor(value)) {
        return refuse("is not a whole number");
    }
    return {};
}

std::string_view trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
}

std::optional<double> parse_switch(std::string_view text) {
    std::string word(text);
    for (char& letter : word) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    if (word == "true" || word == "on" || word == "1") return 1;
    if (word == "false" || word == "off" || word == "0") return 0;
    return std::nullopt;
}

std::optional<double> parse_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

}  // namespace

Result<double> detail::parse_setting(std::string_view name, std::string_view text, bool is_switch) {
    if (const auto number = is_switch ? parse_switch(trimmed(text)) : parse_number(trimmed(text))) return *number;
    return Error{std::string(name) + ": '" + std::string(text) + "' is not " +
                 (is_switch ? "true or false" : "a number")};
}

std::span<const SettingField> setting_fields() { return fields; }

Status validate(const Settings& settings) try {
    for (const SettingField& field : fields) {
        if (Status status = check(field, value_of(settings, field)); !status) return status;
    }
    if (settings.discard_band < settings.guard_band) {
        return Error{"grass.discard_band: " + text_of(settings.discard_band) + " is below grass.guard_band, " +
                     text_of(settings.guard_band)};
    }
    return {};
} catch (...) {
    return detail::current_error();
}

Result<std::string> get_setting(const Settings& settings, std::string_view name) try {
    const Result<const SettingField*> field = find_field(name);
    if (!field) return field.error();
    const double value = value_of(settings, **field);
    return is_switch(**field) ? std::string(value != 0 ? "true" : "false") : text_of(value);
} catch (...) {
    return detail::current_error();
}

Status set_setting(Settings& settings, std::string_view name, std::string_view value) try {
    const Result<const SettingField*> found = find_field(name);
    if (!found) return found.error();
    const SettingField& field = **found;
    const Result<double> number = detail::parse_setting(field.name, value, is_switch(field));
    if (!number) return number.error();
    if (Status status = check(field, *number); !status) return status;
    std::visit(
        [&](auto member) { settings.*member = static_cast<std::remove_cvref_t<decltype(settings.*member)>>(*number); },
        field.member);
    return {};
} catch (...) {
    return detail::current_error();
}

}  // namespace sward
