#include "scheduler/cells/wanted_cell.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "scheduler/cells/page.hpp"

namespace sward::detail {
namespace {

static_assert(limits::max_varieties <= 256, "a variety's index is kept in a byte");

std::uint8_t one_more(std::uint8_t count) { return static_cast<std::uint8_t>(std::min(count + 1, 255)); }

}  // namespace

/// Takes the cell out of the counts while it changes.
class WantedCell::Transition {
public:
    Transition(WantedCell& cell, CellStage to) : cell_(cell) {
        cell.count(false);
        cell.stage_ = to;
    }
    Transition(const Transition&) = delete;
    Transition& operator=(const Transition&) = delete;
    ~Transition() { cell_.count(true); }

private:
    WantedCell& cell_;
};

void WantedCell::count(bool in) noexcept {
    if (stage_ == CellStage::unwanted) return;
    CellCounts& counts = page_->counts();
    const auto add = [in](std::size_t& total, std::size_t amount) { total = in ? total + amount : total - amount; };
    add(counts.by_stage[static_cast<std::size_t>(stage_)], 1);
    add(counts.built, is_built() ? 1 : 0);
    add(counts.unreported, provisional_ ? 1 : 0);
    add(counts.failing, failures_ > 0 ? 1 : 0);
    add(bytes_known_ ? counts.known_bytes : counts.unknown_bytes, is_kept() ? bytes_ : 0);
    ++counts.version;
}

void WantedCell::forget_build() noexcept {
    patch_ = {};
    provisional_ = false;
    recipe_ = 0;
}

void WantedCell::store_bytes(std::size_t bytes, bool known) noexcept {
    bytes_ = static_cast<std::uint32_t>(std::min<std::size_t>(bytes, UINT32_MAX));
    bytes_known_ = known;
}

void WantedCell::want(Page& page, std::size_t index, std::size_t variety, std::size_t most_bytes) noexcept {
    assert(stage_ == CellStage::unwanted);
    const Transition transition(*this, CellStage::over_budget);
    page_ = &page;
    index_ = static_cast<std::uint8_t>(index);
    variety_ = static_cast<std::uint8_t>(variety);
    store_bytes(most_bytes, false);
}

void WantedCell::queue(JobHandle job) noexcept {
    assert(stage_ != CellStage::unwanted);
    const Transition transition(*this, CellStage::queued);
    job_ = std::move(job);
}

void WantedCell::finish() noexcept {
    assert(stage_ == CellStage::queued || stage_ == CellStage::failed);
    const Transition transition(*this, CellStage::ready);
    const Built& built = *job_->result;
    if (!is_built() && !built.provisional) store_bytes(built.lease.bytes(), true);
}

void WantedCell::fail() noexcept {
    assert(stage_ == CellStage::queued || stage_ == CellStage::failed);
    const Transition transition(*this, CellStage::failed);
    failures_ = one_more(failures_);
}

void WantedCell::show(Built& built) noexcept {
    assert(is_kept());
    const Transition transition(*this, CellStage::shown);
    patch_ = std::move(built.lease);
    patch_.set_owner(this);
    recipe_ = built.recipe->serial;
    tier_ = built.tier;
    provisional_ = built.provisional;
    failures_ = 0;
    // Until the renderer reports, an earlier size is the better guess.
    if (!built.provisional) store_bytes(patch_.bytes(), true);
    job_.reset();
}

void WantedCell::cancel() noexcept {
    assert(is_built());
    const Transition transition(*this, CellStage::shown);
    job_.reset();
    failures_ = 0;
}

void WantedCell::lose(JobHandle job) noexcept {
    assert(is_built());
    const Transition transition(*this, CellStage::failed);
    forget_build();
    job_ = std::move(job);
    losses_ = one_more(losses_);
    failures_ = losses_;
}

void WantedCell::deny() noexcept {
    assert(is_kept());
    const Transition transition(*this, CellStage::over_budget);
    job_.reset();
    forget_build();
    failures_ = 0;
}

void WantedCell::drop() noexcept {
    count(false);
    *this = {};
}

void WantedCell::report(std::uint32_t count, std::size_t bytes) noexcept {
    const Transition transition(*this, stage_);
    losses_ = 0;
    provisional_ = false;
    if (count == 0) {
        patch_ = {};
    } else {
        patch_.correct(count, bytes != 0 ? bytes : count * sizeof(Instance));
    }
    store_bytes(patch_.bytes(), true);
}

void WantedCell::set_bytes(std::size_t bytes, bool known) noexcept {
    const Transition transition(*this, stage_);
    store_bytes(bytes, known);
}

void WantedCell::reset_failures() noexcept {
    losses_ = 0;
    if (failures_ == 0) return;
    const Transition transition(*this, stage_);
    failures_ = 0;
}

Lease WantedCell::take_patch() noexcept {
    patch_.set_owner(nullptr);
    return std::move(patch_);
}

}  // namespace sward::detail
