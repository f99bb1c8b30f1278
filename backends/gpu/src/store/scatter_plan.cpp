#include "store/scatter_plan.hpp"

#include <algorithm>

namespace sward::gpu {
namespace {

// A tile that is one stretch is scattered once; the stretches of a split one are counted first, and so twice. Tiles
// are split only until there are about this many work groups, which keeps a large GPU busy.
constexpr std::size_t enough_groups = 512;
constexpr std::size_t shortest_stretch = 2;  // the shader takes two blocks at once
// llvmpipe ends a shader's loops after 65,535 iterations in all.
constexpr std::size_t longest_stretch = 256;

constexpr std::size_t batch_words = std::size_t{8} << 20;
constexpr std::size_t batch_blocks = std::size_t{1} << 20;
constexpr std::size_t batch_jobs = 16384;  // with the limits above, fewer than the 65,535 groups of a dispatch

}  // namespace

std::size_t ScatterPlan::batch_size(std::span<const ScatterJob> jobs) {
    std::size_t words = 0;
    std::size_t blocks = 0;
    std::size_t size = 0;
    for (; size < std::min(jobs.size(), batch_jobs); ++size) {
        words += jobs[size].tile->words.size();
        blocks += jobs[size].tile->leaves();
        if (size > 0 && (words > batch_words || blocks > batch_blocks)) break;
    }
    return size;
}

void ScatterPlan::build(std::span<const ScatterJob> jobs) {
    std::size_t blocks = 0;
    for (const ScatterJob& job : jobs) blocks += job.tile->leaves();
    const auto length =
        static_cast<std::uint32_t>(std::clamp<std::size_t>(blocks / enough_groups, shortest_stretch, longest_stretch));

    words.clear();
    stretches.clear();
    for (const ScatterJob& job : jobs) {
        const GroundTile& tile = *job.tile;
        for (std::uint32_t first = 0; first < tile.leaves(); first += length) {
            stretches.push_back({static_cast<std::uint32_t>(words.size()), first,
                                 std::min(first + length, tile.leaves()), tile.leaves(), first / length, job.first,
                                 job.count_index, static_cast<std::uint32_t>(tile.words.size())});
        }
        words.insert(words.end(), tile.words.begin(), tile.words.end());
    }
    split = stretches.size() > jobs.size();
}

}  // namespace sward::gpu
