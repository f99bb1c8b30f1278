#include "sward/heightfield.hpp"

#include <cmath>

#include "ground/posts.hpp"
#include "support/checks.hpp"
#include "sward/detail/errors.hpp"
#include "sward/detail/finite.hpp"

namespace sward {
namespace {

using detail::Checks;
using detail::Lattice;
using detail::Posts;
using detail::SampleView;
using detail::side_range;

Rect bounds_of(const HeightfieldDesc& desc) {
    return {desc.origin,
            {desc.origin.x + desc.spacing.x * (desc.posts.x - 1), desc.origin.z + desc.spacing.z * (desc.posts.z - 1)}};
}

/// Checks everything but the heights themselves.
Result<std::unique_ptr<Posts>> lay_out(HeightfieldDesc given) {
    auto posts = std::make_unique<Posts>(Posts{std::move(given)});
    HeightfieldDesc& desc = posts->desc;
    Checks checks("heightfield");
    checks.within("posts", Vec2d{1.0 * desc.posts.x, 1.0 * desc.posts.z}, side_range);
    checks.within("spacing", desc.spacing, limits::spacing);
    checks.within("origin", desc.origin, detail::coordinate_range);
    checks.within("the far corner", bounds_of(desc).max, detail::coordinate_range);
    checks.require(detail::is_finite(desc.height_scale), "height_scale must be a finite number");
    checks.require(detail::is_finite(desc.height_offset), "height_offset must be a finite number");
    checks.require(desc.triangulation >= Triangulation::main_diagonal &&
                       desc.triangulation <= Triangulation::alternating_columns_anti,
                   "triangulation is not one of the known kinds");
    if (!checks.status()) return checks.status().error();

    std::visit([&](auto& heights) { settle(checks, "heights", heights, desc.posts); }, desc.heights);
    const Size2 quads{desc.posts.x - 1, desc.posts.z - 1};
    if (!desc.holes.values.empty()) settle(checks, "holes", desc.holes, quads);
    for (LayerDesc& layer : desc.layers) add_layer(checks, {desc.origin, desc.spacing, quads}, layer, posts->layers);
    if (!checks.status()) return checks.status().error();

    std::visit([&]<class T>(const Samples<T>& heights) { posts->heights = SampleView<T>::of(heights, desc.posts); },
               desc.heights);
    if (!desc.holes.values.empty()) posts->holes = SampleView<std::uint8_t>::of(desc.holes, quads);
    posts->x = Lattice::of(desc.origin.x, desc.spacing.x, desc.posts.x);
    posts->z = Lattice::of(desc.origin.z, desc.spacing.z, desc.posts.z);
    return posts;
}

Result<std::shared_ptr<const Heightfield>> finish(std::unique_ptr<Posts> posts, const detail::Window& changed) {
    posts->summarise(changed);
    if (const Range range = posts->height_range(posts->all()); range.min <= range.max) {
        Checks checks("heightfield");
        checks.ordered("heights", range, {-limits::max_height, limits::max_height});
        if (!checks.status()) return checks.status().error();
    }
    return std::make_shared<const Heightfield>(std::move(posts));
}

}  // namespace

Heightfield::Heightfield(std::unique_ptr<const Posts> posts) : posts_(std::move(posts)) {}
Heightfield::~Heightfield() = default;

Result<std::shared_ptr<const Heightfield>> Heightfield::create(HeightfieldDesc desc) {
    return detail::without_exceptions([&]() -> Result<std::shared_ptr<const Heightfield>> {
        Result<std::unique_ptr<Posts>> posts = lay_out(std::move(desc));
        if (!posts) return posts.error();
        const detail::Window all = (*posts)->all();
        return finish(std::move(*posts), all);
    });
}

Result<std::shared_ptr<const Heightfield>> Heightfield::edited(HeightfieldDesc desc, const Rect& changed) const {
    return detail::without_exceptions([&]() -> Result<std::shared_ptr<const Heightfield>> {
        if (!(changed.min.x <= changed.max.x && changed.min.z <= changed.max.z)) {
            return Error{"heightfield: the changed rectangle must go from low to high, and hold no NaN"};
        }
        Result<std::unique_ptr<Posts>> laid_out = lay_out(std::move(desc));
        if (!laid_out) return laid_out.error();
        std::unique_ptr<Posts> posts = std::move(*laid_out);
        // A host that widens its range of heights to fit an edit moves every post a little.
        const bool same_posts = posts->x == posts_->x && posts->z == posts_->z &&
                                posts->desc.height_scale == posts_->desc.height_scale &&
                                posts->desc.height_offset == posts_->desc.height_offset;
        if (same_posts) posts->summary = posts_->summary;
        const detail::Window stale = same_posts ? posts->posts_under(changed) : posts->all();
        return finish(std::move(posts), stale);
    });
}

const HeightfieldDesc& Heightfield::desc() const noexcept { return posts_->desc; }

Rect Heightfield::bounds() const { return bounds_of(posts_->desc); }

std::optional<GroundPoint> Heightfield::ground_at(Vec2d point) const {
    if (!detail::covers(bounds(), point)) return std::nullopt;
    const auto [i, s] = posts_->x.locate(point.x);
    const auto [j, t] = posts_->z.locate(point.z);
    const auto corners = posts_->quad(i, j);
    if (!corners) return std::nullopt;

    const std::array<double, 4>& h = *corners;
    const double near = h[1] - h[0];
    const double far = h[3] - h[2];
    const double left = h[2] - h[0];
    const double right = h[3] - h[1];
    double dx = near + (far - near) * t;
    double dz = left + (right - left) * s;
    double height = h[0] + near * s + dz * t;
    if (const Triangulation split = split_of(desc().triangulation, i, j); split != Triangulation::bilinear) {
        const bool main = split == Triangulation::main_diagonal;
        const bool on_right = main ? s >= t : s + t >= 1;
        dx = on_right == main ? near : far;
        dz = on_right ? right : left;
        height = (main ? h[0] + h[3] : h[1] + h[2]) / 2 + dx * (s - 0.5) + dz * (t - 0.5);
    }
    return detail::ground_point(height, {dx / desc().spacing.x, dz / desc().spacing.z});
}

float Heightfield::weight_at(LayerId id, Vec2d point) const {
    const detail::Layer* layer = posts_->find(id);
    return layer != nullptr ? layer->weight_at(point, std::nullopt) : 0;
}

Range Heightfield::height_range(const Rect& rect) const { return posts_->height_range(posts_->posts_under(rect)); }

}  // namespace sward
