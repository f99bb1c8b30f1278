#include "sward/settings.hpp"

#include <limits>

#include "support/checks.hpp"
#include "sward/detail/errors.hpp"
#include "sward/named_settings.hpp"

namespace sward {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

// clang-format off
constexpr SettingField fields[] = {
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
     "The most that shown, queued and replacement patches and their tables may take, in MiB. 0 for no limit."},
    {"grass.tiers", &Settings::tiers, {0, 1},
     "Whether far patches hold only the plants that the renderer can draw there. Off is only for comparison."},
};
// clang-format on

NamedSettings list_of(Settings& settings) {
    NamedSettings list;
    list.reserve(std::size(fields));
    for (const SettingField& field : fields) {
        std::visit(
            [&](auto member) {
                list.push_back({std::string(field.name), &(settings.*member), field.range, field.help});
            },
            field.member);
    }
    return list;
}

}  // namespace

std::span<const SettingField> setting_fields() { return fields; }

Result<NamedSettings> named_settings(Settings& settings) {
    return detail::without_exceptions([&]() -> Result<NamedSettings> { return list_of(settings); });
}

Status validate(const Settings& settings) {
    return detail::without_exceptions([&]() -> Status {
        Settings copy = settings;
        if (Status status = check_settings(list_of(copy)); !status) return status;
        if (settings.discard_band >= settings.guard_band) return {};
        return Error{"grass.discard_band: " + detail::text_of(settings.discard_band) + " is below grass.guard_band, " +
                     detail::text_of(settings.guard_band)};
    });
}

Result<std::string> get_setting(const Settings& settings, std::string_view name) {
    Settings copy = settings;
    return detail::without_exceptions([&] { return read_setting(list_of(copy), name); });
}

Status set_setting(Settings& settings, std::string_view name, std::string_view value) {
    return detail::without_exceptions([&] { return write_setting(list_of(settings), name, value); });
}

}  // namespace sward
