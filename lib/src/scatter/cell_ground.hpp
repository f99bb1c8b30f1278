#pragma once

#include <forward_list>
#include <memory>
#include <optional>
#include <vector>

#include "ground/posts.hpp"
#include "scatter/arithmetic.hpp"
#include "scatter/cell_faces.hpp"
#include "scatter/falloff.hpp"
#include "sward/placement.hpp"

namespace sward::detail {

/// One surface under one cell, as one variety sees it, in placement's integers.
class CellGround {
public:
    CellGround(const Placement& placement, const Surface& surface, Cell cell);
    /// Caps the weight around these areas, and says whether any has a falloff there. Call it once, and from then on ask
    /// for weights only at those steps.
    bool add_falloffs(std::span<const Area> areas, const Window& steps);

    const PatchFrame& frame() const { return frame_; }
    /// Both are null when the surface can only be asked point by point.
    const Posts* posts() const { return posts_; }
    const CellFaces* faces() const { return faces_ ? &*faces_ : nullptr; }
    bool has_tile() const { return posts_ != nullptr || faces_; }
    const PostsFootprint& footprint() const { return footprint_; }
    /// Those whose candidates are this chunk's.
    Window steps() const;
    /// What the rise of a facet is measured across.
    Vec2d spacing() const { return posts_ != nullptr ? posts_->desc.spacing : Vec2d{1, 1}; }
    std::int32_t datum_steps() const { return to_steps(frame_.datum.y); }
    /// With a tile: every height that a root can have, relative to the datum.
    Interval heights() const { return heights_; }
    /// Whether the chunk has no ground in the cell that the variety's altitude limits allow.
    bool out_of_reach() const { return out_of_reach_; }
    /// The heights that pass the variety's altitude limits, relative to the datum.
    Interval altitudes() const;

    Vec2d point_at(std::int32_t x, std::int32_t z) const;
    /// Relative to the datum. Nothing off this chunk, or in a hole.
    std::optional<Root> root_at(std::int32_t x, std::int32_t z) const;
    /// Those of `root_at`, for a caller that needs no more.
    VertexWeights vertex_weights(std::int32_t x, std::int32_t z) const {
        return faces_ && faces_->weighted() ? root_at(x, z).value_or(Root{}).weights : VertexWeights{};
    }
    /// The type's layers less those that suppress it, 0 to `full_weight`.
    std::int32_t weight_at(std::int32_t x, std::int32_t z, VertexWeights vertices) const;

    /// With a tile, the weight is `base_weight()` and any vertices', then `with_layer` of each term, and at least 0.
    struct Term {
        LayerFootprint layer;
        std::int32_t sign = 1;
    };
    std::int32_t base_weight() const { return base_weight_; }
    const std::vector<Term>& terms() const { return terms_; }

private:
    void find_terms(std::span<const Layer> layers, Cell cell);
    std::optional<Facet> facet_between_posts(std::int32_t x, std::int32_t z) const;
    std::optional<Facet> facet_from_surface(Vec2d point) const;

    const Placement& placement_;
    const Surface& surface_;
    std::shared_ptr<const Heightfield> lent_;
    const Posts* posts_ = nullptr;
    PostsFootprint footprint_;
    std::optional<CellFaces> faces_;
    std::vector<Term> terms_;
    std::forward_list<FalloffLayer> falloffs_;
    std::int32_t base_weight_;
    Interval heights_;
    bool out_of_reach_ = false;
    Rect bounds_;
    PatchFrame frame_;
};

}  // namespace sward::detail
