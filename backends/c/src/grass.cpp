#include "grass.hpp"

#include <algorithm>
#include <limits>

#include "sward/detail/names.hpp"

namespace sward::c {
namespace {

constexpr double huge = std::numeric_limits<double>::infinity();

std::string prefix_of(const GrassType& type, const Variety& variety) { return type.name + "." + variety.name + "."; }

/// The ranges are left to `validate`.
void append_placement(NamedSettings& list, const std::string& prefix, Variety& variety) {
    const auto append = [&](const std::string& name, auto& value) {
        list.push_back({prefix + name, &value, {-huge, huge}, ""});
    };
    for (int level = 0; level < quality_levels; ++level) {
        append("density." + std::to_string(level), variety.density[level]);
        append("cull_start." + std::to_string(level), variety.cull[level].start);
        append("cull_end." + std::to_string(level), variety.cull[level].end);
    }
    for (const auto& [name, range] :
         {std::pair{"scale", &variety.scale}, {"slope", &variety.slope}, {"altitude", &variety.altitude}}) {
        append(std::string(name) + ".min", range->min);
        append(std::string(name) + ".max", range->max);
    }
    append("grid_density", variety.grid_density);
    append("jitter", variety.jitter);
    append("random_yaw", variety.random_yaw);
    append("align_to_normal", variety.align_to_normal);
    append("padding", variety.padding);
}

void append_rows(NamedSettings& list, GrassType& type) {
    Rows& rows = type.rows;
    for (const auto& [name, value] : {std::pair{".row_spacing", &rows.spacing},
                                      {".row_direction", &rows.direction},
                                      {".row_width", &rows.width},
                                      {".row_offset", &rows.offset}}) {
        list.push_back({type.name + name, value, {-huge, huge}, ""});
    }
}

void append_look(NamedSettings& list, const std::string& prefix, Look& look) {
    append_settings(list, prefix, look_fields(), look);
    for (const Field<Look>& field : look_fields()) {
        const auto* member = std::get_if<Rgb Look::*>(&field.member);
        if (member == nullptr) continue;
        Rgb& colour = look.**member;
        for (const auto& [name, channel] : {std::pair{".r", &colour.r}, {".g", &colour.g}, {".b", &colour.b}}) {
            list.push_back({prefix + field.name + name, channel, {field.min, field.max}, field.help});
        }
    }
}

}  // namespace

void GrassObject::access_names(NameAccess& access) {
    Planting changed = planting;
    Wind changed_wind = wind;
    Season changed_season = season;
    // Where the name says which variety is meant, only that one is listed.
    const auto append_varieties = [&](bool all) {
        for (GrassType& type : changed.types) {
            if (all) append_rows(access.list, type);
            for (Variety& variety : type.varieties) {
                const std::string prefix = prefix_of(type, variety);
                if (!all && !access.name.starts_with(prefix)) continue;
                append_placement(access.list, prefix, variety);
                append_look(access.list, prefix, changed.looks[variety.look]);
            }
        }
    };
    append_varieties(false);
    if (access.list.empty()) {
        append_settings(access.list, "wind.", wind_fields(), changed_wind);
        append_settings(access.list, "season.", season_fields(), changed_season);
        append_varieties(true);
    }
    access.act(access.list);
    if (!access.writes) return;
    require(validate(changed.types));
    planting = std::move(changed);
    wind = changed_wind;
    season = changed_season;
}

}  // namespace sward::c

using namespace sward::c;

sward_result sward_grass_create(uint64_t seed, sward_grass* grass) {
    return guarded("sward_grass_create", [&] {
        given(grass, "grass");
        const auto made = std::make_shared<GrassObject>();
        made->grid.seed = seed;
        *grass = add(made);
    });
}

sward_result sward_presets(const char** names) {
    return guarded("sward_presets", [&] {
        static const std::string lines = lines_of(sward::preset_names());
        *given(names, "names") = lines.c_str();
    });
}

sward_result sward_grass_add_preset(sward_grass grass, const char* preset, const char* name, const uint32_t* layer) {
    return guarded("sward_grass_add_preset", [&] {
        const auto object = find<GrassObject>(grass);
        sward::PresetUse use{.preset = given(preset, "preset"), .name = name != nullptr ? name : ""};
        if (layer != nullptr) use.layer = sward::LayerId{*layer};
        sward::Planting more = require(sward::plant_presets({use}));
        more.types.insert(more.types.begin(), object->planting.types.begin(), object->planting.types.end());
        more.looks.insert(object->planting.looks.begin(), object->planting.looks.end());
        require(sward::validate(more.types));
        object->planting = std::move(more);
    });
}

sward_result sward_grass_notes(sward_grass grass, const char** notes) {
    return guarded("sward_grass_notes", [&] {
        auto& lines = kept_for_thread<std::string, sward_grass_notes>();
        lines = lines_of(find<GrassObject>(grass)->notes);
        *given(notes, "notes") = lines.c_str();
    });
}

sward_result sward_variety_id(sward_grass grass, const char* type, const char* variety, uint64_t* id) {
    return guarded("sward_variety_id", [&] {
        const auto object = find<GrassObject>(grass);
        const std::string wanted = std::string(given(type, "type")) + "." + given(variety, "variety");
        std::vector<std::string> known;
        for (const sward::GrassType& each_type : object->planting.types) {
            for (const sward::Variety& each : each_type.varieties) {
                if (each_type.name == type && each.name == variety) {
                    *given(id, "id") = static_cast<uint64_t>(sward::variety_id(each_type, each));
                    return;
                }
                known.push_back(each_type.name + "." + each.name);
            }
        }
        const std::vector<std::string_view> names(known.begin(), known.end());
        throw Failure("there is no variety " + wanted + "; " + sward::detail::advice_on(wanted, names));
    });
}
