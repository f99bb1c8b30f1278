#include "commands/region_scatter.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "world/ground.hpp"

namespace sward::viewer {
namespace {

Rect intersection(const Rect& a, const Rect& b) {
    return {{std::max(a.min.x, b.min.x), std::max(a.min.z, b.min.z)},
            {std::min(a.max.x, b.max.x), std::min(a.max.z, b.max.z)}};
}

double area_of(const Rect& rect) { return (rect.max.x - rect.min.x) * (rect.max.z - rect.min.z); }

/// Some cells of one chunk: what a thread takes at a time.
struct Block {
    std::uint64_t number = 0;
    io::ChunkKey chunk;
    CellRange cells;
    double progress = 0;  ///< Once it and those before it are done.
};

/// Goes through a region chunk by chunk. A chunk can be kilometres wide, so blocks are made as they are asked for.
class Blocks {
public:
    Blocks(const io::World& world, const Rect& region)
        : world_(world),
          region_(intersection(region, world.terrain.bounds())),
          chunks_(world.terrain.chunks_in(region, chunk_quads(world.terrain.layout()))),
          chunk_(chunks_.min) {
        enter_chunk();
    }

    std::optional<Block> next() {
        constexpr std::int32_t side = 4;
        if (chunk_.z >= chunks_.max.z) return std::nullopt;
        const Cell end{std::min(cell_.x + side, cells_.max.x), std::min(cell_.z + side, cells_.max.z)};
        const Grid& grid = world_.description.grid;
        done_ += area_of(intersection(rect_, {cell_rect(grid, cell_).min, cell_rect(grid, end).min}));
        const Block block{count_++, chunk_, {cell_, end}, done_ / area_of(region_)};

        cell_ = end.x < cells_.max.x ? Cell{end.x, cell_.z} : Cell{cells_.min.x, end.z};
        if (cell_.z >= cells_.max.z) {
            if (++chunk_.x == chunks_.max.x) chunk_ = {chunks_.min.x, chunk_.z + 1};
            enter_chunk();
        }
        return block;
    }

private:
    void enter_chunk() {
        if (chunk_.z >= chunks_.max.z) return;
        rect_ = intersection(region_, chunk_rect(world_.terrain.layout(), chunk_));
        cells_ = cells_in(world_.description.grid, rect_);
        cell_ = cells_.min;
    }

    const io::World& world_;
    Rect region_;
    io::ChunkRange chunks_;
    io::ChunkKey chunk_;
    Rect rect_;
    CellRange cells_;
    Cell cell_;
    std::uint64_t count_ = 0;
    double done_ = 0;
};

/// What the threads share. Blocks reach the exporter in the order in which they were handed out.
class Queue {
public:
    Queue(const io::World& world, const RegionJob& job) : job_(job), blocks_(world, job.region) {}

    std::optional<Block> take() {
        const std::lock_guard lock(mutex_);
        return status_ ? blocks_.next() : std::nullopt;
    }

    /// Returns false if the work has failed instead.
    bool wait_for_turn(const Block& block) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return finished_ == block.number || !status_; });
        return static_cast<bool>(status_);
    }

    void finish(const Block& block) {
        const std::lock_guard lock(mutex_);
        ++finished_;
        progress_ = std::max(progress_, block.progress);
        if (job_.progress) job_.progress(progress_);
        changed_.notify_all();
    }

    /// A thread's last call.
    void report(const Status& status, const RegionResult& part) {
        const std::lock_guard lock(mutex_);
        if (status_) status_ = status;
        total_.digest.add(part.digest);
        total_.tally.placed += part.tally.placed;
        for (const Refusal refusal : {Refusal::excluded, Refusal::altitude, Refusal::slope, Refusal::density}) {
            total_.tally[refusal] += part.tally[refusal];
        }
        changed_.notify_all();
    }

    Result<RegionResult> outcome() const { return status_ ? Result<RegionResult>(total_) : status_.error(); }

private:
    const RegionJob& job_;
    std::mutex mutex_;
    std::condition_variable changed_;
    Blocks blocks_;
    std::uint64_t finished_ = 0;
    double progress_ = 0;
    Status status_;
    RegionResult total_;
};

class Worker {
public:
    Worker(const io::World& world, std::span<const VarietyPlacement> varieties, const RegionJob& job, Queue& queue)
        : world_(world), varieties_(varieties), job_(job), queue_(queue) {}

    void run() {
        Status status;
        try {
            while (const std::optional<Block> block = status ? queue_.take() : std::nullopt) {
                status = build(*block);
                if (status) queue_.finish(*block);
            }
        } catch (const std::bad_alloc&) {
            status = Error{"out of memory while scattering", ErrorKind::out_of_memory};
        }
        queue_.report(status, result_);
    }

private:
    struct Built {
        PatchFrame frame;
        std::vector<Instance> instances;
    };

    Status build(const Block& block) {
        constexpr std::size_t most_waiting = std::size_t{1} << 20;
        if (!ground_ || block.chunk != chunk_) {
            auto ground = world_.terrain.chunk(block.chunk, chunk_quads(world_.terrain.layout()), world_.edits);
            if (!ground) return ground.error();
            ground_ = *ground;
            chunk_ = block.chunk;
        }
        for (std::int32_t z = block.cells.min.z; z < block.cells.max.z; ++z) {
            for (std::int32_t x = block.cells.min.x; x < block.cells.max.x; ++x) {
                for (const VarietyPlacement& variety : varieties_) {
                    build(variety, {x, z});
                    if (waiting_ < most_waiting) continue;
                    if (Status status = deliver(block); !status) return status;
                }
            }
        }
        return deliver(block);
    }

    void build(const VarietyPlacement& variety, Cell cell) {
        ScatterOptions options = variety.options();
        options.region = job_.region;
        options.path = job_.path;
        std::optional<GroundTile> tile = job_.gpu ? cut_tile(variety.placement, *ground_, cell, options) : std::nullopt;
        options.tally = &result_.tally;
        if (tile) {
            waiting_ += tile->capacity + tile->words.size();
            tiles_.push_back(std::move(*tile));
            tile_owners_.push_back(built_.size());
            built_.push_back({frame_of(variety.placement, *ground_, cell), {}});
        } else if (job_.digest || job_.exporter) {
            built_.push_back({frame_of(variety.placement, *ground_, cell), {}});
            waiting_ += scatter(variety.placement, *ground_, cell, built_.back().instances, options);
        } else {
            unwanted_.clear();
            scatter(variety.placement, *ground_, cell, unwanted_, options);
        }
    }

    Status deliver(const Block& block) {
        if (!tiles_.empty()) {
            auto instances = job_.gpu(tiles_, &result_.tally);
            if (!instances) return instances.error();
            for (std::size_t i = 0; i < tiles_.size(); ++i)
                built_[tile_owners_[i]].instances = std::move((*instances)[i]);
            tiles_.clear();
            tile_owners_.clear();
        }
        if (job_.digest) {
            for (const Built& patch : built_) result_.digest.add(patch.frame, patch.instances);
        }
        if (job_.exporter && queue_.wait_for_turn(block)) {
            for (const Built& patch : built_) {
                if (Status status = job_.exporter->add(patch.frame, patch.instances); !status) return status;
            }
        }
        built_.clear();
        waiting_ = 0;
        return {};
    }

    const io::World& world_;
    std::span<const VarietyPlacement> varieties_;
    const RegionJob& job_;
    Queue& queue_;
    io::ChunkKey chunk_;
    std::shared_ptr<const Heightfield> ground_;
    std::vector<Built> built_;
    std::vector<GroundTile> tiles_;
    std::vector<std::size_t> tile_owners_;  ///< Indices into `built_`.
    std::vector<Instance> unwanted_;
    std::size_t waiting_ = 0;  ///< About how many instances `built_` and `tiles_` stand for.
    RegionResult result_;
};

/// On the terrain or off it. Only the cells at the region's rim have to be looked at. Rows give each cell a count of
/// its own, so theirs end with the terrain.
std::uint64_t candidates_in(const Placement& placement, Rect region, const Rect& terrain) {
    const bool in_rows = placement.rows.spacing > 0;
    if (in_rows) region = intersection(region, terrain);
    const auto [min, max] = cells_in(placement.grid, region);
    const auto inner = [&](std::int32_t cells) {
        return static_cast<std::uint64_t>(in_rows ? 0 : std::max(cells - 2, 0));
    };
    std::uint64_t count =
        inner(max.x - min.x) * inner(max.z - min.z) * placement.slots_per_side * placement.slots_per_side;
    for (std::int32_t z = min.z; z < max.z; ++z) {
        const std::int32_t step = in_rows || z == min.z || z == max.z - 1 ? 1 : std::max(max.x - min.x - 1, 1);
        for (std::int32_t x = min.x; x < max.x; x += step) count += count_candidates(placement, {x, z}, region);
    }
    return count;
}

}  // namespace

Result<RegionResult> scatter_region(const io::World& world, std::span<const VarietyPlacement> varieties,
                                    const RegionJob& job) {
    Queue queue(world, job);
    const auto work = [&] { Worker(world, varieties, job, queue).run(); };
    {
        std::vector<std::jthread> others;
        try {
            for (unsigned n = 1; n < job.threads && !job.gpu; ++n) others.emplace_back(work);
        } catch (const std::system_error& error) {
            queue.report(Error{std::string("--threads: cannot start that many: ") + error.what(), ErrorKind::failed},
                         {});
        }
        work();
    }
    Result<RegionResult> result = queue.outcome();
    if (!result) return result;

    // Each chunk under a cell calls the others' candidates "no surface", so that count is taken as what is left over.
    Tally& tally = result->tally;
    for (const VarietyPlacement& variety : varieties)
        tally.candidates += candidates_in(variety.placement, job.region, world.terrain.bounds());
    std::uint64_t on_ground = tally.placed;
    for (const std::uint64_t refused : tally.refused) on_ground += refused;
    tally[Refusal::no_surface] = tally.candidates - on_ground;
    return result;
}

}  // namespace sward::viewer
