#include "world/marked_grass.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <sward/condition_tiles.hpp>
#include <sward/io/limits.hpp>

namespace sward::viewer {
namespace {

/// An undo that reaches back past these makes all the marks again.
constexpr std::size_t max_under_bytes = std::size_t{64} << 20;

/// As the condition counts it.
double in_whole_steps(double seconds) {
    return std::floor(seconds * condition_steps_per_second) / condition_steps_per_second;
}

}  // namespace

Result<MarkedGrass> MarkedGrass::create(Condition& condition, const io::WorldCondition& wanted) {
    if (Status set = condition.set_limits(condition_limits); !set) return set.error();
    Result<Bytes> untouched = condition.save();
    if (!untouched) return untouched.error();
    MarkedGrass marked(condition, *std::move(untouched));
    if (Status made = marked.make_all(wanted); !made) return made.error();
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

io::WorldCondition MarkedGrass::aged() const {
    io::WorldCondition world = made_;
    if (!is_made_) return world;
    const bool grows_back = io::grows_back(world);
    for (std::size_t i = 0; i < world.marks.size(); ++i) {
        io::Mark& mark = world.marks[i];
        const double age = in_whole_steps(condition_->time()) - in_whole_steps(made_at_[i]);
        // A burn's embers go out even where nothing grows back.
        const bool shows = mark.kind == io::MarkKind::burn || (mark.kind == io::MarkKind::cut && grows_back);
        if (mark.age || (shows && age > 0)) mark.age = std::clamp(age, 0.0, limits::max_mark_age);
    }
    return world;
}

Status MarkedGrass::change_to(const io::WorldCondition& wanted) {
    const auto kept =
        static_cast<std::size_t>(std::ranges::mismatch(made_.marks, wanted.marks).in1 - made_.marks.begin());
    const std::span<const io::Mark> added = std::span(wanted.marks).subspan(kept);
    if (!is_made_ || wanted.regrowth != made_.regrowth || wanted.variety_regrowth != made_.variety_regrowth ||
        std::ranges::any_of(added, [](const io::Mark& mark) { return mark.age.has_value(); })) {
        return start_afresh(wanted, 0);
    }
    if (made_.marks.size() - kept > under_.size()) return start_afresh(wanted, kept);
    for (; made_.marks.size() > kept; made_.marks.pop_back(), made_at_.pop_back(), under_.pop_back()) {
        if (Status loaded = condition_->load(under_.back()); !loaded) return loaded;
        under_bytes_ -= under_.back().size();
    }
    for (const io::Mark& mark : added) {
        const Result<Rect> rect = io::ground_under(mark);
        Result<Bytes> under = rect ? condition_->save(*rect) : rect.error();
        if (!under) return under.error();
        if (Status applied = io::apply_mark(mark, *condition_); !applied) return applied;
        made_.marks.push_back(mark);
        made_at_.push_back(condition_->time());
        remember(*std::move(under));
    }
    return {};
}

Status MarkedGrass::start_afresh(const io::WorldCondition& wanted, std::size_t kept) {
    io::WorldCondition dated = wanted;
    std::ranges::copy_n(aged().marks.begin(), static_cast<std::ptrdiff_t>(kept), dated.marks.begin());
    is_made_ = false;
    under_.clear();
    under_bytes_ = 0;
    if (Status loaded = condition_->load(untouched_); !loaded) return loaded;
    if (Status made = make_all(dated); !made) return made;
    made_ = wanted;
    is_made_ = true;
    return {};
}

Status MarkedGrass::make_all(const io::WorldCondition& world) {
    if (Status applied = io::apply_condition(world, *condition_); !applied) return applied;
    made_at_.resize(world.marks.size());
    double age = 0;
    for (std::size_t i = world.marks.size(); i-- > 0;) {
        age = world.marks[i].age.value_or(age);
        made_at_[i] = condition_->time() - age;
    }
    return {};
}

void MarkedGrass::remember(Bytes under) {
    under_bytes_ += under.size();
    under_.push_back(std::move(under));
    for (; under_bytes_ > max_under_bytes && under_.size() > 1; under_.pop_front())
        under_bytes_ -= under_.front().size();
}

}  // namespace sward::viewer
