#include "core/scheduler/host/recording_renderer.hpp"

#include <algorithm>
#include <utility>

namespace sward::testing {

std::string text_of(const Spot& spot) {
    return "chunk " + std::to_string(static_cast<std::uint64_t>(spot.chunk)) + " cell (" + std::to_string(spot.cell.x) +
           ", " + std::to_string(spot.cell.z) + ") variety " + std::to_string(static_cast<std::uint64_t>(spot.variety));
}

Grass RecordingRenderer::grass() const {
    Grass result;
    // Added up, so that two patches in one spot never pass for one.
    for (const auto& [id, record] : shown) result[record.spot] += record.digest;
    return result;
}

std::vector<Spot> RecordingRenderer::prepared() const {
    const std::lock_guard lock(mutex_);
    return prepared_;
}

std::vector<PatchHandle> RecordingRenderer::handles() const {
    const std::lock_guard lock(mutex_);
    std::vector<PatchHandle> result;
    result.reserve(held_.size());
    for (const auto& [id, record] : held_) result.push_back(record.handle);
    std::sort(result.begin(), result.end());
    return result;
}

std::vector<std::string> RecordingRenderer::take_complaints() {
    const std::lock_guard lock(mutex_);
    return std::exchange(complaints_, {});
}

Result<Prepared> RecordingRenderer::prepare(const PatchInfo& info, Patch&& patch) {
    if (on_prepare) {
        if (const Status status = on_prepare(info, patch); !status) return status.error();
    }
    Digest digest;
    digest.add(patch.frame, patch.instances);
    const std::size_t slots = std::size_t{patch.frame.slots_per_side} * patch.frame.slots_per_side;
    const std::size_t capacity = patch.rank_limit < 1 ? std::min(slots, patch.instances.size() + 4) : slots;
    Record record{.spot = {info.chunk, patch.frame.cell, patch.frame.variety},
                  .revision = info.revision,
                  .digest = digest.value(),
                  .count = patch.tile ? patch.tile->capacity : static_cast<std::uint32_t>(patch.instances.size())};
    record.bytes = record.count * sizeof(Instance);
    record.rank_limit = patch.rank_limit;

    const std::lock_guard lock(mutex_);
    if (patch.empty()) complaints_.push_back("an empty patch was prepared: " + text_of(record.spot));
    prepared_.push_back(record.spot);
    record.handle = PatchHandle{prepared_.size()};
    if (info.id == PatchId{} || !held_.emplace(info.id, record).second) complaints_.emplace_back("a bad patch id");
    return Prepared{record.handle, provisional ? capacity * sizeof(Instance) : record.bytes, provisional, upload_ms};
}

void RecordingRenderer::apply(const Changes& changes) {
    const std::lock_guard lock(mutex_);
    const auto complain_unless = [this](bool fine, const char* fault) {
        if (!fine) complaints_.emplace_back(fault);
        return fine;
    };
    complain_unless(changes.varieties != nullptr, "a list has no varieties");
    for (const ReleasedPatch& patch : changes.released) {
        const auto held = held_.find(patch.id);
        if (!complain_unless(held != held_.end(), "a patch was released twice, or never prepared")) continue;
        complain_unless(held->second.handle == patch.handle, "a patch was released with another's handle");
        complain_unless((shown.erase(patch.id) == 1) == patch.was_shown, "was_shown is untrue");
        held_.erase(held);
    }
    for (const ShownPatch& patch : changes.shown) {
        const auto held = held_.find(patch.info.id);
        if (!complain_unless(held != held_.end(), "a released patch was shown")) continue;
        Record& record = held->second;
        complain_unless(
            record.handle == patch.handle && record.count == patch.count && record.rank_limit == patch.rank_limit,
            "a shown patch is misdescribed");
        complain_unless(std::any_of(changes.varieties->begin(), changes.varieties->end(),
                                    [&](const VarietyInfo& variety) { return variety.id == record.spot.variety; }),
                        "a patch of an unlisted variety was shown");
        record.shown_on = changes.tick;
        complain_unless(shown.emplace(*held).second, "a patch was shown twice");
        if (provisional) late_reports_.insert({commits + report_delay, {patch.info.id, record.count, record.bytes}});
    }
}

void RecordingRenderer::commit(Changes&& changes) noexcept {
    apply(changes);
    last = std::move(changes);
    ++commits;
    if (on_commit) on_commit(last);
}

void RecordingRenderer::take_reports(std::vector<PatchReport>& to) {
    while (!late_reports_.empty() && late_reports_.begin()->first < commits) {
        to.push_back(late_reports_.extract(late_reports_.begin()).mapped());
    }
    to.insert(to.end(), reports.begin(), reports.end());
    reports.clear();
}

void RecordingRenderer::describe_detail(std::span<const VarietyInfo> /*varieties*/, Detail& detail) {
    std::fill(detail.thinning.begin(), detail.thinning.end(), thinning);
    detail.viewpoints = viewpoints;
}

}  // namespace sward::testing
