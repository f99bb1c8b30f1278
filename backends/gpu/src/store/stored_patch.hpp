#pragma once

#include <span>

#include "store/intake.hpp"

namespace sward::gpu {

enum class BlockId : std::uint32_t {};

/// Any call that changes the heap may move every block.
struct Block {
    std::uint32_t arena = 0;
    std::uint32_t first = 0;
    std::uint32_t words = 0;  ///< 0 when the id is unused.
};

struct StoredPatch {
    static constexpr std::uint32_t no_variety = ~std::uint32_t{0};

    PatchFrame frame;
    Box3f bounds;
    BlockId block{};
    std::uint32_t clusters = 0;
    std::uint32_t count = 0;             ///< An upper bound while `pending`.
    std::uint32_t variety = no_variety;  ///< An index into the varieties.
    bool pending = false;
    std::shared_ptr<StagedPatch> source;
};

struct StoreContents {
    std::span<const StoredPatch> patches;
    std::span<const VarietyInfo> varieties;
    std::span<const Block> blocks;
};

}  // namespace sward::gpu
