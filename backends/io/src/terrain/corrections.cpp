#include "terrain/corrections.hpp"

#include <algorithm>

#include "text.hpp"

namespace sward::io {
namespace {

std::string heights_under(const Georeference& rule, Range samples) {
    const auto metres = [&](double sample) { return to_hundredths(rule.offset + rule.scale * sample); };
    const auto [low, high] = std::minmax({metres(samples.min), metres(samples.max)});
    return text(low, " to ", high, " m");
}

}  // namespace

std::string corrections_of(const Heightmap& map, const TerrainDescription& terrain) {
    const ImageHeader& header = map.plane.header;
    if (!header.first_reading) return {};
    const Georeference before = header.first_reading->georeference.value_or(Georeference{});
    const Georeference now = header.georeference.value_or(Georeference{});
    std::string changes = header.first_reading->pixels;
    const auto add = [&](const auto&... parts) { changes += text(changes.empty() ? "" : "; ", parts...); };

    const bool was_guessed = !header.first_reading->georeference && header.georeference &&
                             (header.type == SampleType::u8 || header.type == SampleType::u16);
    if (!terrain.height && (was_guessed || before.scale != now.scale || before.offset != now.offset)) {
        add("its heights were ", was_guessed ? "guessed" : heights_under(before, map.samples), " and are now ",
            heights_under(now, map.samples));
    }
    if (!terrain.spacing && before.spacing && now.spacing && before.spacing != now.spacing) {
        add("its posts were ", (*before.spacing)[0], " x ", (*before.spacing)[1], " m apart and are now ",
            (*now.spacing)[0], " x ", (*now.spacing)[1], " m");
    }
    return changes;
}

}  // namespace sward::io
