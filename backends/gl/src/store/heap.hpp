// GPU memory for patches: a few large buffers, the arenas, that are repacked to grow and to shrink. Sizes and places
// are in words of 16 bytes.
#pragma once

#include <cstdint>
#include <vector>

#include "device/objects.hpp"
#include "store/free_list.hpp"
#include "store/stored_patch.hpp"

namespace sward::gl {

class Heap {
public:
    using BlockId = gpu::BlockId;
    using Block = gpu::Block;

    explicit Heap(Device& device);

    /// `to_follow` is how much more the caller is about to ask for, so that one repack serves it all.
    Result<BlockId> allocate(std::uint32_t words, std::uint64_t to_follow);
    void free(BlockId id);
    void clear() noexcept;
    /// Keeps the start of the block.
    void shrink(BlockId id, std::uint32_t words);

    /// Repacks each arena that is more than `tolerance` times the size of its contents.
    void trim(double tolerance);

    [[nodiscard]] const Block& operator[](BlockId id) const { return blocks_[static_cast<std::size_t>(id)]; }
    [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }
    [[nodiscard]] std::size_t arena_count() const { return arenas_.size(); }
    [[nodiscard]] const Buffer& buffer(std::size_t arena) const { return arenas_[arena].buffer; }
    [[nodiscard]] std::uint64_t bytes() const;

private:
    struct Arena {
        Buffer buffer;
        gpu::FreeList free;
        std::uint64_t used = 0;
    };

    std::optional<Block> take(std::uint32_t words);
    void give_back(const Block& block);
    Status make_room(std::uint32_t words, std::uint64_t to_follow);
    Status repack(std::size_t index, std::uint64_t capacity);
    void copy(const Buffer& from, std::uint64_t from_first, const Buffer& to, std::uint64_t to_first,
              std::uint64_t words) const;

    Device& device_;
    std::uint64_t arena_limit_;
    std::vector<Arena> arenas_;
    std::vector<Block> blocks_;
    std::vector<BlockId> unused_ids_;
};

}  // namespace sward::gl
