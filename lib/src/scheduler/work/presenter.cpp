#include "scheduler/work/presenter.hpp"

#include <algorithm>
#include <utility>

#include "canopy/condition_map.hpp"
#include "scheduler/cells/views.hpp"
#include "sward/detail/finite.hpp"

namespace sward::detail {

std::span<const PatchReport> Presenter::take_reports() {
    reports_.clear();
    try {
        if (renderer_) renderer_->take_reports(reports_);
    } catch (...) {
        reporter_.fail([] { return "the renderer's reports"; }, current_error());
    }
    return reports_;
}

const Detail& Presenter::ask_detail(std::span<const VarietyInfo> varieties) {
    const auto fail = [this](const char* what, const char* cause) {
        reporter_.fail([&] { return std::string("the renderer's ") + what + " is ignored: " + cause; }, {"bad input"});
    };
    detail_.thinning.assign(varieties.size(), {});
    detail_.viewpoints.clear();
    try {
        if (renderer_) renderer_->describe_detail(varieties, detail_);
    } catch (...) {
        reporter_.fail([] { return "the renderer's detail"; }, current_error());
        detail_.thinning.assign(varieties.size(), {});
    }
    if (detail_.thinning.size() != varieties.size()) {
        fail("thinning", "there must be one for each variety");
        detail_.thinning.assign(varieties.size(), {});
    }
    for (Thinning& thinning : detail_.thinning) {
        if (thinning.power > 0 && is_finite(thinning.power) && thinning.distance > 0) continue;
        if (thinning.power != 0) fail("thinning", "distance must be above 0, and power finite and at least 0");
        thinning = {};  // an unused distance that is not a number would look like a change on every tick
    }
    std::erase_if(detail_.viewpoints, [&](const Viewpoint& viewpoint) {
        const char* const fault = fault_of(viewpoint);
        if (fault) fail("viewpoint", fault);
        return fault != nullptr;
    });
    return detail_;
}

void Presenter::show(const Built& built) {
    if (!built.lease) return;
    to_show_.emplace_back(built.lease, built.patch);
    upload_ms_ += built.upload_ms;
}

double Presenter::cost_ms() const {
    // The lesser of two, since one commit may have been slow for reasons of its own.
    const double each = std::min(commit_ms_per_patch_[0], commit_ms_per_patch_[1]);
    return upload_ms_ + each * static_cast<double>(to_show_.size());
}

Presenter::Committed Presenter::commit(Tick tick, const Plan& plan) noexcept {
    if (!renderer_) return {};
    Changes changes{.tick = static_cast<std::uint64_t>(tick), .varieties = plan.varieties};
    upload_ms_ = 0;
    const Stopwatch watch(clock_);
    try {
        ledger_.flush(to_show_, changes);
        changes.condition = condition_.take_update();
        constexpr std::size_t many = 1024;
        if (to_show_.capacity() > many) to_show_.shrink_to_fit();
    } catch (...) {
        reporter_.fail([] { return "the commit"; }, current_error());
    }
    const Committed committed{changes.shown.size(), changes.released.size()};
    renderer_->commit(std::move(changes));
    if (committed.shown > 0) {
        commit_ms_per_patch_ = {watch.ms() / static_cast<double>(committed.shown), commit_ms_per_patch_[0]};
    }
    return committed;
}

void Presenter::replace(std::shared_ptr<Renderer> renderer, Tick tick, const Plan& plan) noexcept {
    const std::shared_ptr<Renderer> old = std::exchange(renderer_, std::move(renderer));
    if (!old) return;
    Changes changes{.tick = static_cast<std::uint64_t>(tick), .varieties = plan.varieties};
    ledger_.release_all(changes);
    changes.condition = condition_.last_update();
    old->commit(std::move(changes));
}

}  // namespace sward::detail
