#include "sward/heightfield.hpp"

#include <cmath>

#include "ground/posts.hpp"
#include "support/checks.hpp"
#include "sward/detail/finite.hpp"

namespace sward {
namespace {

using detail::Checks;
using detail::Lattice;
using detail::Posts;

constexpr Range side_range{2, 1 << 20};
// The finest keeps a 64 m cell's texel positions in 16.16 fixed point; the coarsest spans the whole world.
constexpr Range texel_spacing{0.004, 4 * limits::max_coordinate};

Rect bounds_of(const HeightfieldDesc& desc) {
    return {desc.origin,
            {desc.origin.x + desc.spacing.x * (desc.posts.x - 1), desc.origin.z + desc.spacing.z * (desc.posts.z - 1)}};
}

/// Checks that an array is large enough, and fills in its row stride.
template <class T>
void settle(Checks& checks, const std::string& name, Samples<T>& samples, Size2 size) {
    if (samples.stride == 0) return checks.fail(name + " have a stride of 0");
    if (samples.row_stride == 0) samples.row_stride = samples.stride * size.x;
    // In doubles, so that an absurd stride can't wrap around.
    const double needed =
        static_cast<double>(samples.stride) * (size.x - 1) + static_cast<double>(samples.row_stride) * (size.z - 1) + 1;
    if (static_cast<double>(samples.values.size()) < needed) {
        checks.fail(name + " hold " + std::to_string(samples.values.size()) + " values, but " + std::to_string(size.x) +
                    " x " + std::to_string(size.z) + " samples need " + detail::text_of(needed));
    }
}

void add_layer(Checks& checks, Posts& posts, LayerDesc& layer) {
    const std::string name = "layer " + std::to_string(static_cast<std::uint32_t>(layer.id));
    checks.require(posts.find(layer.id) == nullptr, name + " is given twice");
    const bool centred = layer.alignment == LayerAlignment::texel_centres;
    const bool free = layer.alignment == LayerAlignment::free;
    checks.within(name + "'s size", Vec2d{1.0 * layer.size.x, 1.0 * layer.size.z},
                  {centred ? 3.0
                   : free  ? 1.0
                           : 2.0,
                   side_range.max});
    if (!checks.status()) return;
    settle(checks, name + "'s weights", layer.weights, layer.size);

    Vec2d origin = layer.origin;
    Vec2d spacing = layer.spacing;
    if (!free) {
        // The ratio comes first: it rounds alike for chunks of any size.
        const HeightfieldDesc& desc = posts.desc;
        const std::uint32_t spare = centred ? 2 : 1;
        spacing = {desc.spacing.x * (1.0 * (desc.posts.x - 1) / (layer.size.x - spare)),
                   desc.spacing.z * (1.0 * (desc.posts.z - 1) / (layer.size.z - spare))};
        origin = centred ? Vec2d{desc.origin.x - spacing.x / 2, desc.origin.z - spacing.z / 2} : desc.origin;
    }
    checks.within(name + "'s texel spacing", spacing, texel_spacing);
    checks.within(name + "'s origin", origin, {-2 * limits::max_coordinate, 2 * limits::max_coordinate});
    if (!checks.status()) return;
    posts.layers.push_back({layer.id, Lattice::of(origin.x, spacing.x, layer.size.x),
                            Lattice::of(origin.z, spacing.z, layer.size.z), layer.weights});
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
    checks.require(desc.triangulation <= Triangulation::bilinear, "triangulation is not one of the known kinds");
    if (!checks.status()) return checks.status().error();

    std::visit([&](auto& heights) { settle(checks, "heights", heights, desc.posts); }, desc.heights);
    if (!desc.holes.values.empty()) settle(checks, "holes", desc.holes, {desc.posts.x - 1, desc.posts.z - 1});
    for (LayerDesc& layer : desc.layers) add_layer(checks, *posts, layer);
    if (!checks.status()) return checks.status().error();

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

struct SamplePosition {
    std::int32_t index = 0;
    double fraction = 0;
};

SamplePosition locate(const Lattice& lattice, double coordinate) {
    const double last = lattice.samples - 1;
    const double position = std::clamp(lattice.position_of(coordinate), 0.0, last);
    const double index = std::min(std::floor(position), std::max(last - 1, 0.0));
    return {static_cast<std::int32_t>(index), position - index};
}

}  // namespace

Heightfield::Heightfield(std::unique_ptr<const Posts> posts) : posts_(std::move(posts)) {}
Heightfield::~Heightfield() = default;

Result<std::shared_ptr<const Heightfield>> Heightfield::create(HeightfieldDesc desc) {
    Result<std::unique_ptr<Posts>> posts = lay_out(std::move(desc));
    if (!posts) return posts.error();
    const detail::Window all = (*posts)->all();
    return finish(std::move(*posts), all);
}

Result<std::shared_ptr<const Heightfield>> Heightfield::edited(HeightfieldDesc desc, const Rect& changed) const {
    if (!(changed.min.x <= changed.max.x && changed.min.z <= changed.max.z)) {
        return Error{"heightfield: the changed rectangle must go from low to high, and hold no NaN"};
    }
    Result<std::unique_ptr<Posts>> laid_out = lay_out(std::move(desc));
    if (!laid_out) return laid_out.error();
    std::unique_ptr<Posts> posts = std::move(*laid_out);
    const bool same_posts = posts->x == posts_->x && posts->z == posts_->z;
    if (same_posts) posts->summary = posts_->summary;
    const detail::Window stale = same_posts ? posts->posts_under(changed) : posts->all();
    return finish(std::move(posts), stale);
}

const HeightfieldDesc& Heightfield::desc() const noexcept { return posts_->desc; }

Rect Heightfield::bounds() const { return bounds_of(posts_->desc); }

std::optional<GroundPoint> Heightfield::ground_at(Vec2d point) const {
    if (!detail::covers(bounds(), point)) return std::nullopt;
    const auto [i, s] = locate(posts_->x, point.x);
    const auto [j, t] = locate(posts_->z, point.z);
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
    if (const Triangulation split = detail::split_of(desc().triangulation, i, j); split != Triangulation::bilinear) {
        const bool main = split == Triangulation::main_diagonal;
        const bool on_right = main ? s >= t : s + t >= 1;
        dx = on_right == main ? near : far;
        dz = on_right ? right : left;
        height = (main ? h[0] + h[3] : h[1] + h[2]) / 2 + dx * (s - 0.5) + dz * (t - 0.5);
    }
    dx /= desc().spacing.x;
    dz /= desc().spacing.z;
    const double up = 1 / std::sqrt(dx * dx + 1 + dz * dz);
    return GroundPoint{height, {static_cast<float>(-dx * up), static_cast<float>(up), static_cast<float>(-dz * up)}};
}

float Heightfield::weight_at(LayerId id, Vec2d point) const {
    const detail::Layer* layer = posts_->find(id);
    if (layer == nullptr || detail::is_nan(point.x) || detail::is_nan(point.z)) return 0;
    const auto [i, s] = locate(layer->x, point.x);
    const auto [j, t] = locate(layer->z, point.z);
    const detail::Corners w = layer->corners(i, j);
    return static_cast<float>(((w[0] + (w[1] - w[0]) * s) * (1 - t) + (w[2] + (w[3] - w[2]) * s) * t) / 255);
}

Range Heightfield::height_range(const Rect& rect) const { return posts_->height_range(posts_->posts_under(rect)); }

}  // namespace sward
