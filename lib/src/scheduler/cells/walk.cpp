// One page against the bands and the tiers.
#include <algorithm>
#include <optional>

#include "scheduler/cells/cells.hpp"

namespace sward::detail {

/// Walks a measured page's varieties, and keeps the least distance by which anything in it is from changing.
class Cells::Walk {
public:
    Walk(Cells& cells, Page& page, bool may_find, bool tiers_are_due)
        : cells_(cells), page_(page), may_find_(may_find), tiers_are_due_(tiers_are_due), boxes_(page) {}

    void run(std::size_t variety) {
        if (!ranges_) ranges_ = boxes_.distances(cells_.views_.range().index());
        const Band& band = cells_.bands_[variety];
        const CellMask before = page_.lanes().empty() ? 0 : page_.lanes()[variety].wanted;
        CellMask leaving = 0;
        CellMask coming = 0;
        for_each_bit(band.guard == unlimited ? 0 : page_.all(), [&](std::size_t index) {
            const double distance = (*ranges_)[index];
            const bool wanted = distance <= ((before & bit(index)) != 0 ? band.discard : band.guard);
            leeway_ = std::min(leeway_, wanted ? band.discard - distance : distance - band.guard);
            (wanted ? coming : leaving) |= bit(index);
        });
        leaving &= before;
        coming = (band.guard == unlimited ? page_.all() : coming) & ~before;

        if (leaving != 0) page_.drop(leaving, variety);
        if (tiers_are_due_) change_tiers(before & ~leaving, variety);
        if (may_find_) for_each_bit(coming, [&](std::size_t index) { find(index, variety); });
        has_changed_ = has_changed_ || leaving != 0 || (may_find_ && coming != 0);
        has_more_to_find_ = has_more_to_find_ || (!may_find_ && coming != 0);
    }

    double leeway() const { return leeway_; }
    double tier_leeway() const { return tier_leeway_; }
    bool has_changed() const { return has_changed_; }
    bool has_more_to_find() const { return has_more_to_find_; }

private:
    double detail_distance(std::size_t index, const TierLadder& ladder) {
        if (!ladder.thins()) return 0;
        if (!details_) details_ = boxes_.distances(cells_.views_.detail().index());
        return (*details_)[index];
    }

    void change_tiers(CellMask cells, std::size_t variety) {
        const TierLadder& ladder = cells_.ladders_[variety];
        for_each_bit(cells, [&](std::size_t index) {
            const Tier tier = page_.lanes()[variety].tiers[index];
            const double distance = detail_distance(index, ladder);
            const Tier next = ladder.after(tier, distance);
            if (next != tier) {
                page_.set_tier(index, variety, next);
                cells_.result_.retiered.push_back(&page_.at(index, variety));
            }
            tier_leeway_ = std::min(tier_leeway_, ladder.leeway(next, distance));
        });
    }

    void find(std::size_t index, std::size_t variety) {
        const TierLadder& ladder = cells_.ladders_[variety];
        const double distance = detail_distance(index, ladder);
        const Tier tier = ladder.first(distance);
        tier_leeway_ = std::min(tier_leeway_, ladder.leeway(tier, distance));
        cells_.result_.found.push_back(&page_.want(index, variety, tier, *cells_.plan_));
        ++cells_.result_.effort;
    }

    Cells& cells_;
    Page& page_;
    bool may_find_;
    bool tiers_are_due_;
    Page::Boxes boxes_;
    std::optional<Page::Distances> ranges_;
    std::optional<Page::Distances> details_;
    double leeway_ = unlimited;
    double tier_leeway_ = unlimited;
    bool has_changed_ = false;
    bool has_more_to_find_ = false;
};

void Cells::walk(Page& page, bool may_find) {
    const ViewIndex& views = views_.range().index();
    if (may_find) page.waits_for_finder = false;
    double leeway = unlimited;
    if (band_reach_ > 0) leeway = band_reach_;
    // Tiers keep their own time, so they change on the same tick however often the page is walked for its bands.
    const bool tiers_are_due = page.tiers_due <= travel_ || page.has_stale_heights() || !page.has_wanted_cells();
    if (tiers_are_due) page.tiers_due = tier_reach_ > 0 ? travel_ + tier_reach_ - travel_margin : unlimited;

    // That limit is for jumps. It differs from page to page, or all that were found together would wake together.
    const Cell corner = page.cells().min;
    leeway *= 0.5 + 0x1p-33 * mix32(mix32(static_cast<std::uint32_t>(corner.x)) + static_cast<std::uint32_t>(corner.z));

    bool has_more_to_find = false;
    if (page.is_measured()) measure(page);
    double nearest = views.least_distance(page.box());
    if (!page.is_measured() && nearest <= widest_guard_) {
        has_more_to_find = !may_find;
        if (may_find) measure(page);
        nearest = views.least_distance(page.box());
    }
    if (page.is_measured() && (nearest <= widest_guard_ || page.has_wanted_cells())) {
        Walk walk(*this, page, may_find, tiers_are_due);
        VarietySet walked;
        for (std::size_t variety = 0; variety < bands_.size(); ++variety) {
            const bool has_wanted = !page.lanes().empty() && page.lanes()[variety].wanted != 0;
            if (gate_ && !has_wanted && nearest > bands_[variety].guard) {
                leeway = std::min(leeway, nearest - bands_[variety].guard);
                continue;
            }
            walked.set(variety);
            walk.run(variety);
        }
        count_visit(page, walked);
        leeway = std::min(leeway, walk.leeway());
        page.tiers_due = std::min(page.tiers_due, travel_ + walk.tier_leeway() - travel_margin);
        has_more_to_find = walk.has_more_to_find();
        if (walk.has_changed()) ranking_.touch(page);
    } else if (!has_more_to_find) {
        leeway = std::min(leeway, nearest - widest_guard_);
    }

    if (has_more_to_find) {
        if (!std::exchange(page.waits_for_finder, true)) finder_.defer(page);
    } else if (widest_guard_ != unlimited && !page.has_wanted_cells()) {
        const double inside = finder_.keep_distance() - views.plan_distance(page.box().rect);
        if (inside < 0) return erase(page);
        leeway = std::min(leeway, inside);
    }
    sleepers_.set({std::min(travel_ + leeway - travel_margin, page.tiers_due), &page});
}

}  // namespace sward::detail
