#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <sward/exclusion.hpp>
#include <sward/stats.hpp>

#include "draw/frame.hpp"

namespace sward::viewer {

class Session;

/// sRGB and alpha.
using Colour = std::array<std::uint8_t, 4>;

struct LegendEntry {
    const char* name;
    Colour colour;
};

/// In the order of CellState.
inline constexpr LegendEntry cell_legend[] = {{"queued", {255, 220, 40, 255}},     {"shown", {90, 255, 120, 170}},
                                              {"empty", {190, 190, 190, 110}},     {"rebuilding", {70, 200, 255, 255}},
                                              {"refreshing", {255, 90, 255, 255}}, {"failed", {255, 40, 40, 255}},
                                              {"over budget", {255, 140, 20, 255}}};

inline constexpr LegendEntry band_legend[] = {
    {"end cull", {255, 255, 255, 255}}, {"guard", {60, 220, 255, 255}}, {"discard", {255, 110, 60, 255}}};

inline constexpr Colour second_view_colour{255, 120, 255, 255};

struct Band {
    Circle circle;
    Colour colour;
};

/// One entry for each wanted cell of each chunk: the watched variety's, or the one that most needs looking at.
std::vector<CellStatus> watched_cells(const Session& session);
/// Around each view, for the watched variety or else the one that reaches furthest.
std::vector<Band> bands_of(const Session& session);

/// The brush's ring, the exclusions, and whichever of cells, bands and the second view are switched on.
std::vector<OverlayLine> overlay_lines(const Session& session);

}  // namespace sward::viewer
