#include "world/marked_grass.hpp"

#include <algorithm>
#include <utility>

namespace sward::viewer {
namespace {

/// Images over a whole terrain need more than a game's cuts do.
constexpr std::size_t condition_bytes = std::size_t{1} << 30;

Result<Rect> ground_under(const io::Mark& mark) {
    if (mark.image && mark.image->pixels) return mark.image->pixels->rect;
    const Result<Area> area = Area::create(mark.shape);
    if (!area) return area.error();
    const auto [low, high] = area->bounds();
    const double margin = mark.soft_edge + 0.125;  // paint is smoothed over a texel
    return Rect{{low.x - margin, low.z - margin}, {high.x + margin, high.z + margin}};
}

}  // namespace

Result<MarkedGrass> MarkedGrass::create(Condition& condition, const io::WorldCondition& wanted) {
    if (Status set = condition.set_limits({.memory_bytes = condition_bytes}); !set) return set.error();
    Result<Bytes> untouched = condition.save();
    if (!untouched) return untouched.error();
    if (Status applied = io::apply_condition(wanted, condition); !applied) return applied.error();
    MarkedGrass marked(condition, *std::move(untouched));
    marked.made_ = wanted;
    return marked;
}

Status MarkedGrass::set(const io::WorldCondition& wanted) {
    if (is_made_ && wanted == made_) return {};
    const io::WorldCondition before = made_;
    Status changed = change_to(wanted);
    if (!changed && !change_to(before)) is_made_ = false;
    return changed;
}

Status MarkedGrass::change_to(const io::WorldCondition& wanted) {
    const auto kept =
        static_cast<std::size_t>(std::ranges::mismatch(made_.marks, wanted.marks).in1 - made_.marks.begin());
    if (!is_made_ || wanted.regrowth != made_.regrowth || wanted.variety_regrowth != made_.variety_regrowth ||
        made_.marks.size() - kept > under_.size()) {
        return start_afresh(wanted);
    }
    for (; made_.marks.size() > kept; made_.marks.pop_back(), under_.pop_back()) {
        if (Status loaded = condition_->load(under_.back()); !loaded) return loaded;
    }
    for (const io::Mark& mark : std::span(wanted.marks).subspan(kept)) {
        const Result<Rect> rect = ground_under(mark);
        Result<Bytes> under = rect ? condition_->save(*rect) : rect.error();
        if (!under) return under.error();
        if (Status applied = io::apply_mark(mark, *condition_); !applied) return applied;
        made_.marks.push_back(mark);
        under_.push_back(*std::move(under));
    }
    return {};
}

Status MarkedGrass::start_afresh(const io::WorldCondition& wanted) {
    is_made_ = false;
    under_.clear();
    if (Status loaded = condition_->load(untouched_); !loaded) return loaded;
    if (Status applied = io::apply_condition(wanted, *condition_); !applied) return applied;
    made_ = wanted;
    is_made_ = true;
    return {};
}

}  // namespace sward::viewer
