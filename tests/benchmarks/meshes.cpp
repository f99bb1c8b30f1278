#include "meshes.hpp"

#include <algorithm>
#include <cmath>

#include "support/random_ground.hpp"

namespace sward::benchmarks {
namespace {

class HandWritten final : public Surface {
public:
    HandWritten(testing::TestMesh mesh, int bins) : mesh_(std::move(mesh)), side_(bins), bins_(bins * bins) {
        for (std::uint32_t first = 0; first < mesh_.indices.size(); first += 3) {
            const float* a = corner(first);
            const float* b = corner(first + 1);
            const float* c = corner(first + 2);
            const auto [x0, x1] = std::minmax({a[0], b[0], c[0]});
            const auto [z0, z1] = std::minmax({a[2], b[2], c[2]});
            for (int j = bin_of(z0); j <= bin_of(z1 - 1e-4); ++j) {
                for (int i = bin_of(x0); i <= bin_of(x1 - 1e-4); ++i) bins_[j * side_ + i].push_back(first);
            }
        }
    }

    Rect bounds() const override { return {{0, 0}, {MeshGrounds::side, MeshGrounds::side}}; }
    Range height_range(const Rect&) const override { return {-4, 4}; }

    std::optional<GroundPoint> ground_at(Vec2d point) const override {
        const std::optional<Hit> hit = cast(point);
        if (!hit) return std::nullopt;
        const float* a = corner(hit->first);
        const float* b = corner(hit->first + 1);
        const float* c = corner(hit->first + 2);
        const Vec3f u{b[0] - a[0], b[1] - a[1], b[2] - a[2]};
        const Vec3f v{c[0] - a[0], c[1] - a[1], c[2] - a[2]};
        const Vec3f n{u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
        const float unit = 1 / std::sqrt(n.x * n.x + n.y * n.y + n.z * n.z);
        return GroundPoint{a[1] + hit->s * u.y + hit->t * v.y, {n.x * unit, n.y * unit, n.z * unit}};
    }

    float weight_at(LayerId, Vec2d point) const override {
        const std::optional<Hit> hit = cast(point);
        if (!hit) return 0;
        const auto weight = [&](std::uint32_t which) { return mesh_.bytes[mesh_.indices[hit->first + which]] / 255.0; };
        return static_cast<float>(weight(0) * (1 - hit->s - hit->t) + weight(1) * hit->s + weight(2) * hit->t);
    }

private:
    struct Hit {
        std::uint32_t first;
        double s;
        double t;
    };

    const float* corner(std::uint32_t index) const { return &mesh_.positions[std::size_t{mesh_.indices[index]} * 3]; }
    int bin_of(double at) const { return std::clamp(static_cast<int>(at * side_ / MeshGrounds::side), 0, side_ - 1); }

    std::optional<Hit> cast(Vec2d point) const {
        for (const std::uint32_t first : bins_[bin_of(point.z) * side_ + bin_of(point.x)]) {
            const float* a = corner(first);
            const float* b = corner(first + 1);
            const float* c = corner(first + 2);
            const double unit = 1 / ((b[0] - a[0]) * (c[2] - a[2]) - (c[0] - a[0]) * (b[2] - a[2]));
            const double s = ((point.x - a[0]) * (c[2] - a[2]) - (c[0] - a[0]) * (point.z - a[2])) * unit;
            const double t = ((b[0] - a[0]) * (point.z - a[2]) - (point.x - a[0]) * (b[2] - a[2])) * unit;
            if (s >= 0 && t >= 0 && s + t <= 1) return Hit{first, s, t};
        }
        return std::nullopt;
    }

    testing::TestMesh mesh_;
    int side_;
    std::vector<std::vector<std::uint32_t>> bins_;
};

}  // namespace

MeshGrounds MeshGrounds::of(int quads_per_side) {
    const double spacing = side / quads_per_side;
    const auto height = [=](int i, int j) { return 2 * std::sin(i * spacing / 5) * std::cos(j * spacing / 7); };
    const auto paint = [=](int i, int j) { return static_cast<int>(200 + 55 * std::sin((i + j) * spacing / 3)); };
    testing::TestMesh mesh;
    mesh.add_sheet(quads_per_side, quads_per_side,
                   [&](int i, int j) { mesh.add({i * spacing, height(i, j), j * spacing}, paint(i, j)); });
    const auto quads = static_cast<std::uint32_t>(quads_per_side);
    const testing::Terrain terrain{
        .spacing = {spacing, spacing}, .quads = {quads, quads}, .height = height, .paints = {{LayerId{0}, paint}}};
    return {terrain.whole(), *MeshSurface::create(mesh.describe()),
            std::make_shared<HandWritten>(mesh, quads_per_side)};
}

}  // namespace sward::benchmarks
