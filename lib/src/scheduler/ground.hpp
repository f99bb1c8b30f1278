#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ground/diff.hpp"
#include "scheduler/plan.hpp"
#include "sward/exclusion.hpp"
#include "sward/renderer.hpp"
#include "sward/surface.hpp"

namespace sward::detail {

/// An exclusion that has been checked. It is immutable: moving one makes another.
struct Keepout {
    Area area;
    std::vector<std::string> types;

    bool applies_to(const std::string& type) const;
};

using Keepouts = std::vector<std::shared_ptr<const Keepout>>;

/// What a chunk's grass grows on: one surface, and the exclusions that lay over it then. Workers share it.
struct Ground {
    ChunkId chunk{};
    Revision revision{};
    std::shared_ptr<const Surface> surface;
    Range heights;  // never empty
    Keepouts keepouts;

    /// The exclusions that can matter to a type inside a rectangle.
    std::vector<Area> areas(const std::string& type, const Rect& rect) const;
};

/// Where two grounds of one chunk can grow different grass.
class Dirt {
public:
    Dirt() = default;
    Dirt(const Grid& grid, const Ground& before, const Ground& after, const std::optional<Rect>& changed);

    /// No cell outside these is dirty.
    const CellRange& bounds() const { return bounds_; }
    bool dirties(const Recipe& recipe, Cell cell) const;
    /// Whether the cell could be dirty for any recipe at all.
    bool touches(Cell cell) const;

private:
    void include(const CellRange& cells);
    bool under_keepout(Cell cell, const std::string* type) const;

    Grid grid_;
    Rect chunk_;
    SurfaceDiff surface_;
    Keepouts keepouts_;  // those that came or went
    CellRange bounds_;
};

}  // namespace sward::detail
