#include "world/shown_ground.hpp"

#include <algorithm>

#include "world/fine_posts.hpp"

namespace sward::viewer {
namespace {

/// A run of a window's columns or rows.
struct Run {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

/// Those that a chunk holds, along one axis. A chunk on the terrain's edge also holds all that is beyond it.
/// `posts` is the terrain's count, or 0 if it has no edge.
Run run_in_chunk(std::int64_t first_post, std::int64_t step, std::uint32_t count, std::int64_t chunk,
                 std::int64_t quads, std::int64_t posts) {
    const auto first_from = [&](std::int64_t post) {
        return static_cast<std::uint32_t>(std::clamp<std::int64_t>((post - first_post + step - 1) / step, 0, count));
    };
    const std::uint32_t first = posts > 0 && chunk == 0 ? 0 : first_from(chunk * quads);
    const std::uint32_t end = posts > 0 && (chunk + 1) * quads >= posts - 1 ? count : first_from((chunk + 1) * quads);
    return {first, end - first};
}

template <class T>
void paste(std::vector<T>& whole, const io::Window& window, const std::vector<T>& part, Run columns, Run rows) {
    for (std::size_t row = 0; row < rows.count; ++row) {
        std::copy_n(&part[row * columns.count], columns.count,
                    &whole[(rows.first + row) * window.columns + columns.first]);
    }
}

void paste_chunk(io::Posts& posts, const io::Window& window, io::ChunkKey key, const Ground& ground) {
    const io::TerrainLayout& layout = ground.terrain.layout();
    const Size2 size = layout.posts.size.value_or(Size2{});
    const Run columns = run_in_chunk(window.first_x, window.step, window.columns, key.x, chunk_quads(layout), size.x);
    const Run rows = run_in_chunk(window.first_z, window.step, window.rows, key.z, chunk_quads(layout), size.z);
    if (columns.count == 0 || rows.count == 0) return;

    io::Posts part =
        ground.terrain.read({window.first_x + columns.first * window.step, window.first_z + rows.first * window.step,
                             window.step, columns.count, rows.count},
                            ground.edits);
    paste(posts.heights, window, part.heights, columns, rows);
    for (std::size_t layer = 0; layer < part.layers.size(); ++layer) {
        paste(posts.layers[layer], window, part.layers[layer], columns, rows);
    }
    if (posts.holes.empty() && part.holes.empty()) return;
    posts.holes.resize(posts.heights.size());
    part.holes.resize(part.heights.size());
    paste(posts.holes, window, part.holes, columns, rows);
}

}  // namespace

void ShownGround::add(const Edit& edit, std::span<const EditedChunk> resident_chunks) {
    waiting_.push_back(edit);
    for (const EditedChunk& chunk : resident_chunks) {
        ChunkHistory& history = chunks_.try_emplace(chunk.key, ChunkHistory{elsewhere_}).first->second;
        history.waiting.emplace_back(chunk.revision, edit);
    }
}

std::vector<Rect> ShownGround::advance(std::uint64_t tick, const Ready& ready) {
    std::vector<Rect> changed;
    const auto note = [&changed](const Rect& rect) {
        if (std::find(changed.begin(), changed.end(), rect) == changed.end()) changed.push_back(rect);
    };
    for (; !waiting_.empty() && waiting_.front().due_tick <= tick; waiting_.pop_front()) {
        elsewhere_ = waiting_.front().ground;
        note(waiting_.front().changed);
    }
    for (auto& [key, history] : chunks_) {
        for (; !history.waiting.empty(); history.waiting.pop_front()) {
            const auto& [revision, edit] = history.waiting.front();
            if (edit.due_tick > tick || !ready({key, revision})) break;
            history.shown = edit.ground;
            note(edit.changed);
        }
    }
    std::erase_if(chunks_, [](const auto& entry) { return entry.second.waiting.empty(); });
    return changed;
}

GroundLayout ShownGround::layout() const {
    const io::TerrainLayout& from = elsewhere_->terrain.layout();
    GroundLayout layout{.origin_x = from.posts.origin.x,
                        .origin_z = from.posts.origin.z,
                        .spacing_x = from.posts.spacing.x,
                        .spacing_z = from.posts.spacing.z,
                        .triangulation = from.triangulation,
                        .fineness = fineness_of(from)};
    if (from.posts.size) layout.extent = PostCounts{from.posts.size->x, from.posts.size->z};
    return layout;
}

GroundPosts ShownGround::fill(const PostWindow& wanted) const {
    if (wanted.fineness > 0) return fine_posts(*elsewhere_, wanted);
    const io::Window window{wanted.first_x, wanted.first_z, wanted.step, static_cast<std::uint32_t>(wanted.columns),
                            static_cast<std::uint32_t>(wanted.rows)};
    io::Posts posts = elsewhere_->terrain.read(window, elsewhere_->edits);
    for (const auto& [key, history] : chunks_) {
        if (history.shown != elsewhere_) paste_chunk(posts, window, key, *history.shown);
    }
    return {std::move(posts.heights), std::move(posts.holes), std::move(posts.layers)};
}

}  // namespace sward::viewer
