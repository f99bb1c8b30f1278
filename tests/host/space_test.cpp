#include "sward/space.hpp"

#include <cmath>
#include <limits>
#include <ostream>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sward/system.hpp"

namespace sward {
namespace {

using testing::HasSubstr;

/// A convention, with the host's own names for three directions of the same physical world.
struct Convention {
    const char* name;
    SpaceDesc desc;
    HostVec along_x, up, along_z;
};

const Convention conventions[] = {
    {"YUpRightMetres", {}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    {"YUpLeftMetres", {.handedness = Handedness::left}, {0, 0, 1}, {0, 1, 0}, {1, 0, 0}},
    {"ZUpRightInches", {UpAxis::z, Handedness::right, 1 / 0.0254}, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}},
    {"ZUpRightMetres", {.up = UpAxis::z}, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}},
    {"ZUpLeftCentimetres", {UpAxis::z, Handedness::left, 100, {6400, -12800, 500}}, {1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
};

void PrintTo(const Convention& convention, std::ostream* out) { *out << convention.name; }

double dot(const HostVec& a, const HostVec& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HostVec cross(const HostVec& a, const HostVec& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
double distance(const HostVec& a, const HostVec& b) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); }

HostVec apply(const Transform& t, const HostVec& p) {
    const auto row = [&](int i) { return dot({t.rows[i][0], t.rows[i][1], t.rows[i][2]}, p) + t.rows[i][3]; };
    return {row(0), row(1), row(2)};
}

constexpr LayerId paint_layer{7};
const GrassType meadow{.name = "meadow",
                       .layer = paint_layer,
                       .varieties = {{.name = "blades", .density = 30.0, .scale = {0.5, 2}, .align_to_normal = 0.6}}};

/// Ground that is neither square nor symmetric, in a host's arrays and units, with one hole and one painted corner.
struct HostGround {
    static constexpr Size2 posts{9, 6};
    static constexpr Size2 hole{5, 1};
    static constexpr Size2 texels{4, 7};
    static double height_of(std::uint32_t i, std::uint32_t j) { return (i * i * 5 + j * 23 + i * j * 9) % 64 * 8; }

    HostGround(const SpaceDesc& space, Triangulation triangulation) : units(space.units_per_metre) {
        for (std::uint32_t j = 0; j < posts.z; ++j) {
            for (std::uint32_t i = 0; i < posts.x; ++i) heights.push_back(static_cast<std::uint16_t>(height_of(i, j)));
        }
        holes[hole.z * (posts.x - 1) + hole.x] = 1;
        // The first two texels of the last two rows are bare; each weight has another channel after it.
        for (const std::uint32_t texel : {20U, 21U, 24U, 25U}) paint[texel * 2] = 0;
        desc = {.origin = {3 * units, -20 * units},
                .spacing = {1 * units, 2 * units},
                .posts = posts,
                .heights = Samples<std::uint16_t>{heights},
                .height_scale = units / 512,
                .height_offset = 10 * units,
                .triangulation = triangulation,
                .holes = {holes},
                .layers = {{.id = paint_layer, .size = texels, .weights = {paint, 2}}}};
    }

    /// The host's own triangles, at (u, v) quads from the first post.
    double height_at(double u, double v) const {
        const auto i = static_cast<std::uint32_t>(u);
        const auto j = static_cast<std::uint32_t>(v);
        const double s = u - i;
        const double t = v - j;
        const double a = height_of(i, j), b = height_of(i + 1, j), c = height_of(i, j + 1), d = height_of(i + 1, j + 1);
        const bool main = desc.triangulation == Triangulation::main_diagonal ||
                          (desc.triangulation == Triangulation::alternating && (i + j) % 2 == 0);
        const double on_main = s > t ? a + (b - a) * s + (d - b) * t : a + (d - c) * s + (c - a) * t;
        const double on_anti = s + t < 1 ? a + (b - a) * s + (c - a) * t : d + (c - d) * (1 - s) + (b - d) * (1 - t);
        return (main ? on_main : on_anti) * desc.height_scale + desc.height_offset;
    }

    double units;
    std::vector<std::uint16_t> heights;
    std::vector<std::uint8_t> holes = std::vector<std::uint8_t>((posts.x - 1) * (posts.z - 1), 0);
    std::vector<std::uint8_t> paint = std::vector<std::uint8_t>(texels.x * texels.z * 2, 255);
    HeightfieldDesc desc;
};

std::vector<Patch> grow(const Surface& surface) {
    const Placement placement = *make_placement({}, meadow, meadow.varieties[0]);
    const CellRange cells = cells_in({}, surface.bounds());
    std::vector<Patch> patches;
    for (std::int32_t z = cells.min.z; z < cells.max.z; ++z) {
        for (std::int32_t x = cells.min.x; x < cells.max.x; ++x) {
            patches.push_back(build_patch(placement, surface, {x, z}, {.content = PatchContent::transforms}));
        }
    }
    return patches;
}

class InSpace : public testing::TestWithParam<Convention> {
protected:
    const Space space = *Space::create(GetParam().desc);
    const double units = GetParam().desc.units_per_metre;
};

TEST_P(InSpace, AxesKeepTheWorldUnmirrored) {
    const auto& [name, desc, along_x, up, along_z] = GetParam();
    EXPECT_EQ(space.direction_to_sward(along_x), (Vec3f{1, 0, 0}));
    EXPECT_EQ(space.direction_to_sward(up), (Vec3f{0, 1, 0}));
    EXPECT_EQ(space.direction_to_host({0, 0, 1}), along_z);
    const HostVec normal = cross(space.direction_to_host({1, 0, 0}), space.direction_to_host({0, 1, 0}));
    EXPECT_EQ(dot(normal, along_z), desc.handedness == Handedness::right ? 1 : -1);
}

TEST_P(InSpace, PointsComeBackAndAMetreIsAMetre) {
    const HostVec point{1234.5, -77.25, 900'000};
    EXPECT_LT(distance(space.to_host(space.to_sward(point)), point), 1e-9);
    EXPECT_NEAR(distance(space.to_host({5, 6, 7}), space.to_host({5, 7, 7})), units, 1e-9);
    EXPECT_EQ(space.to_plan(point), (Vec2d{space.to_sward(point).x, space.to_sward(point).z}));
}

TEST_P(InSpace, RootsStandOnTheHostsTrianglesAndPaint) {
    for (const auto split : {Triangulation::main_diagonal, Triangulation::anti_diagonal, Triangulation::alternating}) {
        const HostGround ground(space.desc(), split);
        const auto surface = Heightfield::create(space.heightfield_to_sward(ground.desc));
        ASSERT_TRUE(surface) << surface.error().message;
        int plants = 0;
        for (const Patch& patch : grow(**surface)) {
            for (const Instance& instance : patch.instances) {
                const HostVec root = space.to_host(decode(patch.frame, instance).position);
                const bool z_up = space.desc().up == UpAxis::z;
                const double u = (root.x - ground.desc.origin.x) / ground.desc.spacing.x;
                const double v = ((z_up ? root.y : root.z) - ground.desc.origin.z) / ground.desc.spacing.z;
                ASSERT_TRUE(u >= 0 && u < 8 && v >= 0 && v < 5) << u << ", " << v;
                ASSERT_NEAR(z_up ? root.z : root.y, ground.height_at(u, v), 0.003 * units);
                ASSERT_FALSE(std::floor(u) == HostGround::hole.x && std::floor(v) == HostGround::hole.z);
                ASSERT_FALSE(u < 8.0 / 3 && v > 5 * 5.0 / 6) << "on bare paint at " << u << ", " << v;
                ++plants;
            }
        }
        EXPECT_NEAR(plants, 30 * 69, 150);
    }
}

TEST_P(InSpace, ShapesCoverWhatTheyCoverInTheHostsWorld) {
    const SpaceDesc& desc = GetParam().desc;
    const double units = desc.units_per_metre;
    const auto level = [&](double first, double second) { return Vec2d{first * units, second * units}; };
    const auto plan = [&](double first, double second) {
        const Vec2d p = level(first, second);
        return space.to_plan(desc.up == UpAxis::y ? HostVec{p.x, 0, p.z} : HostVec{p.x, p.z, 0});
    };
    const auto area_of = [&](const Shape& shape) { return *Area::create(space.shape_to_sward(shape)); };

    // Turned by 45 degrees, the long axis runs from +x to -z if Y is up, and from +x to +y if Z is.
    const Area box = area_of(RotatedBox{level(10, 20), level(5, 1), 45});
    const double turn = desc.up == UpAxis::y ? -1 : 1;
    EXPECT_TRUE(box.contains(plan(13.4, 20 + 3.4 * turn)));
    EXPECT_FALSE(box.contains(plan(13.7, 20 + 3.7 * turn)));
    EXPECT_FALSE(box.contains(plan(11, 20 - turn)));
    EXPECT_TRUE(area_of(RotatedBox{level(10, 20), level(5, 1), 0}).contains(plan(14.9, 20)));

    const Area circle = area_of(Circle{level(10, 20), 2 * units});
    EXPECT_TRUE(circle.contains(plan(11.9, 20)));
    EXPECT_FALSE(circle.contains(plan(12.1, 20)));

    const Area road = area_of(Polyline{{level(0, 5), level(30, 5)}, 2 * units});
    EXPECT_TRUE(road.contains(plan(20, 5.9)));
    EXPECT_FALSE(road.contains(plan(20, 6.1)));

    const Area triangle = area_of(Polygon{{level(0, 0), level(8, 0), level(0, 2)}});
    EXPECT_TRUE(triangle.contains(plan(5, 0.5)));
    EXPECT_FALSE(triangle.contains(plan(0.5, 5)));

    const Rect rect = space.rect_to_sward({level(1, 10), level(3, 14)});
    EXPECT_TRUE(rect.contains(plan(2.9, 13.9)));
    EXPECT_FALSE(rect.contains(plan(3.1, 13.9)));
}

TEST_P(InSpace, AFreeLayerStaysWhereTheHostPutIt) {
    HostGround ground(space.desc(), Triangulation::bilinear);
    ground.desc.layers[0].alignment = LayerAlignment::free;
    ground.desc.layers[0].origin = {4 * units, -19 * units};
    ground.desc.layers[0].spacing = {2 * units, 0.5 * units};
    const auto surface = *Heightfield::create(space.heightfield_to_sward(ground.desc));
    const auto weight_at_texel = [&](double i, double j) {
        const double first = (4 + 2 * i) * units;
        const double second = (-19 + 0.5 * j) * units;
        const HostVec point = space.desc().up == UpAxis::z ? HostVec{first, second, 0} : HostVec{first, 0, second};
        return surface->weight_at(paint_layer, space.to_plan(point));
    };
    EXPECT_NEAR(weight_at_texel(1, 5), 0, 0.01);
    EXPECT_NEAR(weight_at_texel(1.5, 5), 0.5, 0.01);
    EXPECT_NEAR(weight_at_texel(1, 4), 1, 0.01);
}

TEST_P(InSpace, ATransformPutsTheHostsMeshWhereSwardPutsItsOwn) {
    const HostGround ground(space.desc(), Triangulation::main_diagonal);
    const Space unshifted = *Space::create({space.desc().up, space.desc().handedness, units});
    const Vec3d vertex{0.1, 0.7, -0.3};
    for (const Patch& patch : grow(**Heightfield::create(space.heightfield_to_sward(ground.desc)))) {
        const Vec3d datum = patch.frame.datum;
        for (const Transform& transform : patch.transforms) {
            const HostVec ours = apply(transform, {vertex.x, vertex.y, vertex.z});
            const HostVec theirs = apply(space.transform_to_host(transform), unshifted.to_host(vertex));
            const HostVec base = space.to_host(datum);
            ASSERT_LT(distance({base.x + theirs.x, base.y + theirs.y, base.z + theirs.z},
                               space.to_host({datum.x + ours.x, datum.y + ours.y, datum.z + ours.z})),
                      1e-4 * units);
        }
    }
}

TEST_P(InSpace, AViewFarFromTheOriginSeesEachPointWhereTheHostsDoes) {
    const HostVec eye = space.to_host({900'000.25, 120, -700'000.5});
    const HostVec rows[3] = {{0.6, 0.8, 0}, {-0.48, 0.36, 0.8}, {0.64, -0.48, 0.6}};
    std::array<double, 16> view{};
    for (std::size_t i = 0; i < 3; ++i) {
        view[i] = rows[i].x;
        view[4 + i] = rows[i].y;
        view[8 + i] = rows[i].z;
        view[12 + i] = -dot(rows[i], eye) + 0.03;  // one eye of a pair
    }
    view[15] = 1;

    const std::array<float, 16> ours = space.view_to_sward(view, eye);
    const HostVec point = space.to_host({900'003.25, 119, -699'993.5});
    for (std::size_t i = 0; i < 3; ++i) {
        EXPECT_NEAR(ours[i] * 3 - ours[4 + i] + ours[8 + i] * 7 + ours[12 + i], dot(rows[i], point) + view[12 + i],
                    1e-5 * units);
    }
    EXPECT_EQ(ours[15], 1);
}

INSTANTIATE_TEST_SUITE_P(Conventions, InSpace, testing::ValuesIn(conventions), testing::PrintToStringParamName());

Digest digest_in(const SpaceDesc& desc) {
    const HostGround ground(desc, Triangulation::main_diagonal);
    Digest digest;
    for (const Patch& patch : grow(**Heightfield::create(Space::create(desc)->heightfield_to_sward(ground.desc)))) {
        digest.add(patch.frame, patch.instances);
    }
    return digest;
}

TEST(Space, CentimetresGrowTheSameGrassAsMetres) {
    EXPECT_NE(digest_in({}), Digest{});
    EXPECT_EQ(digest_in({UpAxis::z, Handedness::left, 100}), digest_in({}));
}

struct NullRenderer final : Renderer {
    Result<Prepared> prepare(const PatchInfo&, Patch&&) override { return Prepared{}; }
    void commit(Changes&& changes) noexcept override { touched += changes.shown.size() + changes.released.size(); }
    std::size_t touched = 0;
};

TEST(Space, ShiftingTheOriginRebuildsNothing) {
    Space space = *Space::create({UpAxis::z, Handedness::left, 100});
    HostGround ground(space.desc(), Triangulation::main_diagonal);
    HostVec eye{500, -1500, 1200};
    const auto renderer = std::make_shared<NullRenderer>();
    System system = *System::create({.types = {meadow}, .renderer = renderer});
    const auto surface = [&] { return *Heightfield::create(space.heightfield_to_sward(ground.desc)); };
    ASSERT_TRUE(system.add_chunk({}, surface()));
    ASSERT_TRUE(system.set_view({.position = space.to_sward(eye)}));
    ASSERT_TRUE(system.settle());
    ASSERT_GT(std::exchange(renderer->touched, 0), 0U);
    const HostVec datum_before = space.to_host({16, 10, -32});

    const HostVec shift{5'000'000, -250'000, 700};
    space = space.shifted(shift);
    eye = {eye.x - shift.x, eye.y - shift.y, eye.z - shift.z};
    ground.desc.origin = {ground.desc.origin.x - shift.x, ground.desc.origin.z - shift.y};
    ground.desc.height_offset -= shift.z;
    // Even a host that submits its terrain again, in the new coordinates, causes no work.
    ASSERT_TRUE(system.set_surface({}, surface()));
    ASSERT_TRUE(system.set_view({.position = space.to_sward(eye)}));
    ASSERT_TRUE(system.settle());

    EXPECT_EQ(renderer->touched, 0U);
    EXPECT_EQ(space.to_host({16, 10, -32}),
              (HostVec{datum_before.x - shift.x, datum_before.y - shift.y, datum_before.z - shift.z}));
}

TEST(Space, BadUnitsAndOriginsAreRefusedByName) {
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    for (const double units : {0.0, -1.0, nan, std::numeric_limits<double>::infinity()}) {
        const Result<Space> space = Space::create({.units_per_metre = units});
        ASSERT_FALSE(space);
        EXPECT_THAT(space.error().message, HasSubstr("units_per_metre"));
    }
    const Result<Space> space = Space::create({.origin = {0, nan, 0}});
    ASSERT_FALSE(space);
    EXPECT_THAT(space.error().message, HasSubstr("origin"));
}

}  // namespace
}  // namespace sward
