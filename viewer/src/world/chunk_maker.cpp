#include "world/chunk_maker.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <new>
#include <thread>
#include <utility>

namespace sward::viewer {
namespace {

Result<ChunkSurface> make_chunk(const Ground& ground, io::ChunkKey key) {
    try {
        return ground.terrain.chunk(key, chunk_quads(ground.terrain.layout()), ground.edits);
    } catch (const std::bad_alloc&) {
        return Error{"out of memory for the terrain", ErrorKind::out_of_memory};
    }
}

/// Half the cores, so that the grass of the nearest chunks isn't queued behind the ground of the farthest.
std::size_t max_workers() { return std::max(1U, std::thread::hardware_concurrency() / 2); }

}  // namespace

struct ChunkMaker::Shared {
    std::mutex mutex;
    std::condition_variable chunk_made;
    std::shared_ptr<const Ground> ground;
    std::deque<io::ChunkKey> queue;
    /// Being made, or made and not yet taken; true once an edit has touched the chunk since it was started.
    std::map<io::ChunkKey, bool> outdated;
    std::vector<MadeChunk> made;
    std::size_t workers = 0;

    void drain(std::unique_lock<std::mutex>& lock) {
        while (!queue.empty()) {
            const io::ChunkKey key = queue.front();
            queue.pop_front();
            outdated[key] = false;
            const std::shared_ptr<const Ground> revision = ground;
            lock.unlock();
            auto surface = make_chunk(*revision, key);
            lock.lock();
            made.push_back({key, std::move(surface)});
            chunk_made.notify_all();
        }
    }
};

ChunkMaker::ChunkMaker(std::shared_ptr<Executor> executor, std::shared_ptr<const Ground> ground)
    : executor_(std::move(executor)), shared_(std::make_shared<Shared>()) {
    shared_->ground = std::move(ground);
}

ChunkMaker::~ChunkMaker() {
    const std::lock_guard lock(shared_->mutex);
    shared_->queue.clear();
}

void ChunkMaker::request(const std::vector<io::ChunkKey>& first_to_last) {
    std::unique_lock lock(shared_->mutex);
    shared_->queue.clear();
    for (const io::ChunkKey key : first_to_last) {
        if (!shared_->outdated.contains(key)) shared_->queue.push_back(key);
    }
    const std::size_t more = std::min(shared_->queue.size(), max_workers() - shared_->workers);
    shared_->workers += more;
    lock.unlock();
    for (std::size_t i = 0; i < more; ++i) {
        executor_->run([shared = shared_] {
            std::unique_lock worker_lock(shared->mutex);
            shared->drain(worker_lock);
            --shared->workers;
        });
    }
}

void ChunkMaker::set_ground(std::shared_ptr<const Ground> ground, const Rect& changed) {
    const std::lock_guard lock(shared_->mutex);
    for (auto& [key, outdated] : shared_->outdated) {
        outdated = outdated || chunk_rect(ground->terrain.layout(), key).overlaps(changed);
    }
    shared_->ground = std::move(ground);
}

std::vector<MadeChunk> ChunkMaker::take() {
    const std::lock_guard lock(shared_->mutex);
    for (MadeChunk& chunk : shared_->made) {
        // Made again here and not queued, or a brush that is held on a chunk would keep it from ever arriving.
        if (shared_->outdated.extract(chunk.key).mapped()) chunk.surface = make_chunk(*shared_->ground, chunk.key);
    }
    return std::exchange(shared_->made, {});
}

void ChunkMaker::finish() {
    std::unique_lock lock(shared_->mutex);
    shared_->drain(lock);
    shared_->chunk_made.wait(lock, [this] { return shared_->made.size() == shared_->outdated.size(); });
}

std::size_t ChunkMaker::pending() const {
    const std::lock_guard lock(shared_->mutex);
    return shared_->queue.size() + shared_->outdated.size();
}

}  // namespace sward::viewer
