#include "canopy/condition_edit.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "ground/outline.hpp"
#include "support/checks.hpp"
#include "sward/detail/errors.hpp"

namespace sward::detail {
namespace {

constexpr std::int64_t units_per_tile = units_per_texel * condition_tile_side;
constexpr std::int64_t max_edit_span = 1000 * units_per_metre;
constexpr double max_soft_edge = 100;

std::int64_t to_units(double metres) { return static_cast<std::int64_t>(std::floor(metres * units_per_metre + 0.5)); }

/// Exact below 2^52.
std::int64_t whole_root(std::int64_t n) { return static_cast<std::int64_t>(std::sqrt(static_cast<double>(n))); }

struct UnitBox {
    UnitPoint min;
    UnitPoint max;
};

UnitBox box_of(std::span<const UnitPoint> points, std::int64_t margin) {
    UnitBox box{points[0], points[0]};
    for (const UnitPoint p : points) {
        box = {{std::min(box.min.x, p.x), std::min(box.min.z, p.z)},
               {std::max(box.max.x, p.x), std::max(box.max.z, p.z)}};
    }
    return {{box.min.x - margin, box.min.z - margin}, {box.max.x + margin, box.max.z + margin}};
}

/// From a chain to each texel of a tile, up to the falloff's `outer`.
using Distances = std::array<std::int32_t, tile_texels>;

/// The strength is full up to `inner` from the chain, and 0 from `outer`. Inside a closed chain distances are negative.
struct Falloff {
    explicit Falloff(const ConditionEdit& edit) {
        // Paint is smoothed over a texel, so that a line has its width wherever it lies. Two cuts that were smoothed
        // would leave a ridge where they meet.
        const bool is_paint = edit.kind >= EditKind::dryness && edit.kind <= EditKind::height_scale;
        const std::int64_t smoothing = is_paint ? units_per_texel / 2 : 0;
        inner = edit.radius - smoothing;
        outer = edit.radius + smoothing + std::max<std::int64_t>(edit.soft_edge, 1);
    }

    /// Says whether any is above 0.
    bool to_strengths(const Distances& distances, std::array<std::uint8_t, tile_texels>& strengths) const {
        const auto end = static_cast<std::int32_t>(outer);
        const auto width = static_cast<std::int32_t>(outer - inner);
        if (width == 1) {
            for (std::uint32_t i = 0; i < tile_texels; ++i) strengths[i] = distances[i] < end ? full_strength : 0;
        } else {
            for (std::uint32_t i = 0; i < tile_texels; ++i) {
                // These floats hold whole numbers, so this is their integer quotient, in a form that vectorises.
                const std::int32_t depth =
                    std::min(end - distances[i], width) * std::int32_t{full_strength} + width / 2;
                strengths[i] = static_cast<std::uint8_t>(static_cast<float>(depth) / static_cast<float>(width));
            }
        }
        return strengths != decltype(Coverage::strengths){};
    }

    std::int64_t inner;
    std::int64_t outer;
};

struct Segment {
    Segment(UnitPoint from, UnitPoint to, std::int64_t margin)
        : a(from),
          b(to),
          along{to.x - from.x, to.z - from.z},
          squared(along.x * along.x + along.z * along.z),
          sixteenths(whole_root(squared * 256)),
          box(box_of(std::array{from, to}, margin)) {}

    /// Rounded down. One that is at most `least` or at least `most` may be given as that.
    std::int64_t distance(UnitPoint p, std::int64_t least, std::int64_t most) const {
        const std::int64_t dot = (p.x - a.x) * along.x + (p.z - a.z) * along.z;
        if (dot > 0 && dot < squared) {
            const std::int64_t across = 16 * std::abs(side_of(p));
            return across <= least * sixteenths ? least : across >= most * sixteenths ? most : across / sixteenths;
        }
        const UnitPoint end = dot > 0 ? b : a;
        const std::int64_t apart = (p.x - end.x) * (p.x - end.x) + (p.z - end.z) * (p.z - end.z);
        return apart <= least * least ? least : apart >= most * most ? most : whole_root(apart);
    }
    std::int64_t side_of(UnitPoint p) const { return along.x * (p.z - a.z) - along.z * (p.x - a.x); }
    /// Whether it crosses the ray from a point towards +x.
    bool crosses(UnitPoint p) const { return (a.z > p.z) != (b.z > p.z) && (side_of(p) > 0) == (b.z > a.z); }

    UnitPoint a;
    UnitPoint b;
    UnitPoint along;
    std::int64_t squared;
    std::int64_t sixteenths;  // its length
    UnitBox box;
};

/// Finds an edit's coverage of the tiles of one row.
class RowCoverage {
public:
    RowCoverage(const ConditionEdit& edit, std::span<const Segment> segments, std::int32_t row)
        : closed_(edit.closed), falloff_(edit), z_(row * units_per_tile) {
        for (const Segment& segment : segments) {
            if (segment.box.max.z >= z_ && segment.box.min.z <= z_ + units_per_tile) segments_.push_back(&segment);
        }
    }

    /// False if it covers none of the tile.
    bool find(std::int32_t column, Coverage& coverage) const {
        const UnitPoint corner{column * units_per_tile, z_};
        const UnitPoint centre{corner.x + units_per_tile / 2, z_ + units_per_tile / 2};
        constexpr std::int64_t half_diagonal = units_per_tile * 3 / 4;
        const std::int64_t clear_of = falloff_.outer + half_diagonal;
        Distances distances;
        bool any_near = false;
        coverage.is_full = false;
        for (const Segment* segment : segments_) {
            const std::int64_t distance = segment->distance(centre, 0, clear_of);
            if (distance >= clear_of) continue;
            coverage.is_full = distance + half_diagonal <= falloff_.inner;
            if (coverage.is_full) break;
            if (!std::exchange(any_near, true)) distances.fill(static_cast<std::int32_t>(falloff_.outer));
            measure(*segment, corner, distances);
        }
        if (!any_near && !coverage.is_full) {
            if (!closed_ || !encloses(centre)) return false;
            coverage.is_full = true;
        }
        if (coverage.is_full) {
            coverage.strengths.fill(full_strength);
            return true;
        }
        for (std::int64_t z = 0; closed_ && z < condition_tile_side; ++z) negate_inside(corner, z, distances);
        return falloff_.to_strengths(distances, coverage.strengths);
    }

private:
    static UnitPoint texel_centre(UnitPoint corner, std::int64_t x, std::int64_t z) {
        return {corner.x + x * units_per_texel + units_per_texel / 2,
                corner.z + z * units_per_texel + units_per_texel / 2};
    }

    bool encloses(UnitPoint point) const {
        return std::ranges::count_if(segments_, [point](const Segment* s) { return s->crosses(point); }) % 2 == 1;
    }

    void measure(const Segment& segment, UnitPoint corner, Distances& distances) const {
        const auto texel = [](std::int64_t units) {
            return std::clamp<std::int64_t>(units / units_per_texel, 0, condition_tile_side - 1);
        };
        const std::int64_t least = std::max<std::int64_t>(falloff_.inner, 0);
        const std::int64_t last_x = texel(segment.box.max.x - corner.x);
        for (std::int64_t z = texel(segment.box.min.z - corner.z); z <= texel(segment.box.max.z - corner.z); ++z) {
            std::int32_t* const row = &distances[z * condition_tile_side];
            const auto is_within = [&](std::int64_t x) {
                const std::int64_t distance = segment.distance(texel_centre(corner, x, z), least, falloff_.outer);
                row[x] = std::min(row[x], static_cast<std::int32_t>(distance));
                return distance <= least;
            };
            // What is at full strength is convex, so only its two ends need to be found.
            std::int64_t first = texel(segment.box.min.x - corner.x);
            std::int64_t last = last_x;
            while (first <= last && !is_within(first)) ++first;
            while (last > first && !is_within(last)) --last;
            if (first < last) std::fill(row + first, row + last, static_cast<std::int32_t>(least));
        }
    }

    void negate_inside(UnitPoint corner, std::int64_t z, Distances& distances) const {
        const std::int64_t at_z = texel_centre(corner, 0, z).z;
        for (const Segment* segment : segments_) {
            if ((segment->a.z > at_z) == (segment->b.z > at_z)) continue;
            for (std::int64_t x = 0; x < condition_tile_side && segment->crosses(texel_centre(corner, x, z)); ++x) {
                distances[z * condition_tile_side + x] *= -1;
            }
        }
    }

    bool closed_;
    Falloff falloff_;
    std::int64_t z_;
    std::vector<const Segment*> segments_;
};

/// A cut or a burn.
struct Wound {
    std::uint32_t time = 0;
    std::uint32_t bits = 0;

    std::uint32_t strength() const { return bits & 15; }
    std::uint32_t height() const { return bits >> 4; }
    /// Its strength times 65,536, less what has grown back.
    std::uint64_t left(std::uint32_t now, std::uint32_t regrowth) const {
        const std::uint64_t whole = std::uint64_t{strength()} << 16;
        if (regrowth == never || now <= time) return whole;
        return now - time >= regrowth ? 0 : (whole * (regrowth - (now - time)) + regrowth - 1) / regrowth;
    }
};

struct Wounds {
    explicit Wounds(const TexelState& s)
        : cut{s.cut_time, s.cuts & 0xffff}, older{s.older_cut_time, s.cuts >> 16}, burn{s.burn_time, s.paint & 15} {}

    void store(TexelState& s) const {
        s = {cut.time, older.time, burn.time, cut.bits | older.bits << 16, (s.paint & ~15U) | burn.bits, s.tint};
    }

    void heal(std::uint32_t now, std::uint32_t slowest) {
        for (Wound* wound : {&cut, &older, &burn}) {
            if (slowest != never && now >= wound->time && now - wound->time >= slowest) *wound = {};
        }
        if (cut.bits == 0) cut = std::exchange(older, {});
    }

    /// Varieties grow back at their own rates, so a high cut may shorten one while an older, lower cut still holds
    /// another down. Two cuts are kept for that.
    void add_cut(Wound fresh, RegrowthSpan span) {
        const std::uint32_t now = fresh.time;
        for (const Wound& old : {cut, older}) {
            if (old.height() <= fresh.height() && old.left(now, span.quickest) >= fresh.left(now, never)) return;
        }
        const auto depth = [&](const Wound& old) -> std::uint64_t {
            const std::uint64_t left = old.left(now, span.slowest);
            if (fresh.height() <= old.height() && fresh.left(now, never) >= left) return 0;
            constexpr std::uint32_t metre = 500;
            return left * (std::max(cut.height(), older.height()) + metre - old.height());
        };
        const Wound kept = depth(cut) >= depth(older) ? cut : older;
        older = depth(kept) == 0 ? Wound{} : kept;
        cut = fresh;
    }

    Wound cut;
    Wound older;
    Wound burn;
};

/// Moves one byte of a word towards a target. `bias` is what the stored byte is less than its value.
void blend_byte(std::uint32_t& word, int byte, std::uint32_t target, std::uint32_t strength, std::uint32_t bias = 0) {
    const std::uint32_t old = ((word >> 8 * byte) + bias) & 255;
    const std::uint32_t mixed = (old * (full_strength - strength) + target * strength + 7) / full_strength;
    word = (word & ~(255U << 8 * byte)) | ((mixed - bias) & 255) << 8 * byte;
}

void paint_state(TexelState& state, EditKind kind, std::uint32_t value, std::uint32_t strength) {
    const bool clears = kind == EditKind::clear;
    if (clears || kind == EditKind::dryness) blend_byte(state.paint, 1, value, strength);
    if (clears || kind == EditKind::height_scale) blend_byte(state.paint, 2, clears ? 100 : value, strength, 100);
    if (clears || kind == EditKind::tint) {
        for (int byte = 0; byte < 4; ++byte) blend_byte(state.tint, byte, value >> 8 * byte & 255, strength);
    }
}

TexelState edited_state(TexelState state, const ConditionEdit& edit, std::uint32_t strength, RegrowthSpan span) {
    Wounds wounds(state);
    wounds.heal(edit.time, span.slowest);
    if (edit.kind == EditKind::cut && strength != 0) {
        // Rounded up to a quarter of a second, which keeps a mower's tiles to a few states.
        wounds.add_cut({(edit.time + 3) & ~3U, edit.value << 4 | strength}, span);
    } else if (edit.kind == EditKind::burn) {
        const Wound fire{edit.time, (edit.value * strength + 7) / full_strength};
        if (fire.left(edit.time, never) > wounds.burn.left(edit.time, span.quickest)) wounds.burn = fire;
    } else if (edit.kind == EditKind::clear) {
        for (Wound* wound : {&wounds.cut, &wounds.older, &wounds.burn}) {
            const std::uint32_t left = wound->strength() * (full_strength - strength) / full_strength;
            *wound = left == 0 ? Wound{} : Wound{wound->time, wound->height() << 4 | left};
        }
        wounds.heal(edit.time, never);
    }
    wounds.store(state);
    paint_state(state, edit.kind, edit.value, strength);
    return state;
}

LayerWords edited_layer(LayerView old, const ConditionEdit& edit, const Coverage& coverage, RegrowthSpan span) {
    constexpr std::uint32_t levels = full_strength + 1;
    if (old.count() == 1 && coverage.is_full)
        return uniform_layer(edited_state(old.state(0), edit, full_strength, span));
    LayerBuilder builder(old.count() * levels);
    TexelIndices indices;
    old.unpack(indices);
    // Each pair of an old state and a strength is worked out once.
    constexpr std::uint16_t unknown = 0xffff;
    std::vector<std::uint16_t> known(old.count() * levels, unknown);
    for (std::uint32_t texel = 0; texel < tile_texels; ++texel) {
        const std::uint32_t strength = coverage.strengths[texel];
        std::uint16_t& index = known[indices[texel] * levels + strength];
        if (index == unknown) index = builder.add(edited_state(old.state(indices[texel]), edit, strength, span));
        indices[texel] = index;
    }
    return builder.finish(indices);
}

}  // namespace

TypeKey type_key(std::string_view name) { return TypeKey{static_cast<std::uint64_t>(variety_id(name, "")) | 1}; }

ConditionEdit edit_over(const Footprint& where) {
    const Result<Area> area = Area::create(where.shape);
    if (!area) throw Failure(area.error().message, area.error().kind);
    Checks checks("footprint");
    checks.within("soft_edge", where.soft_edge, {0, max_soft_edge});
    if (!checks.status()) throw Failure(checks.status().error().message);

    const Chain& chain = Outline::of(*area).chain;
    ConditionEdit edit{
        .closed = chain.closed, .radius = to_units(chain.radius), .soft_edge = to_units(where.soft_edge)};
    for (const Vec2d point : chain.points) edit.points.push_back({to_units(point.x), to_units(point.z)});
    // A closed chain repeats its first point, and a circle its only one.
    if (chain.closed || std::holds_alternative<Circle>(where.shape)) edit.points.pop_back();
    const auto is_smooth = [](const auto& kind) {
        if constexpr (requires { kind.smooth; }) return kind.smooth;
        return false;
    };
    if (edit.points.size() > max_edit_points && std::visit(is_smooth, where.shape)) {
        throw Failure("footprint: smooth turns its points into " + std::to_string(edit.points.size()) +
                      ", and the limit is " + std::to_string(max_edit_points) + "; split it");
    }
    return edit;
}

void check_edit(const ConditionEdit& edit) {
    constexpr std::uint32_t greatest[] = {4000, full_strength, 255, 0xffffffff, 200, 0, never, never};
    if (edit.kind > EditKind::variety_regrowth) throw Failure("an edit is of no known kind");
    if (edit.value > greatest[static_cast<std::size_t>(edit.kind)] || (!edit.has_shape() && edit.value == 0) ||
        edit.time > max_game_steps) {
        throw Failure("an edit's value or time is out of range");
    }
    if (!edit.has_shape()) return;
    if (edit.points.empty() || edit.points.size() > max_edit_points) {
        throw Failure("footprint: points must number 1 to 1024, not " + std::to_string(edit.points.size()));
    }
    const UnitBox box = box_of(edit.points, edit.radius);
    if (std::max(box.max.x - box.min.x, box.max.z - box.min.z) > max_edit_span) {
        throw Failure("footprint: the shape spans more than 1000 m; split it");
    }
    if (std::max({-box.min.x, -box.min.z, box.max.x, box.max.z}) > to_units(limits::max_coordinate) + max_edit_span ||
        edit.soft_edge > to_units(max_soft_edge) || (edit.closed && edit.radius != 0)) {
        throw Failure("an edit's shape is out of range");
    }
}

CellRange texels_in(const Rect& rect) {
    // A shape near the world's edge reaches beyond it, and what it did there can be saved too.
    constexpr double reach = limits::max_coordinate + 2000;
    Checks checks("the rectangle");
    for (const Vec2d corner : {rect.min, rect.max}) checks.within("a corner", corner, {-reach, reach});
    if (!checks.status()) throw Failure(checks.status().error().message);
    if (rect.min.x > rect.max.x || rect.min.z > rect.max.z) throw Failure("the rectangle is inside out");
    const auto edge = [](double metres) {
        return static_cast<std::int32_t>(std::ceil(metres * condition_texels_per_metre - 0.5));
    };
    return {{edge(rect.min.x), edge(rect.min.z)}, {edge(rect.max.x), edge(rect.max.z)}};
}

CellRange texels_under(const ConditionEdit& edit) {
    const UnitBox box = box_of(edit.points, Falloff(edit).outer);
    static_assert(units_per_texel == 1 << 6);
    const auto texel = [](std::int64_t units) { return static_cast<std::int32_t>(units >> 6); };
    return {{texel(box.min.x), texel(box.min.z)}, {texel(box.max.x) + 1, texel(box.max.z) + 1}};
}

void for_each_covered_tile(const ConditionEdit& edit, const std::function<void(Cell, const Coverage&)>& visit) {
    const std::size_t count = edit.points.size();
    std::vector<Segment> segments;
    segments.reserve(count);
    for (std::size_t i = 0; i < (edit.closed || count == 1 ? count : count - 1); ++i) {
        segments.emplace_back(edit.points[i], edit.points[(i + 1) % count], Falloff(edit).outer);
    }
    const CellRange texels = texels_under(edit);
    static_assert(condition_tile_side == 1 << 5);
    Coverage coverage;
    for (std::int32_t z = texels.min.z >> 5; z <= (texels.max.z - 1) >> 5; ++z) {
        const RowCoverage row(edit, segments, z);
        for (std::int32_t x = texels.min.x >> 5; x <= (texels.max.x - 1) >> 5; ++x) {
            if (row.find(x, coverage)) visit({x, z}, coverage);
        }
    }
}

TilePtr edited_tile(const ConditionTile* tile, const ConditionEdit& edit, const Coverage& coverage, RegrowthSpan span) {
    static constexpr Coverage nowhere{};
    return with_layers(tile, edit.types, [&](LayerView old, bool is_named) {
        return edited_layer(old, edit, is_named ? coverage : nowhere, span);
    });
}

TexelState with_value(TexelState state, EditKind kind, std::uint32_t value) {
    paint_state(state, kind, value, full_strength);
    return state;
}

TilePtr regrown_tile(const ConditionTile& tile) {
    const ConditionEdit last_moment{.time = never};
    return edited_tile(&tile, last_moment, {}, {0, 0});
}

}  // namespace sward::detail
