#pragma once

#include <span>
#include <string>
#include <vector>

#include "scheduler/plan.hpp"

namespace sward::detail {

/// The host's types and settings, and the plan and the tiers that a tick makes of them.
class Planner {
public:
    Planner(const Grid& grid, std::vector<GrassType> types, const Settings& settings)
        : grid_(grid), types_(std::move(types)), settings_(settings) {}

    std::span<const GrassType> types() const { return types_; }
    const Settings& settings() const { return settings_; }
    /// They must be valid on the grid.
    void set_types(std::vector<GrassType> types);
    Status set_settings(const Settings& settings);
    void note_new_renderer() noexcept { outdated_ = true; }

    const PlanPtr& plan() const { return plan_; }
    /// Makes a new plan if anything has changed, and returns the one that it replaces. Without a renderer nothing
    /// grows.
    PlanPtr update_plan(const Renderer* renderer);

    /// One for each variety of the plan.
    std::span<const TierLadder> ladders() const { return ladders_; }
    bool any_thins() const;
    void update_ladders(std::span<const Thinning> thinning);

    /// The names that types had at the last call, and have lost since.
    std::vector<std::string> take_lost_names() noexcept;
    /// Each once: those of the types, and any that the renderer was last told to use.
    std::vector<LookHandle> look_handles() const;

private:
    Grid grid_;
    std::vector<GrassType> types_;
    Settings settings_;
    bool outdated_ = true;
    std::vector<std::string> lost_names_;

    PatchContent content_ = PatchContent::instances;
    PlanPtr plan_ = std::make_shared<Plan>();
    std::vector<Thinning> thinning_;
    std::vector<TierLadder> ladders_;
    PlanSerial ladders_from_ = 0;
};

}  // namespace sward::detail
