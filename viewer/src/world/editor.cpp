#include "world/editor.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sward::viewer {

Status Editor::drag(const Brush& brush, Vec2d from, Vec2d to, double seconds) {
    Ground ground = world_->ground();
    const double gaps = 3 * std::hypot(to.x - from.x, to.z - from.z) / effective_radius(brush, ground.terrain.layout());
    // A longer jump is the cursor slipping over a crest, and the ground between was never under it.
    constexpr double max_gaps = 64;
    const int dabs = gaps < max_gaps ? static_cast<int>(gaps) + 1 : 1;
    std::optional<Rect> changed;
    for (int i = 1; i <= dabs; ++i) {
        const double along = static_cast<double>(i) / dabs;
        const Vec2d centre{std::lerp(from.x, to.x, along), std::lerp(from.z, to.z, along)};
        if (const auto rect = dab(ground, brush, centre, seconds / dabs))
            changed = united(changed.value_or(*rect), *rect);
    }
    if (!changed) return {};

    Snapshot before = snapshot();
    world_->set_stroke_open(true);
    if (Status edited = world_->edit_ground(std::move(ground.edits), *changed); !edited) return edited;
    Snapshot& step = record(std::move(before));
    step.changed_ground = united(step.changed_ground.value_or(*changed), *changed);
    return {};
}

Status Editor::replant(const io::WorldDescription& description) {
    Snapshot before = snapshot();
    if (Status replanted = world_->replant(description); !replanted) return replanted;
    record(std::move(before)).replanted = true;
    planting_ = state_;
    return {};
}

void Editor::finish_step() {
    step_open_ = false;
    world_->set_stroke_open(false);
}

void Editor::set_saved(bool saved) {
    finish_step();
    saved_state_ = saved ? std::optional(state_) : std::nullopt;
    if (saved) set_planting_saved();
}

void Editor::move_to(World& world) {
    world_ = &world;
    set_saved(false);
    saved_planting_.reset();
}

void Editor::forget_history() {
    finish_step();
    undo_.clear();
    redo_.clear();
}

void Editor::push(std::vector<Snapshot>& stack, Snapshot whole) {
    if (!stack.empty()) {
        std::vector<io::Mark>& marks = stack.back().description.condition.marks;
        const auto own = std::ranges::mismatch(marks, whole.description.condition.marks).in1;
        stack.back().shared_marks = static_cast<std::size_t>(own - marks.begin());
        marks = std::vector<io::Mark>(own, marks.end());
    }
    stack.push_back(std::move(whole));
}

void Editor::pop(std::vector<Snapshot>& stack) {
    std::vector<io::Mark> marks = std::move(stack.back().description.condition.marks);
    stack.pop_back();
    if (stack.empty()) return;
    std::vector<io::Mark>& own = stack.back().description.condition.marks;
    marks.resize(std::exchange(stack.back().shared_marks, 0));
    marks.insert(marks.end(), own.begin(), own.end());
    own = std::move(marks);
}

Editor::Snapshot& Editor::record(Snapshot before) {
    if (!std::exchange(step_open_, true)) {
        if (undo_.size() == max_steps) undo_.erase(undo_.begin());
        push(undo_, std::move(before));
        redo_.clear();
        state_ = ++states_made_;
    }
    return undo_.back();
}

Status Editor::travel(std::vector<Snapshot>& from, std::vector<Snapshot>& to) {
    finish_step();
    if (from.empty()) return {};
    const Snapshot& target = from.back();
    Snapshot here = snapshot();
    here.changed_ground = target.changed_ground;
    here.replanted = target.replanted;

    if (target.replanted) {
        if (Status replanted = world_->replant(target.description); !replanted) return replanted;
    }
    if (target.changed_ground) {
        if (Status edited = world_->edit_ground(target.edits, *target.changed_ground); !edited) return edited;
    }
    state_ = target.state;
    planting_ = target.planting;
    pop(from);
    push(to, std::move(here));
    return {};
}

}  // namespace sward::viewer
