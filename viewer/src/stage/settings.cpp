#include "stage/settings.hpp"

#include <algorithm>
#include <charconv>

#include "world/text.hpp"

namespace sward::viewer {
namespace {

constexpr Field<ViewSettings> view_fields[] = {
    {"fov", &ViewSettings::fov, 10, 120, "Degrees from the bottom of the picture to its top."},
    {"fly_speed", &ViewSettings::fly_speed, min_fly_speed, max_fly_speed, "Metres a second in flight."},
    {"walk_speed", &ViewSettings::walk_speed, 0.1F, 20, "Metres a second on foot."},
    {"mouse_speed", &ViewSettings::mouse_speed, 0.01F, 2, "Degrees that the camera turns for each pixel."},
    {"walk", &ViewSettings::walk, 0, 1, "Stay on the ground, and trample the grass."},
    {"panels", &ViewSettings::panels, 0, 1, "Show the tools and the statistics."},
    {"vsync", &ViewSettings::vsync, 0, 1, "Wait for the display between frames."},
    {"reload", &ViewSettings::reload, 0, 1, "Open the world again when one of its files changes."},
    {"show_cells", &ViewSettings::show_cells, 0, 1, "Outline each wanted cell in the colour of its state."},
    {"show_bands", &ViewSettings::show_bands, 0, 1, "Ring each view at the end cull, guard and discard distances."},
    {"show_map", &ViewSettings::show_map, 0, 1, "Show the cells, the bands and the views from above."},
    {"second_view", &ViewSettings::second_view, 0, 1, "Leave a second view where the camera is, to keep grass there."},
};

template <class Owner>
void append(std::vector<NamedSetting>& list, const std::string& prefix, std::span<const Field<Owner>> fields,
            Owner& owner) {
    for (const Field<Owner>& field : fields) {
        NamedSetting setting{prefix + field.name, {}, {field.min, field.max}, field.help};
        if (const auto* number = std::get_if<float Owner::*>(&field.member)) {
            setting.value = &(owner.**number);
        } else {
            setting.value = &(owner.*std::get<bool Owner::*>(field.member));
        }
        list.push_back(std::move(setting));
    }
}

Status set_named(const NamedSetting& setting, const std::string& text) {
    if (Daylight* const* look = std::get_if<Daylight*>(&setting.value)) {
        const Result<Daylight> named = parse_daylight(text);
        if (!named) return named.error();
        **look = *named;
        return {};
    }
    if (bool* const* toggle = std::get_if<bool*>(&setting.value)) {
        const bool on = text == "true" || text == "on" || text == "1";
        if (!on && text != "false" && text != "off" && text != "0") {
            return Error{setting.name + " must be true or false, not '" + text + "'"};
        }
        **toggle = on;
        return {};
    }
    float number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size() ||
        !(number >= setting.range.min && number <= setting.range.max)) {
        return Error{formatted("%s must be a number from %g to %g, not '%s'", setting.name.c_str(), setting.range.min,
                               setting.range.max, text.c_str())};
    }
    *std::get<float*>(setting.value) = number;
    return {};
}

/// How many of the letter pairs of each name are missing from the other.
std::size_t unlikeness(const std::string& a, const std::string& b) {
    const auto missing = [](const std::string& from, const std::string& in) {
        std::size_t count = 0;
        for (std::size_t i = 0; i + 1 < from.size(); ++i) count += in.find(&from[i], 0, 2) == std::string::npos;
        return count;
    };
    return missing(a, b) + missing(b, a);
}

Status assign(ViewerSettings& settings, const Assignment& assignment) {
    const auto& [name, value] = assignment;
    const std::vector<NamedSetting> all = list_settings(settings);
    const auto nearest = std::min_element(all.begin(), all.end(), [&](const auto& a, const auto& b) {
        return unlikeness(a.name, assignment.name) < unlikeness(b.name, assignment.name);
    });
    if (nearest->name != name) {
        return Error{"unknown setting '" + name + "'; the nearest is '" + nearest->name +
                     "', and `sward settings` lists them all"};
    }
    if (name.starts_with("grass.")) return set_setting(settings.grass, name, value);
    return set_named(*nearest, value);
}

}  // namespace

ViewerSettings software_settings() {
    ViewerSettings settings{.draw = cheap_draw_settings()};
    settings.grass.quality = 0;
    settings.grass.cull_scale = 0.6;
    settings.render.gpu_scatter = false;
    settings.render.detail_scale = 0.5F;
    settings.render.min_blade_pixels = 1.3F;
    return settings;
}

std::vector<NamedSetting> list_settings(ViewerSettings& settings) {
    std::vector<NamedSetting> list;
    for (const SettingField& field : setting_fields()) {
        NamedSetting& setting =
            list.emplace_back(NamedSetting{std::string(field.name), {}, field.range, std::string(field.help)});
        std::visit([&](auto member) { setting.value = &(settings.grass.*member); }, field.member);
    }
    append(list, "render.", gl::render_fields(), settings.render);
    list.push_back({"render.look", &settings.draw.look, {}, "The sun, sky and haze."});
    append(list, "render.", draw_fields(), settings.draw);
    for (NamedSetting& setting : list) {
        const auto* number = std::get_if<float*>(&setting.value);
        const DrawSettings& draw = settings.draw;
        setting.whole = number != nullptr && (*number == &draw.msaa || *number == &draw.shadow_size ||
                                              *number == &draw.terrain_detail || *number == &draw.sky_detail);
    }
    append<ViewSettings>(list, "view.", view_fields, settings.view);
    return list;
}

std::string value_text(const NamedSetting& setting) {
    struct Text {
        std::string operator()(const bool* on) const { return *on ? "true" : "false"; }
        std::string operator()(const int* number) const { return std::to_string(*number); }
        std::string operator()(const float* number) const { return formatted("%.7g", *number); }
        std::string operator()(const double* number) const { return formatted("%.15g", *number); }
        std::string operator()(const Daylight* look) const { return daylight_names()[static_cast<std::size_t>(*look)]; }
    };
    return std::visit(Text{}, setting.value);
}

Result<ViewerSettings> with_assignments(ViewerSettings settings, const Assignments& assignments) {
    Status status;
    for (const Assignment& assignment : assignments) {
        if (status) status = assign(settings, assignment);
    }
    if (status) status = validate(settings.grass);
    if (status) status = validate(settings.draw);
    if (!status) return Error{"--set: " + status.error().message};
    return settings;
}

}  // namespace sward::viewer
