#include "sward/canopy.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "canopy/stands.hpp"
#include "support/checks.hpp"

namespace sward {
namespace {

using detail::Stand;
using detail::Stands;

/// Leaves that fall at random cover a tenth of the ground when their area is this share of it.
constexpr float tenth_covered = 0.105F;
constexpr double longest_line = 10'000;
constexpr double fine_step = 0.25;

/// The greatest height with enough leaf above it, where no stand is taller than its ceiling. Thin grass, with less
/// `cover` in all, never covers a tenth of the ground, and has the height of its upper leaves.
float level_of(std::span<const Stand> stands, std::span<const float> ceilings, float cover) {
    if (!(cover > 0)) return 0;
    const float enough = std::min(tenth_covered, 0.4F * cover);
    const auto surplus_at = [&](float height) {
        float above = 0;
        for (std::size_t i = 0; i < stands.size(); ++i) {
            above += static_cast<float>(height <= ceilings[i]) * stands[i].cover_above(height);
        }
        return above - enough;
    };
    // Indexed, and not chosen by a branch that can't be predicted.
    std::array<float, 2> ends{0, std::ranges::max(ceilings)};
    std::array<float, 2> surplus{cover - enough, surplus_at(ends[1])};
    if (surplus[1] >= 0) return ends[1];
    for (int step = 0; step < 5; ++step) {
        const float middle = (ends[0] + ends[1]) / 2;
        const float there = surplus_at(middle);
        ends[there < 0] = middle;
        surplus[there < 0] = there;
    }
    return ends[0] + (ends[1] - ends[0]) * surplus[0] / (surplus[0] - surplus[1]);
}

float canopy_height(std::span<const Stand> stands, std::uint32_t now) {
    std::array<float, limits::max_varieties> room;
    const std::span<float> ceilings(room.data(), stands.size());
    float cover = 0;
    for (std::size_t i = 0; i < stands.size(); ++i) {
        ceilings[i] = stands[i].top();
        cover += stands[i].cover();
    }
    const float whole = level_of(stands, ceilings, cover);
    if (whole == 0 || std::ranges::none_of(stands, &Stand::is_wounded)) return whole;
    float cover_left = 0;
    bool is_shortened = false;
    for (std::size_t i = 0; i < stands.size(); ++i) {
        const float uncut = std::min(ceilings[i], whole);
        ceilings[i] = stands[i].standing(now, uncut);
        cover_left += stands[i].cover() * (ceilings[i] / uncut);
        is_shortened = is_shortened || ceilings[i] < uncut;
    }
    return is_shortened ? level_of(stands, ceilings, cover_left) : whole;
}

bool is_in_world(Vec2d p) { return std::abs(p.x) <= limits::max_coordinate && std::abs(p.z) <= limits::max_coordinate; }

Error off_world(const char* call, const char* name, Vec2d point) {
    detail::Checks checks(call);
    checks.within(name, point, detail::coordinate_range);
    return checks.status().error();
}

/// A line, cut into pieces that each stand over one sample of the canopy.
class SightLine {
public:
    struct Piece {
        double start = 0;  // as a share of the line
        double end = 0;
        float first = 0;  // the heights of its ends above the ground
        float last = 0;
    };

    SightLine(const Vec3d& from, const Vec3d& to)
        : from_(from),
          along_{to.x - from.x, to.y - from.y, to.z - from.z},
          run_(std::sqrt(along_.x * along_.x + along_.z * along_.z)),
          length_(std::sqrt(run_ * run_ + along_.y * along_.y)) {}

    static Status check(const char* call, const Vec3d& from, const Vec3d& to) {
        detail::Checks checks(call);
        for (const auto& [name, end] : {std::pair("from", from), std::pair("to", to)}) {
            for (const double metres : {end.x, end.y, end.z}) checks.within(name, metres, detail::coordinate_range);
        }
        checks.within("the line's length", SightLine(from, to).length(), {0, longest_line});
        return checks.status();
    }

    double run() const { return run_; }
    const Vec3d& along() const { return along_; }
    double length() const { return length_; }
    Vec3d at(double share) const {
        return {from_.x + along_.x * share, from_.y + along_.y * share, from_.z + along_.z * share};
    }

    /// Visits the pieces that come within reach of the grass, in order, until the visitor returns true. Whatever the
    /// step, those near the ends are fine: what one hides behind is there, and mustn't be stepped over from afar.
    template <class Visit>
    void walk(const Stands& stands, double step, Visit visit) const {
        Stands::Probe probe(stands);
        const auto stretch = [&](double start, double end, double metres) {
            const int count = std::max(static_cast<int>(std::ceil(run_ * (end - start) / metres)), 1);
            const double share = (end - start) / count;
            for (int i = 0; i < count; ++i) {
                const std::optional<Piece> piece = piece_at(probe, start + i * share, share, stands.ceiling());
                if (piece && visit(*piece, probe.stands())) return true;
            }
            return false;
        };
        if (step <= fine_step) {
            stretch(0, 1, fine_step);
            return;
        }
        const double near_end = 3 / run_;
        if (!stretch(0, near_end, fine_step) && !stretch(near_end, 1 - near_end, step))
            stretch(1 - near_end, 1, fine_step);
    }

private:
    std::optional<Piece> piece_at(Stands::Probe& probe, double start, double share, float ceiling) const {
        const Vec3d middle = at(start + share / 2);
        const std::optional<GroundPoint> ground = probe.move_to({middle.x, middle.z});
        if (!ground) return std::nullopt;
        const Vec3f& n = ground->normal;
        const double climb = (along_.y + (along_.x * n.x + along_.z * n.z) / std::max(n.y, 0.05F)) * share / 2;
        const double height = middle.y - ground->height;
        if (height - std::abs(climb) > ceiling || height + std::abs(climb) < 0) return std::nullopt;
        return Piece{start, start + share, static_cast<float>(height - climb), static_cast<float>(height + climb)};
    }

    Vec3d from_;
    Vec3d along_;
    double run_;
    double length_;
};

/// The leaf area that a line would meet, for each square metre of its cross-section, if all of it were like this piece.
float leaves_along(const SightLine& line, const SightLine::Piece& piece, std::span<const Stand> stands,
                   std::uint32_t now) {
    constexpr float thinnest = 0.005F;
    const float low = std::min(piece.first, piece.last);
    const float depth = std::max(std::abs(piece.last - piece.first), thinnest);
    const auto run = static_cast<float>(line.run());
    const Vec3f along{static_cast<float>(line.along().x), static_cast<float>(line.along().y),
                      static_cast<float>(line.along().z)};
    float met = 0;
    for (const Stand& stand : stands) {
        const float bottom = std::max(low, 0.0F);
        const float top = std::min(low + depth, stand.standing(now, stand.top()));
        if (top <= bottom) continue;
        const detail::LeafArea from = stand.above(bottom);
        const detail::LeafArea to = stand.above(top);
        const float side = from.side - to.side;
        const float down = (from.plan - to.plan) * -along.y;
        // A line that descends the way that blades lean meets their backs. One that descends against it runs between
        // them.
        const float with = stand.facing.x * along.x + stand.facing.z * along.z;
        const float unison = stand.facing.x * stand.facing.x + stand.facing.z * stand.facing.z;
        const float squared = side * side * (run * run + 0.8F * (2 * with * with - unison * run * run)) + down * down +
                              2.5F * side * with * down;
        met += std::sqrt(std::max(squared, 0.0F));
    }
    return met / depth;
}

}  // namespace

Status Canopy::set_look(LookHandle handle, const Look& look) {
    return detail::without_exceptions([&]() -> Status {
        if (Status status = validate(look); !status) return status;
        stands_.set_look(handle, look);
        return {};
    });
}

Status Canopy::set_season(const Season& season) {
    return detail::without_exceptions([&]() -> Status {
        if (Status status = validate(season); !status) return status;
        stands_.set_season(season);
        return {};
    });
}

Season Canopy::season() const noexcept { return stands_.season(); }

Result<double> Canopy::height_at(Vec2d point) const {
    return detail::without_exceptions([&]() -> Result<double> {
        if (!is_in_world(point)) return off_world("height_at", "point", point);
        Stands::Probe probe(stands_);
        return probe.move_to(point) ? canopy_height(probe.stands(), stands_.condition().now()) : 0.0;
    });
}

Result<std::optional<CanopyHit>> Canopy::raycast(const Vec3d& from, const Vec3d& to) const {
    return detail::without_exceptions([&]() -> Result<std::optional<CanopyHit>> {
        if (const Status status = SightLine::check("raycast", from, to); !status) return status.error();
        const SightLine line(from, to);
        std::optional<CanopyHit> hit;
        line.walk(stands_, fine_step, [&](const SightLine::Piece& piece, std::span<const Stand> stands) {
            const float lowest = std::min(piece.first, piece.last);
            if (std::ranges::all_of(stands, [lowest](const Stand& stand) { return stand.top() < lowest; }))
                return false;
            const float height = canopy_height(stands, stands_.condition().now());
            if (height == 0 || lowest > height) return false;
            const double entry = std::clamp(piece.first, 0.0F, height);
            const double into = entry == piece.first || piece.last == piece.first
                                    ? 0
                                    : (entry - piece.first) / (double{piece.last} - piece.first);
            const double share = piece.start + (piece.end - piece.start) * into;
            hit = CanopyHit{line.at(share), share * line.length()};
            return true;
        });
        return hit;
    });
}

Result<double> Canopy::hidden(const Vec3d& from, const Vec3d& to) const {
    return detail::without_exceptions([&]() -> Result<double> {
        if (const Status status = SightLine::check("hidden", from, to); !status) return status.error();
        const SightLine line(from, to);
        constexpr double opaque = 8;
        double depth = 0;
        const double step = std::clamp(line.run() / 128, fine_step, 1.0);
        line.walk(stands_, step, [&](const SightLine::Piece& piece, std::span<const Stand> stands) {
            depth += (piece.end - piece.start) * leaves_along(line, piece, stands, stands_.condition().now());
            return depth >= opaque;
        });
        return depth >= opaque ? 1 : detail::share_stopped(depth);
    });
}

}  // namespace sward
