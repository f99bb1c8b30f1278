#include "canopy/condition_bytes.hpp"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <utility>

#include "canopy/byte_stream.hpp"
#include "support/checks.hpp"

namespace sward::detail {
namespace {

using Transaction = ConditionMap::Transaction;

constexpr std::uint64_t condition_magic = 0x435753;  // "SWC"
constexpr std::uint64_t condition_format = 1;
enum class Content : std::uint8_t { whole, rectangle, shapes, tiles };

constexpr std::int64_t max_tile_place = 1 << 19;
constexpr std::uint64_t max_edit_count = std::uint64_t{1} << 60;

ByteWriter start_writing(Content content, std::uint32_t time) {
    ByteWriter out;
    out.fixed(condition_magic, 3);
    out.fixed(condition_format, 1);
    out.fixed(static_cast<std::uint64_t>(content), 1);
    out.number(time);
    return out;
}

struct Opened {
    ByteReader in;
    Content content;
    std::uint32_t time;
    std::uint32_t checksum;
};

Opened start_reading(std::span<const std::byte> bytes) {
    if (bytes.size() < 8 || ByteReader(bytes).fixed(3) != condition_magic)
        throw Failure("the bytes are not a condition's");
    const std::span<const std::byte> body = bytes.first(bytes.size() - 4);
    const std::uint32_t checksum = checksum_of(body);
    if (ByteReader(bytes.last(4)).fixed(4) != checksum) ByteReader::refuse("their checksum is wrong");
    ByteReader in(body.subspan(3));
    if (const std::uint64_t format = in.fixed(1); format != condition_format) {
        throw Failure("the bytes are in format " + std::to_string(format) + ", and this version reads format 1");
    }
    const auto content = static_cast<Content>(in.number("their kind", 3));
    const std::uint32_t time = in.number("the time", max_game_steps);
    return {in, content, time, checksum};
}

double seconds_of(std::uint32_t steps) { return static_cast<double>(steps) / condition_steps_per_second; }

void write_edit(ByteWriter& out, const ConditionEdit& edit, std::uint32_t time_before) {
    out.number(static_cast<std::uint64_t>(edit.kind) << 1 | (edit.closed ? 1 : 0));
    out.number(edit.time - time_before);
    out.number(edit.value);
    if (edit.kind == EditKind::variety_regrowth) out.fixed(static_cast<std::uint64_t>(edit.variety), 8);
    if (!edit.has_shape()) return;
    out.number(edit.radius);
    out.number(edit.soft_edge);
    out.number(edit.types.size());
    for (const TypeKey type : edit.types) out.fixed(static_cast<std::uint64_t>(type), 8);
    out.number(edit.points.size());
    UnitPoint last;
    for (const UnitPoint point : edit.points) {
        out.offset(point.x - last.x);
        out.offset(point.z - last.z);
        last = point;
    }
}

TypeKey read_key_after(ByteReader& in, TypeKey last) {
    const TypeKey key{in.fixed(8)};
    if (key <= last) ByteReader::refuse("types are out of order");
    return key;
}

ConditionEdit read_edit(ByteReader& in, std::uint32_t time_before, std::uint32_t latest) {
    constexpr std::int64_t any_length = std::int64_t{1} << 32;
    const int kind = in.number("an edit's kind", 15);
    ConditionEdit edit{.kind = static_cast<EditKind>(kind >> 1), .closed = (kind & 1) != 0};
    edit.time = time_before + in.number("an edit's time", latest - time_before);
    edit.value = in.number("an edit's value", never);
    if (edit.kind == EditKind::variety_regrowth) edit.variety = VarietyId{in.fixed(8)};
    if (edit.has_shape()) {
        edit.radius = in.number("a radius", any_length);
        edit.soft_edge = in.number("a soft edge", any_length);
        TypeKey type{};
        for (auto left = in.count("a count of types"); left > 0; --left) {
            edit.types.push_back(type = read_key_after(in, type));
        }
        UnitPoint point;
        for (std::size_t left = in.number("a count of points", max_edit_points); left > 0; --left) {
            point.x += in.offset("a point", any_length);
            point.z += in.offset("a point", any_length);
            edit.points.push_back(point);
        }
    }
    check_edit(edit);
    return edit;
}

/// Each state is the words in which it differs from the one before. The texels are runs of one index.
void write_layer(ByteWriter& out, LayerView layer) {
    out.number(layer.count());
    std::array<std::uint32_t, state_words> last{};
    for (std::uint32_t index = 0; index < layer.count(); ++index) {
        const auto words = words_of(layer.state(index));
        std::uint32_t differing = 0;
        for (std::uint32_t i = 0; i < state_words; ++i) differing |= (words[i] != last[i] ? 1U : 0U) << i;
        out.number(differing);
        for (std::uint32_t i = 0; i < state_words; ++i) {
            if (words[i] != last[i]) out.number(words[i] ^ last[i]);
        }
        last = words;
    }
    if (layer.count() == 1) return;
    TexelIndices indices;
    layer.unpack(indices);
    // Against the row before, so that a shape's inside and its straight sides are runs of 0.
    const auto code_at = [&indices](std::uint32_t texel) {
        const bool repeats = texel >= condition_tile_side && indices[texel] == indices[texel - condition_tile_side];
        return repeats ? 0U : indices[texel] + 1U;
    };
    for (std::uint32_t first = 0, end = 0; first < tile_texels; first = end) {
        while (end < tile_texels && code_at(end) == code_at(first)) ++end;
        out.number(code_at(first));
        out.number(end - first - 1);
    }
}

bool is_valid_state(const TexelState& state, std::uint32_t time) {
    const auto is_wound = [](std::uint32_t bits, std::uint32_t at, std::uint32_t latest) {
        return (bits & 15) == 0 ? bits == 0 && at == 0 : bits >> 4 <= 4000 && at <= latest;
    };
    return is_wound(state.cuts & 0xffff, state.cut_time, time + 3) &&
           is_wound(state.cuts >> 16, state.older_cut_time, time + 3) &&
           is_wound(state.paint & 15, state.burn_time, time) && (state.paint & 0xff0000f0) == 0 &&
           (((state.paint >> 16) + 100) & 255) <= 200;
}

LayerWords read_layer(ByteReader& in, std::uint32_t time) {
    std::vector<TexelState> states(in.number("a count of states", tile_texels));
    if (states.empty()) ByteReader::refuse("a layer has no state");
    std::array<std::uint32_t, state_words> words{};
    for (TexelState& state : states) {
        const int differing = in.number("a state", 63);
        for (std::uint32_t i = 0; i < state_words; ++i)
            words[i] ^= (differing >> i & 1) != 0 ? in.number("a state", never) : 0;
        state = state_from(words.data());
        if (!is_valid_state(state, time)) ByteReader::refuse("a state is out of range");
    }
    if (states.size() == 1) return uniform_layer(states[0]);
    TexelIndices indices{};
    for (std::uint32_t texel = 0; texel < tile_texels;) {
        const std::size_t code = in.number("an index", states.size());
        if (code == 0 && texel < condition_tile_side) ByteReader::refuse("a first row repeats another");
        for (const std::uint32_t end = texel + 1 + in.number("a run", tile_texels - 1 - texel); texel < end; ++texel) {
            indices[texel] = code == 0 ? indices[texel - condition_tile_side] : static_cast<std::uint16_t>(code - 1);
        }
    }
    return build_layer([&](std::uint32_t texel) { return states[indices[texel]]; });
}

/// A null tile is one that the reader has already.
using PlacedTiles = std::vector<std::pair<Cell, TilePtr>>;

void write_tiles(ByteWriter& out, const PlacedTiles& tiles) {
    out.number(tiles.size());
    Cell last;
    for (const auto& [place, tile] : tiles) {
        out.offset(place.x - last.x);
        out.offset(place.z - last.z);
        last = place;
        out.number(tile ? tile->layers.size() : 0);
        for (std::size_t i = 0; tile && i < tile->layers.size(); ++i) {
            if (i > 0) out.fixed(static_cast<std::uint64_t>(tile->layers[i].type), 8);
            write_layer(out, LayerView(tile->layers[i].words));
        }
    }
}

/// Reads to the end. A few bytes can stand for a large tile, so the memory limit holds here too.
PlacedTiles read_tiles(ByteReader& in, std::uint32_t time, bool may_leave_out, std::size_t most_bytes) {
    PlacedTiles tiles;
    Cell place;
    std::size_t bytes = 0;
    for (std::size_t left = in.count("a count of tiles"); left > 0; --left) {
        const std::int64_t dx = in.offset("a tile's place", 2 * max_tile_place);
        const std::int64_t dz = in.offset("a tile's place", 2 * max_tile_place);
        if (!tiles.empty() && (dz < 0 || (dz == 0 && dx <= 0))) ByteReader::refuse("tiles are out of order");
        place = {static_cast<std::int32_t>(place.x + dx), static_cast<std::int32_t>(place.z + dz)};
        if (std::max(std::abs(place.x), std::abs(place.z)) > max_tile_place)
            ByteReader::refuse("a tile is off the world");
        std::vector<ConditionLayer> layers;
        for (std::size_t count = in.count("a count of layers"); layers.size() < count;) {
            const TypeKey type = layers.empty() ? TypeKey{} : read_key_after(in, layers.back().type);
            layers.push_back({type, read_layer(in, time)});
            bytes += 64 + 4 * layers.back().words.size();
            if (bytes > most_bytes) throw past_limit(most_bytes);
        }
        const bool is_left_out = layers.empty();
        tiles.emplace_back(place, is_left_out ? nullptr : make_tile(std::move(layers)));
        if (!tiles.back().second && !(is_left_out && may_leave_out)) ByteReader::refuse("a tile is empty");
    }
    in.finish();
    return tiles;
}

/// The regrowth, and every tile's place. Only those that changed after `since` edits are written out.
void write_map(ByteWriter& out, const ConditionMap& map, std::uint64_t since) {
    const RegrowthTimes& times = map.header().regrowth->times;
    out.number(times.usual);
    out.number(times.own.size());
    for (const auto& [variety, steps] : times.own) {
        out.fixed(static_cast<std::uint64_t>(variety), 8);
        out.number(steps);
    }
    PlacedTiles tiles;
    for (const Cell place : map.places()) {
        const ConditionMap::Entry& entry = map.entry(place);
        tiles.emplace_back(place, since == 0 || entry.changed > since ? entry.tile : nullptr);
    }
    write_tiles(out, tiles);
}

/// Puts tiles in the place of others. Those go first, so that only the outcome counts against the memory limit.
void exchange_tiles(Transaction& change, const std::vector<Cell>& going, const PlacedTiles& coming) {
    const std::uint64_t count = change.header().version.edits;
    for (const Cell place : going) change.put(place, nullptr, count);
    for (const auto& [place, tile] : coming) change.put(place, tile, count);
    change.break_log();
}

void read_map(ByteReader& in, std::uint32_t time, bool may_leave_out, const ConditionMap& map, Transaction& change) {
    const auto read_steps = [&in] {
        const std::uint32_t steps = in.number("a regrowth time", never);
        if (steps == 0) ByteReader::refuse("a regrowth time is 0");
        return steps;
    };
    RegrowthTimes times{read_steps()};
    for (std::size_t left = in.count("a count of varieties"); left > 0; --left) {
        const VarietyId variety{in.fixed(8)};
        times.own[variety] = read_steps();
    }
    change.set_regrowth(std::move(times));

    PlacedTiles coming;
    std::vector<Cell> staying;
    for (auto& [place, tile] : read_tiles(in, time, may_leave_out, map.limits().memory_bytes)) {
        const ConditionTile* const held = map.tile(place);
        if (!tile && !held) throw Failure("the changes rest on a tile that this map lacks: ask for them all");
        if (!tile || (held && *held == *tile)) {
            staying.push_back(place);
            if (tile) change.confirm(place);
        } else {
            coming.emplace_back(place, std::move(tile));
        }
    }
    std::ranges::sort(staying);
    std::vector<Cell> going = map.places();
    std::erase_if(going, [&staying](Cell place) { return std::ranges::binary_search(staying, place); });
    exchange_tiles(change, going, coming);
    change.advance(time);
}

/// The tile with `inside` within a range of texels, and `outside` beyond it.
TilePtr spliced_at(Cell place, const CellRange& texels, const TilePtr& inside, const ConditionTile* outside) {
    const auto is_inside = [&](std::uint32_t texel) {
        const auto i = static_cast<std::int32_t>(texel);
        return texels.contains({place.x * condition_tile_side + i % 32, place.z * condition_tile_side + i / 32});
    };
    return is_inside(0) && is_inside(tile_texels - 1) ? inside : splice(inside.get(), outside, is_inside);
}

void replace_texels(ConditionMap& map, const CellRange& texels, const PlacedTiles& tiles, std::uint32_t digest) {
    Transaction change(map);
    change.take_the_lead(digest);
    ++change.header().version.edits;
    const std::vector<Cell> going = map.places(tiles_over(texels));
    std::map<Cell, TilePtr> inside(tiles.begin(), tiles.end());
    for (const Cell place : going) inside.try_emplace(place);
    PlacedTiles coming;
    for (const auto& [place, tile] : inside) {
        if (!tiles_over(texels).contains(place)) ByteReader::refuse("a tile is outside their rectangle");
        coming.emplace_back(place, spliced_at(place, texels, tile, map.tile(place)));
    }
    exchange_tiles(change, going, coming);
    change.advance(map.now());
    change.commit();
}

}  // namespace

Bytes save_whole(const ConditionMap& map) {
    ByteWriter out = start_writing(Content::whole, map.header().time);
    write_map(out, map, 0);
    return std::move(out).seal();
}

Bytes save_texels(const ConditionMap& map, const CellRange& texels) {
    ByteWriter out = start_writing(Content::rectangle, map.header().time);
    for (const std::int32_t edge : {texels.min.x, texels.min.z, texels.max.x, texels.max.z}) out.offset(edge);
    PlacedTiles tiles;
    for (const Cell place : map.places(tiles_over(texels))) {
        if (TilePtr tile = spliced_at(place, texels, map.entry(place).tile, nullptr))
            tiles.emplace_back(place, std::move(tile));
    }
    write_tiles(out, tiles);
    return std::move(out).seal();
}

Bytes save_changes(const ConditionMap& map, ConditionVersion since) {
    const ConditionVersion version = map.header().version;
    const bool is_ours = since.edits == 0 || (since.history == version.history && since.edits <= version.edits);
    const bool is_logged = is_ours && version.edits - since.edits <= map.log().size();
    const std::uint64_t base = is_ours ? since.edits : 0;
    ByteWriter out = start_writing(is_logged ? Content::shapes : Content::tiles, map.header().time);
    out.fixed(version.history, 4);
    out.number(base);
    out.number(version.edits - base);
    if (is_logged) {
        std::uint32_t time = 0;
        for (std::size_t i = map.log().size() - (version.edits - base); i < map.log().size(); ++i) {
            write_edit(out, map.log()[i], std::exchange(time, map.log()[i].time));
        }
    } else {
        write_map(out, map, base);
    }
    return std::move(out).seal();
}

void load_saved(ConditionMap& map, std::span<const std::byte> bytes) {
    auto [in, content, time, checksum] = start_reading(bytes);
    if (content > Content::rectangle) throw Failure("the bytes are changes: give them to apply_changes");
    if (content == Content::rectangle) {
        CellRange texels;
        for (std::int32_t* edge : {&texels.min.x, &texels.min.z, &texels.max.x, &texels.max.z}) {
            *edge = static_cast<std::int32_t>(in.offset("their rectangle", max_tile_place * condition_tile_side));
        }
        if (texels.min.x > texels.max.x || texels.min.z > texels.max.z)
            ByteReader::refuse("their rectangle is inside out");
        if (time > map.now()) {
            throw Failure("time runs backwards: the rectangle was saved at " + text_of(seconds_of(time)) +
                          " s, and it is " + text_of(map.header().seconds) + " s");
        }
        return replace_texels(map, texels, read_tiles(in, time, false, map.limits().memory_bytes), checksum);
    }
    Transaction change(map);
    ConditionMap::Header& header = change.header();
    header.version = {header.version.edits + 1, mix32(header.version.history + checksum + 1)};
    header.is_follower = false;
    header.seconds = seconds_of(time);
    read_map(in, time, false, map, change);
    change.commit();
}

void load_changes(ConditionMap& map, std::span<const std::byte> bytes) {
    auto [in, content, time, checksum] = start_reading(bytes);
    if (content <= Content::rectangle) throw Failure("the bytes are a save: give them to load");
    const auto history = static_cast<std::uint32_t>(in.fixed(4));
    const std::uint64_t base = in.number("the version", max_edit_count);
    const std::uint64_t end = base + in.number("the version", max_edit_count - base);

    const ConditionVersion mine = map.header().version;
    const bool is_related = mine.edits == 0 || mine.history == history;
    if (base > 0 && (!is_related || base > mine.edits)) {
        throw Failure(is_related ? "the changes follow edit " + std::to_string(base) + ", and this map has had only " +
                                       std::to_string(mine.edits)
                                 : "the changes follow other edits than this map's: ask for those since its version");
    }
    // A packet that is late or repeated holds nothing new.
    const std::uint32_t earliest = is_related && mine.edits > 0 ? map.header().time : 0;
    if (is_related && (end < mine.edits || (end == mine.edits && time < earliest))) return;

    Transaction change(map);
    ConditionMap::Header& header = change.header();
    if (content == Content::tiles) {
        header.version.edits = end;
        read_map(in, time, base > 0, map, change);
        if (end == 0 && (!map.places().empty())) ByteReader::refuse("they hold tiles and no edit");
    } else {
        if (!is_related) {
            // They begin at the empty map.
            exchange_tiles(change, map.places(), {});
            change.set_regrowth({});
            header.version.edits = 0;
        }
        std::uint32_t edit_time = 0;
        for (std::uint64_t count = base; count < end; ++count) {
            const ConditionEdit edit = read_edit(in, edit_time, time);
            edit_time = edit.time;
            if (count < header.version.edits) continue;
            if (edit.time < earliest) throw Failure("time runs backwards: an edit is older than this map");
            change.apply(edit);
        }
        in.finish();
        change.advance(time);
    }
    header.version.history = history;
    header.is_follower = true;
    header.seconds = std::max(header.seconds, seconds_of(time));
    change.commit();
}

void erase_texels(ConditionMap& map, const CellRange& texels) {
    replace_texels(map, texels, {},
                   mix32(static_cast<std::uint32_t>(texels.min.x)) + static_cast<std::uint32_t>(texels.min.z));
}

std::uint32_t digest_of(const ConditionEdit& edit) {
    ByteWriter out;
    write_edit(out, edit, 0);
    return out.checksum();
}

}  // namespace sward::detail
