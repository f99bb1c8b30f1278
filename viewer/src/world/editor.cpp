#include "world/editor.hpp"

#include <utility>

namespace sward::viewer {

Status Editor::apply(const Brush& brush, Vec2d centre, double seconds) {
    Ground ground = world_->ground();
    const std::optional<Rect> changed = dab(ground, brush, centre, seconds);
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
    return {};
}

void Editor::finish_step() {
    step_open_ = false;
    world_->set_stroke_open(false);
}

Status Editor::save(const std::filesystem::path& path) {
    finish_step();
    Status saved = world_->save(path);
    if (saved) saved_state_ = state_;
    return saved;
}

Editor::Snapshot& Editor::record(Snapshot before) {
    if (!std::exchange(step_open_, true)) {
        if (undo_.size() == max_steps) undo_.erase(undo_.begin());
        undo_.push_back(std::move(before));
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
    from.pop_back();
    to.push_back(std::move(here));
    return {};
}

}  // namespace sward::viewer
