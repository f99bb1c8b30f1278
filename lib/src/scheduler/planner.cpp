#include "scheduler/planner.hpp"

#include <algorithm>
#include <utility>

#include "scatter/sowing.hpp"
#include "scheduler/terrain.hpp"

namespace sward::detail {

void Planner::set_types(std::vector<GrassType> types) {
    std::vector<std::string> lost = lost_names_;
    for (const GrassType& type : types_) lost.push_back(type.name);
    std::erase_if(lost, [&types](const std::string& name) { return has_type(types, name); });
    lost_names_ = std::move(lost);
    types_ = std::move(types);
    outdated_ = true;
}

Status Planner::set_settings(const Settings& settings) {
    if (settings == settings_) return {};
    if (Status status = validate(settings); !status) return status;
    settings_ = settings;
    outdated_ = true;
    return {};
}

PlanPtr Planner::update_plan(const Renderer* renderer) {
    const PatchContent content = renderer ? renderer->content() : content_;
    if (!outdated_ && content == content_) return nullptr;
    auto plan = std::make_shared<const Plan>(
        make_plan(grid_, renderer ? types() : std::span<const GrassType>{}, settings_, content, *plan_));
    content_ = content;
    outdated_ = false;
    return std::exchange(plan_, std::move(plan));
}

bool Planner::any_thins() const { return std::ranges::any_of(ladders_, &TierLadder::thins); }

void Planner::update_ladders(std::span<const Thinning> thinning) {
    if (ladders_from_ == plan_->serial && std::ranges::equal(thinning, thinning_)) return;
    ladders_from_ = 0;
    thinning_.assign(thinning.begin(), thinning.end());
    ladders_.assign(thinning.size(), {});
    for (std::size_t variety = 0; settings_.tiers && variety < thinning.size(); ++variety) {
        ladders_[variety] = {thinning[variety], most_candidates(plan_->recipes[variety]->placement),
                             settings_.guard_band, settings_.discard_band};
    }
    ladders_from_ = plan_->serial;
}

std::vector<std::string> Planner::take_lost_names() noexcept { return std::exchange(lost_names_, {}); }

std::vector<LookHandle> Planner::look_handles() const {
    std::vector<LookHandle> looks;
    for (const GrassType& type : types_) {
        for (const Variety& variety : type.varieties) looks.push_back(variety.look);
    }
    for (const VarietyInfo& variety : *plan_->varieties) looks.push_back(variety.look);
    std::sort(looks.begin(), looks.end());
    looks.erase(std::unique(looks.begin(), looks.end()), looks.end());
    return looks;
}

}  // namespace sward::detail
