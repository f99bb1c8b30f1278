#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include <sward/renderer.hpp>

#include "draw/ground_source.hpp"
#include "world/ground.hpp"

namespace sward::viewer {

/// The ground that is drawn. Each edited chunk keeps to the revision that its grass stands on, so the two change in the
/// same frame even when a refresh is late.
class ShownGround final : public GroundSource {
public:
    struct Edit {
        std::shared_ptr<const Ground> ground;
        Rect changed;
        std::uint64_t due_tick = 0;  ///< when it shows where there is no grass to wait for
    };

    struct EditedChunk {
        io::ChunkKey key;
        Revision revision{};
    };

    /// Whether nothing is gained by holding this revision of a chunk back any longer.
    using Ready = std::function<bool(const EditedChunk&)>;

    explicit ShownGround(std::shared_ptr<const Ground> ground) : elsewhere_(std::move(ground)) {}

    void add(const Edit& edit, std::span<const EditedChunk> resident_chunks);
    /// Shows the edits that are due and ready, and returns where the ground has changed.
    std::vector<Rect> advance(std::uint64_t tick, const Ready& ready);
    bool up_to_date() const { return waiting_.empty() && chunks_.empty(); }

    GroundLayout layout() const override;
    GroundPosts fill(const PostWindow& window) const override;

private:
    struct ChunkHistory {
        std::shared_ptr<const Ground> shown;
        std::deque<std::pair<Revision, Edit>> waiting;
    };

    std::shared_ptr<const Ground> elsewhere_;  ///< shown outside `chunks_`
    std::deque<Edit> waiting_;
    std::map<io::ChunkKey, ChunkHistory> chunks_;
};

}  // namespace sward::viewer
