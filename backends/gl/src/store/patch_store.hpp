// The patches that are shown, on the GPU. A tile's patch is reserved at its upper bound and drawn at once; when its
// count comes back it shrinks, or goes.
#pragma once

#include <list>
#include <memory>
#include <span>
#include <vector>

#include "device/readback.hpp"
#include "passes/scatter_pass.hpp"
#include "store/heap.hpp"
#include "store/intake.hpp"

namespace sward::gl {

using gpu::Intake, gpu::StagedPatch, gpu::StoredPatch;

class PatchStore {
public:
    PatchStore(Device& device, std::shared_ptr<Intake> intake, ScatterPass scatter);
    PatchStore(const PatchStore&) = delete;
    PatchStore& operator=(const PatchStore&) = delete;
    ~PatchStore() { intake_->close(); }

    /// Applies the commits up to `tick`. A patch that can't be stored is reported lost, and the first cause returned.
    /// If this or `poll` throws, every patch is reported lost.
    Status update(StateGuard& state, std::uint64_t tick, bool timed);

    /// Takes the counts and times that have come back.
    void poll(StateGuard& state);

    [[nodiscard]] gpu::StoreContents contents() const { return {patches_, *varieties_, heap_.blocks()}; }
    [[nodiscard]] const Heap& heap() const { return heap_; }
    void add_to(BackendStats& stats) const;

private:
    using Staged = std::vector<std::shared_ptr<StagedPatch>>;

    /// The tiles of one update, waiting for their counts.
    struct Batch {
        Staged patches;
        Readback counts;
    };

    Status apply(StateGuard& state, Intake::Arrivals arrivals, bool timed);
    /// For when an allocation fails halfway through a change. The system builds every patch again.
    void lose_everything() noexcept;
    Status admit(StateGuard& state, const Staged& shown, bool timed);
    Status scatter(StateGuard& state, const Staged& tiles, bool timed);
    void take_counts();
    void remove(StagedPatch& patch);
    void lose(const std::shared_ptr<StagedPatch>& patch);
    [[nodiscard]] std::uint32_t index_of(VarietyId variety) const;

    Device& device_;
    std::shared_ptr<Intake> intake_;
    ScatterPass scatter_;
    Heap heap_;
    gpu::Varieties varieties_ = std::make_shared<std::vector<VarietyInfo>>();
    std::vector<StoredPatch> patches_;
    Buffer counts_;
    std::list<Batch> in_flight_;
    std::list<Batch> idle_;
    GpuTimer scatter_timer_;
    std::uint64_t updates_ = 0;
    std::uint64_t last_change_ = 0;
    std::uint64_t lost_ = 0;
};

}  // namespace sward::gl
