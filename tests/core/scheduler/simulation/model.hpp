// The scheduling rules, written the slow and obvious way. It shares no code with the scheduler.
#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "core/scheduler/host/host.hpp"

namespace sward::testing {

/// Watches a host, remembers all that it has ever given the system, and throws when a tick breaks a rule.
class Model {
public:
    explicit Model(const Host& host) : host_(host) {}

    /// Call after each change of the host's surfaces or exclusions. `replaced` holds the chunks given to
    /// `replace_chunks`.
    void note_ground(const std::vector<ChunkId>& replaced = {});
    void note_view(const View& view) { views_[view.id] = view; }
    void note_no_view(ViewId id) { views_.erase(id); }
    void note_stroke(bool open) { stroke_open_ = open; }
    /// A build may fail, so edits may be late until the system has settled.
    void note_fault() { hindered_ = has_had_faults_ = true; }
    void note_loss(PatchId id);
    void note_new_renderer();
    /// Call as a patch is prepared. It doesn't throw: the next check does.
    void note_build(const Spot& spot);

    void check_tick();
    void check_settled(SettleEnd end);

private:
    /// A chunk's ground at the end of the changes between two ticks.
    struct Version {
        std::int64_t set_after = 0;  // a tick
        Revision revision{};
        std::shared_ptr<const Surface> surface;
        std::map<ExclusionId, Exclusion> exclusions;
        mutable std::map<std::tuple<std::size_t, Cell, float>, std::uint64_t> digests;  // by recipe and rank limit
        mutable std::map<Cell, Range> heights;
    };

    struct Site {
        bool built = false;
        int tier = 0;  ///< the thinnest that it may have
        int densest_tier = 0;
        bool may_have_begun = false;              // some build of it has, or would leave no trace
        CellStatus status{.distance = infinity};  // as of the last tick
    };

    /// A cone's edge is exact only to within the bands.
    struct Distance {
        double least = infinity;
        double most = infinity;
    };

    struct Chunk {
        Rect rect;
        std::vector<Version> versions;
        std::size_t shown = 0;  // the oldest version that the grass can stand on
        Revision shown_revision{};
        bool replaces_others = false;
        std::int64_t bare_on = 0;  // the last tick on which it had no wanted cell
        std::map<Spot, Site> wanted;
    };

    struct Recipe {
        GrassType type;  // with its one variety
        Settings settings;
    };

    /// A patch of a chunk that has been replaced.
    struct OldPatch {
        Spot spot;
        Rect rect;
        Range heights;
    };

    static float limit_of(int tier);
    void retire(ChunkId id, const Chunk& gone);
    void read_settings();
    void update_wanted(ChunkId id, Chunk& chunk, const std::set<Spot>& claimed) const;
    void update_tier(Site& site, bool is_new, const Spot& spot, const Rect& rect, const Range& heights) const;
    Distance distance_to(const Rect& rect, const Range& heights) const;
    double cull_of(VarietyId variety) const;
    Rect rect_of(const Chunk& chunk, Cell cell) const;
    Range heights_of(const Chunk& chunk, Cell cell) const;
    std::uint64_t digest_of(const Version& version, std::size_t recipe, Cell cell, float rank_limit) const;

    void check_cells(const std::vector<CellStatus>& cells, const Grass& grass);
    void check_revision(ChunkId id, Chunk& chunk, const Grass& grass);
    bool grass_fits(Chunk& chunk, const Version& version, const Grass& grass) const;
    Grass grass_of_residents() const;
    void check_all_grass_is_new() const;
    void check_old_patches();
    void check_together() const;
    void check_limits();
    void check_stroke();
    void note_waiting_cells();

    const Host& host_;
    std::map<ViewId, View> views_;
    std::map<ChunkId, Chunk> chunks_;
    std::map<PatchId, OldPatch> old_patches_;
    std::set<Spot> lost_;  // since the last tick
    std::vector<Recipe> recipes_;
    std::map<VarietyId, std::size_t> growing_;  // each one's present recipe
    Settings settings_;
    std::int64_t tick_ = 0;
    std::int64_t due_ = -1;
    std::uint64_t refreshing_ = 0;
    std::int64_t last_free_tick_ = 0;  // on which no stroke held edits back
    std::string misordered_;
    bool only_streaming_ = false;  // no refresh can be running
    bool has_had_faults_ = false;
    bool stroke_open_ = false;
    bool hindered_ = false;  // something that may hold up a neighbour has happened since the system last settled
    bool hurried_ = false;   // or something that may make any edit late
};

}  // namespace sward::testing
