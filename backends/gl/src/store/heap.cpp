#include "store/heap.hpp"

#include <algorithm>

#include "support/layout.hpp"

namespace sward::gl {
namespace {

constexpr std::uint64_t word_bytes = sizeof(layout::uvec4);

/// The least that OpenGL promises for a storage block, and so the same on every driver. It bounds a repack too.
constexpr std::uint64_t max_arena_bytes = std::uint64_t{128} << 20;

std::uint64_t with_growing_room(std::uint64_t words) { return words + std::max<std::uint64_t>(words / 4, 65536); }
std::uint64_t with_settled_room(std::uint64_t words) { return words + words / 24; }

}  // namespace

Heap::Heap(Device& device)
    : device_(device), arena_limit_(std::min<std::uint64_t>(device.max_storage_bytes, max_arena_bytes) / word_bytes) {}

std::optional<Heap::Block> Heap::take(std::uint32_t words) {
    for (std::uint32_t index = 0; index < arenas_.size(); ++index) {
        if (const std::optional<std::uint32_t> first = arenas_[index].free.take(words)) {
            arenas_[index].used += words;
            return Block{index, *first, words};
        }
    }
    return std::nullopt;
}

void Heap::give_back(const Block& block) {
    arenas_[block.arena].used -= block.words;
    arenas_[block.arena].free.give(block.first, block.words);
}

Result<Heap::BlockId> Heap::allocate(std::uint32_t words, std::uint64_t to_follow) {
    std::optional<Block> block = take(words);
    if (!block) {
        if (Status status = make_room(words, to_follow); !status) return status.error();
        block = take(words);
    }
    if (unused_ids_.empty()) {
        blocks_.push_back(*block);
        return static_cast<BlockId>(blocks_.size() - 1);
    }
    const BlockId id = unused_ids_.back();
    unused_ids_.pop_back();
    blocks_[static_cast<std::size_t>(id)] = *block;
    return id;
}

Status Heap::make_room(std::uint32_t words, std::uint64_t to_follow) {
    if (words > arena_limit_) return Error{"a patch is larger than a storage block", ErrorKind::unsupported};
    // An arena that is all but full would be repacked for every patch.
    const auto has_room = [&](const Arena& arena) {
        return arena.used == 0 || arena.used + words <= arena_limit_ - arena_limit_ / 16;
    };
    const auto index =
        static_cast<std::size_t>(std::find_if(arenas_.begin(), arenas_.end(), has_room) - arenas_.begin());
    if (index == layout::max_arenas) return Error{"the patch store is full", ErrorKind::out_of_memory};
    if (index == arenas_.size()) arenas_.emplace_back();
    const std::uint64_t least = arenas_[index].used + words;
    if (repack(index, std::min(with_growing_room(least + to_follow), arena_limit_))) return {};
    return repack(index, least);
}

void Heap::free(BlockId id) {
    give_back(std::exchange(blocks_[static_cast<std::size_t>(id)], Block{}));
    unused_ids_.push_back(id);
}

void Heap::clear() noexcept {
    arenas_.clear();
    blocks_.clear();
    unused_ids_.clear();
}

void Heap::shrink(BlockId id, std::uint32_t words) {
    Block& block = blocks_[static_cast<std::size_t>(id)];
    // Left in place, a small remnant would make its hole useless for the next reservation of the same size.
    const std::optional<Block> snug = words < block.words - block.words / 8 ? take(words) : std::nullopt;
    if (snug) {
        copy(buffer(block.arena), block.first, buffer(snug->arena), snug->first, words);
        give_back(std::exchange(block, *snug));
    } else {
        const std::uint32_t spare = std::exchange(block.words, words) - words;
        give_back({block.arena, block.first + words, spare});
    }
}

void Heap::trim(double tolerance) {
    for (std::size_t index = 0; index < arenas_.size(); ++index) {
        const Arena& arena = arenas_[index];
        if (static_cast<double>(arena.buffer.bytes()) <= static_cast<double>(arena.used * word_bytes) * tolerance)
            continue;
        if (arena.used == 0) {
            arenas_[index] = Arena{};
        } else {
            // Without memory for the copy, the arena stays as it is.
            (void)repack(index, std::min(with_settled_room(arena.used), arena_limit_));
        }
    }
}

Status Heap::repack(std::size_t index, std::uint64_t capacity) {
    Result<Buffer> packed = make_buffer(device_, capacity * word_bytes);
    if (!packed) return packed.error();
    std::vector<Block*> blocks;
    for (Block& block : blocks_) {
        if (block.words != 0 && block.arena == index) blocks.push_back(&block);
    }
    std::sort(blocks.begin(), blocks.end(), [](const Block* a, const Block* b) { return a->first < b->first; });

    Arena& arena = arenas_[index];
    gpu::FreeList free;
    free.give(static_cast<std::uint32_t>(arena.used), static_cast<std::uint32_t>(capacity - arena.used));
    std::uint32_t end = 0;
    for (std::size_t i = 0; i < blocks.size();) {
        // Blocks that touch move in one copy.
        const std::uint32_t from = blocks[i]->first;
        const std::uint32_t to = end;
        for (; i < blocks.size() && blocks[i]->first - from == end - to; ++i) {
            blocks[i]->first = end;
            end += blocks[i]->words;
        }
        copy(arena.buffer, from, *packed, to, end - to);
    }
    arena.buffer = std::move(*packed);
    arena.free = std::move(free);
    return {};
}

void Heap::copy(const Buffer& from, std::uint64_t from_first, const Buffer& to, std::uint64_t to_first,
                std::uint64_t words) const {
    device_.gl.CopyNamedBufferSubData(from.name(), to.name(), static_cast<GLintptr>(from_first * word_bytes),
                                      static_cast<GLintptr>(to_first * word_bytes),
                                      static_cast<GLsizeiptr>(words * word_bytes));
}

std::uint64_t Heap::bytes() const {
    std::uint64_t total = 0;
    for (const Arena& arena : arenas_) total += arena.buffer.bytes();
    return total;
}

}  // namespace sward::gl
