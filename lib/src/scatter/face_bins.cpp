#include "scatter/face_bins.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace sward::detail {
namespace {

// A work group takes up to 256 blocks, and llvmpipe ends a shader's loops after 65,535 iterations in all.
constexpr std::uint32_t fullest_bin = 128;

Interval bins_under(std::span<const std::int32_t> edges, Interval steps) {
    const auto after = [edges](std::int32_t step) {
        return static_cast<std::int32_t>(std::ranges::upper_bound(edges, step) - edges.begin());
    };
    return Interval{after(steps.begin) - 1, after(steps.end - 1)} &
           Interval{0, static_cast<std::int32_t>(edges.size()) - 1};
}

}  // namespace

std::optional<FaceBins> FaceBins::of(std::span<const TileFace> faces, std::span<const std::int32_t> x_edges,
                                     std::span<const std::int32_t> z_edges, std::uint32_t most) {
    const std::size_t columns = x_edges.size() - 1;
    FaceBins bins{std::vector<std::uint32_t>(columns * (z_edges.size() - 1) + 1)};
    std::vector<std::pair<std::uint32_t, std::uint32_t>> found;  // bin, face
    found.reserve(4 * faces.size());
    for (std::uint32_t index = 0; index < faces.size(); ++index) {
        const TileFace& face = faces[index];
        const Window under{bins_under(x_edges, face.steps().x), bins_under(z_edges, face.steps().z)};
        const bool in_a_line = under.x.size() == 1 || under.z.size() == 1;
        for (std::int32_t j = under.z.begin; j < under.z.end; ++j) {
            for (std::int32_t i = under.x.begin; i < under.x.end; ++i) {
                if (!in_a_line && !face.touches({{x_edges[i], x_edges[i + 1]}, {z_edges[j], z_edges[j + 1]}})) continue;
                const auto bin = static_cast<std::uint32_t>(j * columns + i);
                if (++bins.starts[bin] > most) return std::nullopt;
                found.emplace_back(bin, index);
            }
        }
    }
    std::partial_sum(bins.starts.begin(), bins.starts.end(), bins.starts.begin());
    bins.entries.resize(found.size());
    for (std::size_t at = found.size(); at-- > 0;) bins.entries[--bins.starts[found[at].first]] = found[at].second;
    return bins;
}

std::optional<std::vector<std::uint32_t>> bin_words(std::span<const TileFace> faces, const Window& steps) {
    Window all = faces.empty() ? steps : faces.front().steps();
    for (const TileFace& face : faces) {
        const Window box = face.steps();
        all = {{std::min(all.x.begin, box.x.begin), std::max(all.x.end, box.x.end)},
               {std::min(all.z.begin, box.z.begin), std::max(all.z.end, box.z.end)}};
    }
    all = all & steps;
    std::int32_t shift = 0;
    const auto count = [&shift](Interval along) { return static_cast<std::uint32_t>((along.size() - 1) >> shift) + 1; };
    while (std::uint64_t{count(all.x)} * count(all.z) > 2 * faces.size() + 1) ++shift;
    const auto edges = [&](Interval along) {
        std::vector<std::int32_t> result(count(along) + 1);
        for (std::uint32_t at = 0; at < result.size(); ++at)
            result[at] = along.begin + static_cast<std::int32_t>(at << shift);
        return result;
    };
    const std::optional<FaceBins> bins = FaceBins::of(faces, edges(all.x), edges(all.z), fullest_bin);
    if (!bins) return std::nullopt;

    std::vector<std::uint32_t> words{Halves::of(all.x.begin, all.z.begin).bits, static_cast<std::uint32_t>(shift),
                                     count(all.x), count(all.z)};
    const auto first_entry = static_cast<std::uint32_t>(words.size() + bins->starts.size());
    words.reserve(first_entry + bins->entries.size());
    for (const std::uint32_t start : bins->starts) words.push_back(first_entry + start);
    words.insert(words.end(), bins->entries.begin(), bins->entries.end());
    return words;
}

}  // namespace sward::detail
