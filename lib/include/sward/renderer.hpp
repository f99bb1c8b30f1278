#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sward/api.hpp"
#include "sward/patch.hpp"
#include "sward/result.hpp"

namespace sward {

struct ConditionUpdate;  // in sward/condition_tiles.hpp

/// The host's own name for a chunk.
enum class ChunkId : std::uint64_t {};
/// Counts the surfaces that a system has been given, from 1: a later surface has a higher revision.
enum class Revision : std::uint64_t {};
/// The system's name for a patch. It is never 0, and never used twice.
enum class PatchId : std::uint64_t {};
/// The renderer's own name for a patch: an index, a pointer, anything. The system never reads it.
enum class PatchHandle : std::uint64_t {};

struct PatchInfo {
    PatchId id{};
    ChunkId chunk{};
    Revision revision{};  ///< that it was built from; it stays through later ones that leave its cell clean
};

struct Prepared {
    PatchHandle handle{};
    std::size_t bytes = 0;  ///< what it costs of the memory budget; 0 for the size of the patch's arrays
    /// `bytes` is an upper bound, and a PatchReport will bring the true figure after the patch is shown.
    bool provisional = false;
    /// What showing it will cost the frame outside `commit`. It counts against the tick's budgets.
    double upload_ms = 0;
};

/// How a variety is drawn now. Any of this can change under its patches without a rebuild.
struct VarietyInfo {
    VarietyId id{};
    LookHandle look{};
    double padding = 1;  ///< as in Variety
    Cull cull;           ///< at the current quality level, times both cull scales
    /// The current quality level's density over the densest level's. Blades can widen to make up for it.
    double density_share = 1;
    bool operator==(const VarietyInfo&) const = default;
};

struct ShownPatch {
    PatchInfo info;
    PatchHandle handle{};
    PatchFrame frame;
    Box3f bounds;             ///< of the roots, relative to the datum
    std::uint32_t count = 0;  ///< of instances; a tile's capacity
    float rank_limit = 1;     ///< as in Patch
};

struct ReleasedPatch {
    PatchId id{};
    PatchHandle handle{};
    bool was_shown = true;  ///< false when it was prepared and then not needed
};

/// One tick's changes. Apply a list whole between two frames, and lists in order. No patch is in both halves of one.
struct Changes {
    std::uint64_t tick = 0;
    std::vector<ShownPatch> shown;
    /// Every handle that `prepare` returned comes here exactly once.
    std::vector<ReleasedPatch> released;
    /// The varieties that grow now. Never null, and the same pointer until something in it changes.
    std::shared_ptr<const std::vector<VarietyInfo>> varieties;
    /// Cuts, burns and the like. Null when there is nothing new to draw of them.
    std::shared_ptr<const ConditionUpdate> condition{};
};

/// What a renderer has learnt about a shown patch. One about a patch that has since been released is ignored.
struct PatchReport {
    PatchId id{};
    std::uint32_t count = 0;  ///< of instances; at 0 the system releases the patch and keeps the cell as empty
    std::size_t bytes = 0;
    bool lost = false;  ///< it can't be drawn: the system releases it and, after a back-off, builds it again
};

/// How a renderer thins a variety. From `d` metres away, at a detail scale of `s`, it draws no plant whose rank is
/// `(distance * s / d) ^ power` or more.
struct Thinning {
    double distance = 0;
    double power = 0;  ///< 0: it draws every plant at any distance
    bool operator==(const Thinning&) const = default;
};

/// A place that a renderer draws from. It makes wanted cells denser, and makes no cell wanted.
struct Viewpoint {
    Vec3d position;
    double detail_scale = 1;
    Cone cone{};  ///< it asks for nothing outside this
    bool operator==(const Viewpoint&) const = default;
};

/// Which plants a renderer can draw, so that far patches need hold no others. Each view counts as a viewpoint too.
struct Detail {
    std::vector<Thinning> thinning;  ///< one for each variety
    std::vector<Viewpoint> viewpoints;
};

/// Takes patches from the system. No method may call the system.
///
/// The last call is a `commit` that releases every handle, from `System::set_renderer` or the system's destructor.
/// Both first wait for any `prepare` that is running.
class SWARD_API Renderer {
public:
    virtual ~Renderer() = default;

    /// Asked once a tick, on its thread. A new answer rebuilds every patch.
    virtual PatchContent content() const noexcept { return PatchContent::instances; }

    /// Called on workers, several at once, and inside `tick`. The patch is never empty; keep any part of it. It must
    /// not be drawn until a commit shows it. After an error or an exception the old grass stays and the build is
    /// tried again.
    virtual Result<Prepared> prepare(const PatchInfo& info, Patch&& patch) = 0;

    /// Called once a tick, on its thread, even with nothing in the list. The list may be moved to another thread.
    virtual void commit(Changes&& changes) noexcept = 0;

    /// Called at the start of each tick, on its thread. Append what has been learnt since the last call.
    virtual void take_reports(std::vector<PatchReport>& /*reports*/) {}

    /// Called at the start of each tick, on its thread. `detail` comes with no viewpoints and no thinning for each of
    /// `varieties`; left so, every patch holds every plant.
    virtual void describe_detail(std::span<const VarietyInfo> /*varieties*/, Detail& /*detail*/) {}
};

}  // namespace sward
