#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "sward/api.hpp"
#include "sward/geometry.hpp"
#include "sward/result.hpp"

#pragma push_macro("Status")  // Xlib's
#undef Status

namespace sward {

/// The system reads these once a tick. `setting_fields` has each one's range.
struct Settings {
    double guard_band = 1.15;     ///< a cell becomes wanted within this times its end cull
    double discard_band = 1.3;    ///< and stays wanted out to this
    int max_tasks = 4;            ///< streaming tasks that run at once
    int edit_chunks = 256;        ///< chunks that refresh at once
    double accept_budget_ms = 1;  ///< of a tick, for showing streamed patches; may be infinite
    double edit_budget_ms = 2;    ///< of a tick, for finishing and showing refreshes; may be infinite
    int show_delay_ticks = 2;     ///< the host's terrain shows a surface on this tick after it is set
    bool during_stroke = true;    ///< off: an open stroke holds refreshes back
    bool gate = true;             ///< off: every chunk and variety is walked, for comparison
    double density_scale = 1;     ///< times the host's, clamped to 0..1
    double host_density_scale = 1;
    double cull_scale = 1;  ///< times the host's
    double host_cull_scale = 1;
    int quality = 3;                ///< 0 to 3
    double memory_budget_mb = 512;  ///< of 2^20 bytes; 0 for none
    bool tiers = true;              ///< off: far patches hold every plant, for comparison
    bool operator==(const Settings&) const = default;
};

/// Describes one setting, for a console or a panel.
struct SettingField {
    std::string_view name;  ///< with its prefix: "grass.guard_band". Like `help`, it ends in a null.
    std::variant<double Settings::*, int Settings::*, bool Settings::*> member;
    Range range;
    std::string_view help;
};

SWARD_API std::span<const SettingField> setting_fields();

SWARD_API Status validate(const Settings& settings);

/// The value as text that `set_setting` reads back exactly. The name's prefix may be left out.
SWARD_API Result<std::string> get_setting(const Settings& settings, std::string_view name);
/// Takes a number, "inf", or true, false, on, off, 1 or 0, whatever the locale. A refusal changes nothing. Only the
/// setting's own range is checked, so that several can be set in any order; `validate` checks them together.
SWARD_API Status set_setting(Settings& settings, std::string_view name, std::string_view value);

namespace detail {
/// The rules for text, which the backends' settings share. A switch is 0 or 1.
SWARD_API Result<double> parse_setting(std::string_view name, std::string_view text, bool is_switch);
}  // namespace detail

}  // namespace sward

#pragma pop_macro("Status")
