#include "store/transfer_plan.hpp"

#include <algorithm>

namespace sward::gpu {
namespace {

constexpr std::uint32_t piece_words = 2048;

std::uint32_t pieces_of(const Block& block) { return (block.words + piece_words - 1) / piece_words; }

}  // namespace

void TransferPlan::build(const Transfers& transfers, std::uint32_t pages) {
    groups.assign(pages, {});
    for (const Transfers::Move& move : transfers.moves) {
        groups[move.from.page].gather += pieces_of(move.to);
        groups[move.to.page].put += pieces_of(move.to);
    }
    for (const Block& block : transfers.writes) groups[block.page].put += pieces_of(block);

    // Each list is filled from its end, which leaves the page's entry at its start.
    words.assign(pages, {});
    std::uint32_t size = pages;
    for (std::uint32_t page = 0; page < pages; ++page) {
        words[page].x = size += groups[page].gather;
        words[page].y = size += groups[page].put;
    }
    words.resize(size);
    const auto list = [&](const Block& block, int direction) {
        for (std::uint32_t done = 0; done < block.words; done += piece_words) {
            words[--words[block.page][direction]] = {block.first + done, size + done,
                                                     std::min(piece_words, block.words - done), 0};
        }
    };
    for (const Block& block : transfers.writes) {
        list(block, 1);
        size += block.words;
    }
    for (const Transfers::Move& move : transfers.moves) {
        list({move.from.page, move.from.first, move.to.words}, 0);
        list(move.to, 1);
        size += move.to.words;
    }
    words.insert(words.end(), transfers.written.begin(), transfers.written.end());
    transit_bytes = size * word_bytes;
}

}  // namespace sward::gpu
