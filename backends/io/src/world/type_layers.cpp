#include "world/type_layers.hpp"

#include <algorithm>
#include <array>

#include "world/parse.hpp"

namespace sward::io {
namespace {

std::optional<ValueBand> value_band_in(const Value& table) {
    const std::optional<Value> band = table["band"];
    if (!band) return std::nullopt;
    const std::vector<Value> ends = band->node().kind == Node::Kind::array ? band->items() : std::vector{*band, *band};
    if (ends.size() != 2) band->expected("one of the map's numbers, or [lowest, highest]");
    const auto number = [](const Value& end) { return static_cast<std::uint8_t>(end.integer({0, 255})); };
    return ValueBand{number(ends[0]), number(ends[1])};
}

/// "1, 5 and 9", or only the two ends of a long list.
std::string values_among(const std::array<bool, 256>& present) {
    std::vector<int> values;
    for (int value = 0; value < 256; ++value) {
        if (present[value]) values.push_back(value);
    }
    if (values.size() > 16) return text("values from ", values.front(), " to ", values.back());
    std::string list = "only ";
    for (const int value : values)
        list += text(value == values.front() ? "" : value == values.back() ? " and " : ", ", value);
    return list;
}

}  // namespace

void parse_type_layers(const Value& table, const WorldDescription& world, GrassType& type) {
    const std::vector<std::string_view> layers = names_of(world.layers);
    const auto layer_of = [&](const Value& name) { return static_cast<LayerId>(name.name_among(layers, "layer")); };
    const std::optional<ValueBand> band = value_band_in(table);
    const auto entry_of = [&](const Value& entry) {
        if (entry.node().kind != Node::Kind::table) return LayerBand{layer_of(entry), band};
        entry.expect_table({"name", "band"}, "one of a type's layers");
        return LayerBand{layer_of(entry.required("name", "one of a type's layers")),
                         entry["band"] ? value_band_in(entry) : band};
    };
    type.band = band;
    if (const auto list = table["layer"]) {
        std::vector<LayerBand> entries;
        bool band_is_read = false;
        for (const Value& entry : list->node().kind == Node::Kind::array ? list->items() : std::vector{*list}) {
            if (entries.size() == limits::max_varieties)
                entry.refuse("the limit is ", limits::max_varieties, " layers to a type");
            entries.push_back(entry_of(entry));
            band_is_read |= entry.node().kind != Node::Kind::table || !entry["band"];
        }
        if (entries.empty()) list->refuse("layer is an empty list: leave it out to grow everywhere");
        if (band && !band_is_read) table["band"]->refuse("band has no effect: each of the type's layers has its own");
        type.layer = entries.front().layer;
        type.band = entries.front().band;
        type.also_on.assign(entries.begin() + 1, entries.end());
    }
    if (const auto list = table["suppressed_by"]) {
        for (const Value& name : one_or_many(*list)) {
            const LayerId layer = layer_of(name);
            if (std::ranges::count(type.suppressed_by, layer) > 0) {
                name.refuse("suppressed_by has ", in_quotes(name.string()), " twice");
            }
            type.suppressed_by.push_back(layer);
        }
    }
}

bool has_band(const WorldDescription& world, LayerId layer) {
    const auto is_band = [layer](const LayerBand& entry) { return entry.layer == layer && entry.band; };
    return std::ranges::any_of(world.types, [&](const GrassType& type) {
        return (type.layer == layer && type.band) || std::ranges::any_of(type.also_on, is_band);
    });
}

std::vector<std::string> notes_on_bands(const WorldDescription& world, LayerId layer,
                                        std::span<const std::uint8_t> values) {
    std::vector<std::string> notes;
    std::optional<std::array<bool, 256>> present;
    const auto check = [&](const GrassType& type, const LayerBand& entry) {
        if (entry.layer != layer || !entry.band) return;
        if (!present) {
            present.emplace();
            for (const std::uint8_t value : values) (*present)[value] = true;
        }
        const int low = entry.band->min;
        const int high = entry.band->max;
        if (low > high ||
            std::find(present->begin() + low, present->begin() + high + 1, true) != present->begin() + high + 1)
            return;
        notes.push_back(text("the band [", low, ", ", high, "] of type ", in_quotes(type.name),
                             " is nowhere in this map, which in 8 bits has ", values_among(*present)));
    };
    for (const GrassType& type : world.types) {
        if (type.layer) check(type, {*type.layer, type.band});
        for (const LayerBand& entry : type.also_on) check(type, entry);
    }
    return notes;
}

}  // namespace sward::io
