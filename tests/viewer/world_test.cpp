// The open world: what is resident, what is shown, and what moves over it.
#include <cmath>

#include "viewer/viewer_test.hpp"
#include "world/start_camera.hpp"

namespace sward::viewer {
namespace {

class ViewerWorld : public OpenWorldTest {
protected:
    void move_views(const std::vector<Vec2d>& points) {
        std::vector<Vec3d> views;
        views.reserve(points.size());
        for (const Vec2d point : points) views.push_back(world->ground().point_at(point));
        must(world->set_views(views));
    }

    /// Of the meadow, at a whole number of metres.
    double shown_height(int x, int z) const { return world->shown_ground().fill({x + 64, z + 64, 1, 1, 1}).heights[0]; }

    double mean_root_height(Vec2d centre) const {
        const std::vector<Plant> plants = shown_plants(Circle{centre, 1});
        double sum = 0;
        for (const Plant& plant : plants) sum += plant.position.y;
        return sum / static_cast<double>(plants.size());
    }

    std::string why_bare(Vec2d point, const ProbeOptions& options = {}) const {
        return probe(world->description(), world->ground(), point, options).at(0).reason;
    }
};

TEST_F(ViewerWorld, GroundAndGrassFollowTheViewWithNoEdge) {
    open(write_world(folder, replaced(landscape_text, "suppressed_by", "# suppressed_by")));
    const std::uint64_t at_home = digest();
    const std::uint64_t chunks = world->system().stats().chunks;

    const Vec2d far_away{-900'032, 640'000};
    move_views({far_away});
    settle();
    EXPECT_TRUE(shown_plants(Circle{{}, 1000}).empty());
    EXPECT_FALSE(shown_plants(Circle{far_away, 20}).empty());
    EXPECT_EQ(world->system().stats().chunks, chunks);

    move_views({{}});
    EXPECT_EQ(digest(), at_home);
}

TEST_F(ViewerWorld, TicksLeaveTheMakingOfGroundToTheExecutor) {
    open(write_world(folder, landscape_text));
    executor->drain();
    move_views({{5000, 0}});
    for (int i = 0; i < 5; ++i) must(world->tick());
    EXPECT_EQ(world->system().stats().chunks, 0U);
    EXPECT_FALSE(world->idle());

    for (int i = 0; i < 100 && !world->idle(); ++i) {
        executor->drain();
        must(world->tick());
    }
    EXPECT_TRUE(world->idle());
    EXPECT_FALSE(shown_plants(Circle{{5000, 0}, 20}).empty());
}

TEST_F(ViewerWorld, ASecondViewKeepsItsOwnGrassUntilItIsRemoved) {
    open(write_world(folder, landscape_text));
    const std::size_t alone = shown_plants().size();
    move_views({{}, {3000, 0}});
    settle();
    EXPECT_FALSE(shown_plants(Circle{{3000, 0}, 20}).empty());
    move_views({{}});
    settle();
    EXPECT_EQ(shown_plants().size(), alone);
}

TEST_F(ViewerWorld, AnEditToGroundThatIsBeingMadeIsNotLost) {
    open(write_world(folder, landscape_text));
    const Vec2d site{2000, 0};
    move_views({site});
    must(world->tick());
    executor->drain();
    stroke({.kind = BrushKind::cut_hole, .radius = 8}, site);
    settle();
    EXPECT_TRUE(shown_plants(Circle{site, 6}).empty());
    EXPECT_FALSE(shown_plants(Circle{site, 20}).empty());
}

TEST_F(ViewerWorld, GroundAndGrassShowASculptOnTheSameSecondTick) {
    open(write_world(folder), {.edit_budget_ms = std::numeric_limits<double>::infinity()});
    stroke({.radius = 8}, {});
    const double raised = world->ground().height_at({});
    ASSERT_GT(raised, 1);

    must(world->tick());
    EXPECT_EQ(shown_height(0, 0), 0);
    EXPECT_NEAR(mean_root_height({}), 0, 0.01);
    EXPECT_TRUE(world->take_ground_changes().empty());

    must(world->tick());
    EXPECT_EQ(shown_height(0, 0), raised);
    EXPECT_NEAR(mean_root_height({}), raised, 0.2);
    EXPECT_TRUE(world->take_ground_changes().at(0).contains({7, 0}));
}

TEST_F(ViewerWorld, GroundWaitsForGrassThatIsLate) {
    open(write_world(folder), {.edit_chunks = 1, .edit_budget_ms = 0});
    stroke({.radius = 12}, {});
    int ticks_in_part = 0;
    for (int ticks = 0; ticks < 100 && (ticks == 0 || !world->idle()); ++ticks) {
        if (ticks > 3) executor->drain();
        must(world->tick());
        int raised_chunks = 0;
        for (const auto& [x, z] : {std::pair{-3, -3}, {3, -3}, {-3, 3}, {3, 3}}) {
            ASSERT_NEAR(shown_height(x, z), mean_root_height({1.0 * x, 1.0 * z}), 0.3) << "tick " << ticks;
            raised_chunks += shown_height(x, z) > 1 ? 1 : 0;
        }
        ticks_in_part += raised_chunks % 4 != 0 ? 1 : 0;
    }
    EXPECT_GT(shown_height(3, 3), 1);
    EXPECT_GT(ticks_in_part, 0) << "the four chunks were meant to be late by different amounts";
}

TEST_F(ViewerWorld, GroundMovesAloneWhileAStrokeHoldsTheGrassBack) {
    open(write_world(folder), {.during_stroke = false});
    must(editor().apply({.radius = 8}, {}, 0.5));
    for (int i = 0; i < 3; ++i) {
        executor->drain();
        must(world->tick());
    }
    EXPECT_GT(shown_height(0, 0), 1);
    EXPECT_NEAR(mean_root_height({}), 0, 0.01);
    editor().finish_step();
    settle();
    EXPECT_GT(mean_root_height({}), 1);
}

TEST_F(ViewerWorld, GroundUnderAnExclusionGoesBareWithItsGrass) {
    open(write_world(folder), {.edit_budget_ms = std::numeric_limits<double>::infinity()});
    io::WorldDescription description = world->description();
    description.exclusions.push_back({Circle{{3, 3}, 4}});
    must(editor().replant(description));
    must(world->tick());
    EXPECT_TRUE(world->take_stale_far_map().grass.empty());
    EXPECT_FALSE(shown_plants(Circle{{3, 3}, 3}).empty());
    must(world->tick());
    EXPECT_TRUE(shown_plants(Circle{{3, 3}, 3}).empty());
    EXPECT_TRUE(world->take_stale_far_map().grass.at(0).contains({6.9, 3}));
}

TEST_F(ViewerWorld, HeightsAgreeWithTheRootsOnEveryTriangulation) {
    for (const char* triangulation :
         {"main_diagonal", "anti_diagonal", "alternating", "alternating_anti", "bilinear"}) {
        open(write_world(folder, replaced(meadow_text, "[terrain]",
                                          "[terrain]\ntriangulation = \"" + std::string(triangulation) + '"')));
        stroke({.radius = 3, .strength = 1}, {0.3, -0.2});
        settle();
        const std::vector<Plant> plants = shown_plants(Circle{{}, 3});
        ASSERT_GT(plants.size(), 50U);
        for (const Plant& plant : plants) {
            ASSERT_NEAR(world->ground().height_at(plan_of(plant.position)), plant.position.y, 0.005) << triangulation;
            ASSERT_NEAR(world->height_at(plan_of(plant.position)), plant.position.y, 0.005) << triangulation;
        }
    }
}

TEST_F(ViewerWorld, APickFindsTheNearestGroundOnItsRay) {
    open(write_world(folder));
    const Camera camera{{0, 2, 20}, 0, -4};
    const double on_the_flat = 20 - 2 / std::tan(to_radians(4));
    EXPECT_NEAR(world->ground().pick(camera.ray()).value().z, on_the_flat, 0.01);
    EXPECT_FALSE(world->ground().pick(camera.ray(0, 0.2)));
    EXPECT_FALSE(world->ground().pick(Camera{{0, 2, 60}, 180, -4}.ray())) << "beyond the terrain's edge";

    stroke({.radius = 4, .strength = 1}, {0, 5}, 1);
    const Vec3d hit = world->ground().pick(camera.ray()).value();
    EXPECT_GT(hit.z, 5);
    EXPECT_NEAR(hit.y, 2 - (20 - hit.z) * std::tan(to_radians(4)), 0.01);
}

TEST_F(ViewerWorld, TheProbeNamesWhatKeepsGrassAway) {
    open(write_world(folder, meadow_text + "max_slope = 30\naltitude = [-1, 20]\n" +
                                 "[[exclusions]]\nshape = \"circle\"\ncentre = [30, 30]\nradius = 3\n"));
    stroke({.kind = BrushKind::cut_hole}, {10, 0});
    stroke({.kind = BrushKind::erase}, {20, 0}, 5);
    stroke({.kind = BrushKind::paint, .layer = LayerId{1}}, {30, 0}, 5);
    stroke({.kind = BrushKind::raise, .strength = 1}, {40, 0}, 2);
    stroke({.kind = BrushKind::lower}, {50, 0}, 1);

    const ProbeResult healthy = probe(world->description(), world->ground(), {}).at(0);
    EXPECT_EQ(healthy.variety, "meadow/grass");
    EXPECT_EQ(healthy.reason, "");
    EXPECT_NEAR(healthy.per_square_metre, 4, 0.1);

    EXPECT_TRUE(contains(why_bare({10, 0}), "hole"));
    EXPECT_TRUE(contains(why_bare({20, 0}), "layer 'meadow' is 0.00"));
    EXPECT_TRUE(contains(why_bare({30, 0}), "layer 'path' suppresses"));
    EXPECT_TRUE(contains(why_bare({42, 0}), "slope"));
    EXPECT_TRUE(contains(why_bare({50, 0}), "altitude, -2.0 m"));
    EXPECT_TRUE(contains(why_bare({30, 30}), "exclusion"));
    EXPECT_TRUE(contains(why_bare({100, 0}), "off the terrain"));
    EXPECT_TRUE(contains(why_bare({}, {.density_scale = 0}), "density scale"));
    EXPECT_TRUE(contains(why_bare({}, {.cull_scale = 0.5, .distance = 13}), "culled beyond 12 m"));
    EXPECT_TRUE(contains(why_bare({}, {.distance = 13, .over_budget_from = 10}), "memory budget"));
}

TEST_F(ViewerWorld, TheCameraStartsAtEyeHeightOverWhateverGrassThereIs) {
    open(write_world(folder, replaced(meadow_text, "fill = 1", "fill = 0")));
    EXPECT_EQ(start_camera(world->description(), world->ground()).position, (Vec3d{0, eye_height, 0}));

    stroke({.kind = BrushKind::paint, .radius = 3}, {-47, 39}, 5);
    const Vec3d eye = start_camera(world->description(), world->ground()).position;
    EXPECT_EQ(why_bare(plan_of(eye)), "");
    EXPECT_DOUBLE_EQ(eye.y, eye_height);
}

TEST_F(ViewerWorld, FlightFollowsTheGazeAndWalkingTheGround) {
    open(write_world(folder));
    stroke({.radius = 8}, {10, 0});
    const Camera east_and_up{{0, 5, 0}, 90, 30};

    const Vec3d flown = steer(east_and_up, {.forward = 1, .speed = 10}, world->ground(), 1).position;
    EXPECT_NEAR(flown.x, 10 * std::cos(to_radians(30)), 1e-9);
    EXPECT_NEAR(flown.y, 10, 1e-9);

    const Vec3d walked = steer(east_and_up, {.forward = 1, .speed = 10, .walking = true}, world->ground(), 1).position;
    EXPECT_NEAR(walked.x, 10, 1e-9);
    EXPECT_NEAR(walked.y, 2 + eye_height, 1e-6);

    EXPECT_GT(steer(east_and_up, {.up = -1, .speed = 100}, world->ground(), 1).position.y, 0);
    EXPECT_LE(steer(east_and_up, {.forward = 1, .speed = 1e7}, world->ground(), 1).position.x, limits::max_coordinate);
}

TEST_F(ViewerWorld, ABallFliesRollsAndComesToRestOnTheGround) {
    open(write_world(folder));
    Ball ball = Ball::thrown_from({{0, eye_height, 30}});
    for (int i = 0; i < 200 && !ball.resting(); ++i) {
        ball.advance(world->ground(), 0.1);
        ASSERT_GE(ball.position().y, Ball::radius);
    }
    ASSERT_TRUE(ball.resting());
    EXPECT_LT(ball.position().z, 20);

    stroke({.radius = 8}, plan_of(ball.position()));
    ball.advance(world->ground(), 0.1);
    EXPECT_GT(ball.position().y, 1) << "ground that rises under it must lift it";
}

}  // namespace
}  // namespace sward::viewer
