#pragma once

#include <optional>
#include <vector>

#include "ground/faces.hpp"
#include "scatter/tile_face.hpp"

namespace sward::detail {

/// A mesh under one cell, as one variety sees it. A face is put into integers only when it is asked for.
class CellFaces {
public:
    /// The most steps by which the arithmetic can pass the heights of a face's plane.
    static constexpr std::int32_t rounding = 132;

    CellFaces(const Faces& mesh, const Rect& cell, double cell_size);

    const Faces& mesh() const { return mesh_; }
    /// Of the faces that may lie under the chunk's part of the cell.
    const Faces::Summary& summary() const { return summary_; }

    /// Heights count from here.
    void set_datum(std::int32_t steps) { datum_ = steps; }
    void add_term(const VertexLayer& layer, std::optional<ValueBand> band, std::int32_t sign) {
        terms_.push_back({&layer, band, sign});
    }
    bool weighted() const { return !terms_.empty(); }
    bool adds_weight() const { return weighted() && terms_.front().sign > 0; }

    /// On the highest face at a step, or the first in the mesh of several as high.
    std::optional<Root> root_at(std::int32_t x, std::int32_t z) const;
    /// Those that may hold some of these steps, in the mesh's order.
    std::vector<TileFace> faces_in(const Window& steps) const;

private:
    struct Term {
        const VertexLayer* layer = nullptr;
        std::optional<ValueBand> band;
        std::int32_t sign = 1;
    };

    Rect rect_of(const Window& steps) const;
    Vec2d in_steps(const Vec3d& corner) const;
    /// Its box and edges. Nothing if it holds none of these steps.
    std::optional<TileFace> outline_of(const Face& face, const Window& steps) const;
    void add_ramps(const Face& face, TileFace& outline) const;

    const Faces& mesh_;
    Vec2d corner_;
    double step_;  // metres
    double per_metre_;
    Faces::Summary summary_;
    std::int32_t datum_ = 0;
    std::vector<Term> terms_;
};

}  // namespace sward::detail
