// Grounds that are moved and turned, and several of them in one backend.
#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "picture/field.hpp"
#include "sward/space.hpp"

namespace sward::testing {
namespace {

using MovedGround = GpuTest;
using SeveralGrounds = GpuTest;

void place(Meadow& meadow, const gl::GroundTransform& transform) {
    static gl::GroundFrame placed;
    placed.transform = transform;
    meadow.frame.grounds = {&placed, 1};
}

gl::GroundTransform from_glm(const glm::dmat4& matrix) {
    gl::GroundTransform transform;
    std::copy_n(glm::value_ptr(matrix), transform.matrix.size(), transform.matrix.begin());
    return transform;
}

gl::GroundTransform turned(double degrees, const glm::dvec3& axis, const glm::dvec3& translation) {
    return from_glm(glm::rotate(glm::translate(glm::dmat4(1), translation), glm::radians(degrees), axis));
}

gl::GroundTransform lifted(double metres) { return turned(0, {0, 1, 0}, {0, metres, 0}); }

/// The same camera, carried along with the ground.
gl::CameraView carried(gl::CameraView view, const gl::GroundTransform& transform) {
    const glm::dmat3 rotation(glm::make_mat4(transform.matrix.data()));
    view.pose.position = gl::to_world(transform, view.pose.position);
    gl::Matrix& matrix = view.pose.view;
    for (std::size_t row = 0; row < 3; ++row) {
        const glm::vec3 axis = rotation * glm::dvec3(matrix[row], matrix[4 + row], matrix[8 + row]);
        for (int i = 0; i < 3; ++i) matrix[4 * static_cast<std::size_t>(i) + row] = axis[i];
    }
    return view;
}

TEST_F(MovedGround, LooksTheSameToACameraThatMovesWithIt) {
    Meadow meadow;
    meadow.sow(level_ground(32), {.density = 12, .cull = Cull{12, 16}}, {.width = 0.08F, .thin_distance = 5});
    meadow.sow(level_ground(32), {.density = 0.3}, plain_look(panel(0.4F, 1)));
    const gl::DrawOptions options = unlit(meadow.backend);
    const gl::CameraView view = view_from({3, 2, 5}, {0, 0, 0}, {.depth = fine_depth});
    const Image at_home = meadow.picture(view, options);
    const gl::CameraStats home = meadow.stats();
    ASSERT_GT(at_home.covered(), 3000);

    for (const gl::GroundTransform& transform :
         {turned(0, {0, 1, 0}, {900'000, 40, -7}), turned(115, {0, 1, 0}, {30, 0, 0}),
          turned(70, {1, 0.3, 2}, {5, 60, 9})}) {
        place(meadow, transform);
        // Shaped plants are rounded to 8 bits in the world's axes, which moves some edges by a pixel.
        EXPECT_LT(differing(at_home, meadow.picture(carried(view, transform), options), 0.02F),
                  0.04 * at_home.covered());
        EXPECT_NEAR(static_cast<double>(meadow.stats().drawn), static_cast<double>(home.drawn), 2);
        EXPECT_GT(differing(at_home, meadow.picture(view, options), 0.02F), 0.9 * at_home.covered());
    }
}

TEST_F(MovedGround, WindStillBlowsTheWorldsWay) {
    Meadow meadow;
    meadow.sow_one(broad_blade());
    meadow.frame.wind = {.direction = 90, .strength = 1, .gustiness = 0, .flutter = 0};
    for (const double degrees : {0, 90, 180}) {
        place(meadow, turned(degrees, {0, 1, 0}, {}));
        EXPECT_GT(meadow.picture(view_from({0, 5, 0}, {0, 0, 0}, flat_lens(2))).centroid().x, 64 + 8) << degrees;
    }
}

TEST_F(MovedGround, ItsMotionIsInTheMotionVectors) {
    Meadow meadow;
    meadow.sow_one(plain_look(panel(1, 1)));
    gl::CameraView view = view_from({0, 0.5, 5}, {0, 0.5, 0}, flat_lens(3));
    view.previous = view.pose;
    meadow.update();
    place(meadow, turned(0, {0, 1, 0}, {0.4, 0.3, 0}));
    // The picture is 4 m by 3.
    const glm::vec4 motion = meadow.picture(view, {.pass = gl::Pass::motion}).mean();
    EXPECT_NEAR(motion.x, 0.1, 1e-3);
    EXPECT_NEAR(motion.y, 0.1, 1e-3);
    EXPECT_NEAR(meadow.picture(view, {.pass = gl::Pass::motion}).mean().x, 0, 1e-4);
}

TEST_F(MovedGround, WindIsAsStrongAndSunAsBrightOnAWallOrUpsideDown) {
    Meadow meadow;
    meadow.sow_one({});
    meadow.frame.wind = {.direction = 90, .strength = 0.8F, .gustiness = 0, .flutter = 0};
    for (Look look : {even_blades(), plain_look(panel(0.2F, 1))}) {
        look.width = 0.2F;
        meadow.set_look(look);
        const auto picture = [&](const gl::GroundTransform& transform) {
            place(meadow, transform);
            const Vec3d up = gl::to_world(transform, {0, 1, 0});
            const Vec3f to_sun{static_cast<float>(up.x), static_cast<float>(up.y), static_cast<float>(up.z)};
            return meadow.picture(carried(in_profile(), transform),
                                  {.lighting = {.to_sun = to_sun, .sky_colour = {}, .bounce_colour = {}}});
        };
        const Image level = picture({});
        ASSERT_GT(level.centroid().x, 64 + 4);
        for (const gl::GroundTransform& transform :
             {turned(90, {0, 0, 1}, {}), turned(150, {0, 0, 1}, {}), turned(180, {1, 0, 0}, {})}) {
            const Image tilted = picture(transform);
            EXPECT_NEAR(tilted.centroid().x, level.centroid().x, 0.5);
            EXPECT_NEAR(tilted.mean().y, level.mean().y, 0.06 * level.mean().y);
        }
    }
}

TEST_F(SeveralGrounds, ABridgeOverAMeadowHasItsOwnGrassCutsAndTrails) {
    GrownField field(even_blades());
    const gl::AddedGround added = value_of(field.backend.add_ground(lifted(2.7)));
    System bridge = level_system(added.renderer, {grass_type(30)});
    const auto heights = [&] {
        EXPECT_TRUE(succeeded(bridge.tick()));
        return glm::dvec2(height_in(field.picture(in_profile())), height_in(field.picture(in_profile({0, 2.7, 0}))));
    };
    const auto expect_heights = [&](double meadow, double deck, double tolerance) {
        const glm::dvec2 found = heights();
        EXPECT_NEAR(found.x, meadow, tolerance);
        EXPECT_NEAR(found.y, deck, tolerance);
    };
    expect_heights(1, 1, 0.05);
    ASSERT_TRUE(bridge.condition().cut({Circle{{0, 0}, 7}}, 0.8));
    expect_heights(1, 0.8, 0.05);

    std::vector<gl::Trampler> rollers;
    const auto roll = [&](double height) {
        for (int x = -9; x <= 9; ++x)
            rollers.push_back({{x * 0.3, height + 0.5, -5}, {x * 0.3, height + 0.5, 5}, 0.5F});
        field.frame.tramplers = rollers;
    };
    roll(0);
    EXPECT_LT(heights().x, 0.6);
    EXPECT_NEAR(heights().y, 0.8, 0.05);
    rollers.clear();
    roll(2.7);
    field.frame.time = 20;
    EXPECT_NEAR(heights().x, 1, 0.05);
    EXPECT_LT(heights().y, 0.5);
    roll(0);
    EXPECT_LT(heights().x, 0.6);
    EXPECT_LT(heights().y, 0.5);

    const std::uint64_t both = field.backend.stats().patches;
    ASSERT_TRUE(succeeded(field.backend.remove_ground(added.id)));
    EXPECT_EQ(field.backend.stats().patches, both / 2);
    EXPECT_EQ(field.backend.stats().condition_bytes, 0U);
    field.frame = {.time = 100, .wind = still_air};
    expect_heights(1, 0, 0.05);
}

TEST_F(SeveralGrounds, ADeckThatSailsAndTurnsCarriesItsTrailsCutsAndShadows) {
    GrownField field(even_blades(), {});
    Backend& backend = field.backend;
    const gl::AddedGround deck = value_of(backend.add_ground());
    System deck_system = level_system(deck.renderer, {grass_type(30)});
    ASSERT_TRUE(deck_system.condition().cut({Circle{{2, 0}, 1}}, 0.2));
    gl::Camera caster;
    const auto shadow_at = [&](const gl::GroundTransform& transform, std::span<const gl::Trampler> feet) {
        const Vec3d eye = gl::to_world(transform, {0, 5, 0});
        EXPECT_TRUE(succeeded(deck_system.set_view({.position = gl::to_ground(transform, eye)})));
        EXPECT_TRUE(succeeded(deck_system.tick()));
        const gl::GroundFrame placed{deck.id, transform};
        EXPECT_TRUE(
            succeeded(backend.update({.focus = eye, .wind = still_air, .tramplers = feet, .grounds = {&placed, 1}})));
        const gl::CameraView view = carried(view_from({0, 5, 3}, {0, 0, 0}, flat_lens(5)), transform);
        const Target map;
        map.begin(view.depth);
        EXPECT_TRUE(succeeded(backend.cull_shadow_ahead(caster, view, view)));
        EXPECT_TRUE(succeeded(backend.draw(caster, {.pass = gl::Pass::depth})));
        return map.read_depth();
    };
    const Image untrodden = shadow_at({}, {});
    const gl::Trampler foot{{-1, 0.4, -2}, {-1, 0.4, 2}, 0.5F};
    const Image at_home = shadow_at({}, {&foot, 1});
    const int trail = differing(untrodden, at_home, 1e-4F);
    ASSERT_GT(trail, 500);
    for (const gl::GroundTransform& transform :
         {turned(40, {0, 1, 0}, {9, 0, 3}), turned(160, {0.2, 1, 0}, {500'000, 70, 0})})
        EXPECT_LT(differing(at_home, shadow_at(transform, {}), 1e-4F), trail / 10);
}

TEST_F(SeveralGrounds, ManyMakeNoMoreDrawCallsAndEachFollowsItsOwnTicks) {
    GrownField field(plain_look(panel(0.2F, 1)), {grass_type(1)});
    const auto stats = [&] {
        (void)field.picture(in_profile());
        EXPECT_TRUE(succeeded(field.backend.finish()));
        return field.camera.stats();
    };
    const gl::CameraStats one = stats();
    ASSERT_GT(one.drawn, 0U);
    std::vector<System> systems;
    std::vector<gl::GroundFrame> held;
    for (int i = 0; i < 20; ++i) {
        const gl::AddedGround added = value_of(field.backend.add_ground());
        systems.push_back(level_system(added.renderer, {grass_type(1)}));
        held.push_back({added.id, lifted(0.001 * i), i < 5 ? 0 : systems.back().stats().tick});
    }
    field.frame.grounds = held;
    EXPECT_EQ(stats().drawn, 16 * one.drawn);
    field.frame.grounds = {};
    EXPECT_EQ(stats().drawn, 21 * one.drawn);
    EXPECT_EQ(stats().draw_calls, one.draw_calls);

    const gl::Trampler foot;
    EXPECT_TRUE(refused(field.backend.update({.tramplers = {&foot, 1}}), "more than 16 pairs"));
}

TEST_F(SeveralGrounds, OneCanBeRemovedWhileItsCountsAreOnTheirWay) {
    GrownField field(even_blades());
    const Image alone = field.picture(in_profile());
    const gl::AddedGround added = value_of(field.backend.add_ground(lifted(1)));
    System roof = level_system(added.renderer, {grass_type(30)});
    ASSERT_TRUE(succeeded(field.backend.update({})));
    ASSERT_GT(field.backend.stats().pending_patches, 0U);
    ASSERT_TRUE(succeeded(field.backend.remove_ground(added.id)));
    ASSERT_TRUE(succeeded(field.backend.finish()));
    ASSERT_TRUE(succeeded(roof.tick()));
    EXPECT_EQ(differing(alone, field.picture(in_profile())), 0);
    EXPECT_EQ(field.backend.stats().pending_patches, 0U);
}

TEST_F(SeveralGrounds, ASecondSystemOnOneRendererIsReported) {
    GrownField field(even_blades());
    const Image alone = field.picture(in_profile());
    {
        System second = level_system(field.backend.renderer(), {grass_type(5, meadow_look, "moss")});
        for (int frame = 0; frame < 11; ++frame) {
            ASSERT_TRUE(field.system.tick() && second.tick());
            const Status status = field.backend.update({});
            EXPECT_TRUE(frame < 8 ? succeeded(status) : refused(status, "two systems are using one renderer")) << frame;
        }
    }
    ASSERT_TRUE(succeeded(field.system.tick()));
    EXPECT_TRUE(refused(field.backend.update({}), "add_ground"));
    EXPECT_EQ(differing(alone, field.picture(in_profile())), 0);
}

TEST_F(SeveralGrounds, TwoSystemsOfTheSameGrassMayShareARendererUntilOneIsCut) {
    GrownField field(even_blades());
    System second = level_system(field.backend.renderer(), {grass_type(30)}, 8, {0, 1, 0});
    for (int frame = 0; frame < 11; ++frame) {
        ASSERT_TRUE(field.system.tick() && second.tick());
        EXPECT_TRUE(succeeded(field.backend.update({}))) << frame;
    }
    ASSERT_TRUE(second.condition().cut({Circle{{0, 0}, 7}}, 0.5));
    ASSERT_TRUE(second.tick() && field.system.tick());
    EXPECT_TRUE(refused(field.backend.update({}), "two systems are using one renderer"));
}

TEST_F(SeveralGrounds, ASystemThatReplacesAnotherMayOverlapItAndKeepsItsOwnCuts) {
    GrownField field(even_blades());
    for (int round = 0; round < 12; ++round) {
        const double height = round % 2 == 0 ? 0.8 : 0.5;
        {
            System next = level_system(field.backend.renderer(), {grass_type(30)});
            ASSERT_TRUE(next.condition().cut({Circle{{0, 0}, 7}}, height));
            ASSERT_TRUE(next.tick() && field.system.tick());
            EXPECT_TRUE(succeeded(field.backend.update({})));
            field.system = std::move(next);
        }
        EXPECT_NEAR(height_in(field.picture(in_profile())), height, 0.05) << round;
    }
}

TEST_F(SeveralGrounds, BadTransformsAndIdsAreRefusedByNameAndMoveNothing) {
    GrownField field(even_blades());
    const Image before = field.picture(in_profile());
    const gl::AddedGround added = value_of(field.backend.add_ground());
    const auto with = [](std::size_t index, double value) {
        gl::GroundTransform transform;
        transform.matrix[index] = value;
        return transform;
    };
    for (const auto& [transform, cause] :
         {std::pair{with(13, NAN), "transform is not finite"}, std::pair{with(5, 2), "transform scales y"},
          std::pair{with(4, 0.02), "transform shears"}, std::pair{with(0, -1), "transform mirrors"},
          std::pair{with(3, 40), "column-major"}, std::pair{with(12, 1e300), "transform moves by more"}}) {
        EXPECT_TRUE(refused(field.backend.add_ground(transform), cause));
        const std::array<gl::GroundFrame, 2> grounds{{{gl::GroundId::first, lifted(1)}, {added.id, transform}}};
        EXPECT_TRUE(refused(field.backend.update({.grounds = grounds}), cause));
        EXPECT_TRUE(refused(field.backend.update({.grounds = grounds}), "frame.grounds[1]."));
    }
    EXPECT_EQ(differing(before, field.picture(in_profile())), 0);

    EXPECT_TRUE(refused(field.backend.remove_ground(gl::GroundId::first), "first ground"));
    ASSERT_TRUE(succeeded(field.backend.remove_ground(added.id)));
    EXPECT_TRUE(refused(field.backend.remove_ground(added.id), "ground 1 is none"));
    const gl::GroundFrame gone{added.id};
    EXPECT_TRUE(refused(field.backend.update({.grounds = {&gone, 1}}), "frame.grounds[0].id"));
}

TEST(GroundTransform, AHostsModelMatrixPutsPointsWhereTheHostDoes) {
    const gl::GroundTransform model = turned(50, {1, 2, 3}, {700, -20, 90});
    for (const UpAxis up : {UpAxis::y, UpAxis::z}) {
        for (const Handedness handedness : {Handedness::right, Handedness::left}) {
            const Space local = value_of(Space::create({up, handedness, 100, {}}));
            const Space world = local.shifted({5000, 60, -700});
            const Vec3d placed = gl::to_world(model, {10, 200, -30});
            const Vec3d expected = world.to_sward({placed.x, placed.y, placed.z});
            const Vec3d found = gl::to_world(gl::ground_transform(world, model.matrix), local.to_sward({10, 200, -30}));
            EXPECT_LT(std::hypot(found.x - expected.x, found.y - expected.y, found.z - expected.z), 1e-9);
        }
    }
}

}  // namespace
}  // namespace sward::testing
