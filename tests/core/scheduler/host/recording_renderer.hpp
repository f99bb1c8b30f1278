#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <ostream>
#include <string>
#include <vector>

#include "sward/renderer.hpp"

namespace sward::testing {

/// One variety in one cell of one chunk.
struct Spot {
    ChunkId chunk{};
    Cell cell;
    VarietyId variety{};
    auto operator<=>(const Spot&) const = default;
};

std::string text_of(const Spot& spot);
inline std::ostream& operator<<(std::ostream& out, const Spot& spot) { return out << text_of(spot); }

/// The digest of the instances in each spot that has any.
using Grass = std::map<Spot, std::uint64_t>;

/// Keeps what a real renderer would draw, and complains of every breach of the Renderer contract.
class RecordingRenderer final : public Renderer {
public:
    struct Record {
        Spot spot;
        Revision revision{};
        PatchHandle handle{};
        std::uint64_t digest = 0;
        std::uint32_t count = 0;
        std::size_t bytes = 0;
        std::uint64_t shown_on = 0;  // a tick
        float rank_limit = 1;
    };

    // Set these while no worker is running.
    std::function<Status(const PatchInfo&, const Patch&)> on_prepare;  // may refuse, throw or block
    std::function<void(const Changes&)> on_commit;                     // after the list is applied
    PatchContent wanted_content = PatchContent::instances;
    bool provisional = false;  // as on a GPU: a patch costs its capacity until the tick after it is shown

    double upload_ms = 0;
    std::uint64_t report_delay = 0;  // further ticks before a provisional patch is reported

    // These belong to the tick's thread.
    Thinning thinning;  // of every variety
    std::vector<Viewpoint> viewpoints;
    std::map<PatchId, Record> shown;
    Changes last;
    std::uint64_t commits = 0;
    std::vector<PatchReport> reports;  // for the next tick to take

    Grass grass() const;
    /// In the order of the calls.
    std::vector<Spot> prepared() const;
    /// Prepared and not yet released, in order.
    std::vector<PatchHandle> handles() const;
    std::vector<std::string> take_complaints();

    PatchContent content() const noexcept override { return wanted_content; }
    Result<Prepared> prepare(const PatchInfo& info, Patch&& patch) override;
    void commit(Changes&& changes) noexcept override;
    void take_reports(std::vector<PatchReport>& to) override;
    void describe_detail(std::span<const VarietyInfo> varieties, Detail& detail) override;

private:
    void apply(const Changes& changes);

    mutable std::mutex mutex_;
    std::map<PatchId, Record> held_;
    std::multimap<std::uint64_t, PatchReport> late_reports_;  // by the commit that they follow
    std::vector<Spot> prepared_;
    std::vector<std::string> complaints_;
};

}  // namespace sward::testing
