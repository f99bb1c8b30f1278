// The code of docs/scenes.md: a ship, split screen and a scope.
#include <cmath>

#include "picture/field.hpp"

namespace sward::testing {
namespace {

using Scenes = GpuTest;

struct Ship {
    gl::GroundId ground;
    System system;
};

Result<Ship> launch(gl::Backend& backend, const GrassType& lawn, const std::shared_ptr<const Surface>& deck) {
    Result<gl::AddedGround> ground = backend.add_ground();
    if (!ground) return ground.error();
    Result<System> system = System::create({.types = {lawn}, .renderer = ground->renderer});
    if (!system) return system.error();
    // The deck is in the ship's own coordinates.
    if (const Result<Revision> added = system->add_chunk(ChunkId{1}, deck); !added) return added.error();
    return Ship{ground->id, std::move(*system)};
}

Status sail(gl::Backend& backend, Ship& ship, const gl::GroundTransform& ship_to_world, const Vec3d& eye) {
    Status status = ship.system.set_view({.position = gl::to_ground(ship_to_world, eye)});
    if (status) status = ship.system.tick();
    const gl::GroundFrame placed{ship.ground, ship_to_world, ship.system.stats().tick};
    if (status) status = backend.update({.focus = eye, .grounds = {&placed, 1}});
    return status;
}

TEST_F(Scenes, AShipsLawnStreamsInAsTheShipNearsTheCamera) {
    GrownField field(even_blades(), {});
    GrassType lawn = grass_type(20);
    lawn.varieties[0].cull = Cull{20, 30};
    Ship ship = value_of(launch(field.backend, lawn, level_ground(8).whole()));
    const auto drawn_at = [&](double x) {
        const gl::GroundTransform turned_and_moved{{0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, x, 3, 0, 1}};
        const auto frame = [&] { EXPECT_TRUE(succeeded(sail(field.backend, ship, turned_and_moved, {1000, 4, 5}))); };
        frame();
        EXPECT_EQ(value_of(ship.system.settle({})), SettleEnd::settled);
        frame();
        return field.picture(in_profile({1000, 3, 0})).covered();
    };
    EXPECT_EQ(drawn_at(0), 0);
    EXPECT_EQ(field.backend.stats().patches, 0U);
    EXPECT_GT(drawn_at(1000), 2000);
}

struct Player {
    Vec3d feet;
    gl::CameraView view;  ///< Its `viewport_height` is that of the player's own part of the screen.
    gl::Camera camera{};
};

Status draw_split(System& system, gl::Backend& backend, std::span<Player> players, int width, int height) {
    std::vector<Vec3d> foci;
    std::vector<gl::Trampler> bodies;
    Status status;
    for (std::size_t i = 0; status && i < players.size(); ++i) {
        const Vec3d& feet = foci.emplace_back(players[i].feet);
        bodies.push_back({{feet.x, feet.y + 0.4, feet.z}, {feet.x, feet.y + 1.4, feet.z}, 0.4F});
        status = system.set_view({.id = ViewId{i}, .position = players[i].view.pose.position});
    }
    if (status) status = system.tick();
    if (status)
        status = backend.update({.focus = foci[0], .tramplers = bodies, .other_foci = std::span(foci).subspan(1)});
    for (std::size_t i = 0; status && i < players.size(); ++i) {
        glViewport(static_cast<int>(i) * width, 0, width, height);
        status = backend.cull(players[i].camera, players[i].view);
        if (status) status = backend.draw(players[i].camera);
    }
    return status;
}

TEST_F(Scenes, TwoPlayersFarApartEachSeeGrassThatTheyTread) {
    GrassType grass = grass_type(60);
    grass.varieties[0].cull = Cull{20, 30};
    Look look = even_blades();
    look.stiffness = 1;
    GrownField field(look, {grass}, 4);
    const std::array<Vec3d, 2> places{{{0, 0, 0}, {500, 0, 0}}};
    ASSERT_TRUE(field.system.add_chunk(ChunkId{2}, level_ground(4, places[1]).whole()));
    std::vector<Player> players;
    players.reserve(places.size());
    for (const Vec3d& at : places)
        players.push_back({{at.x, 50, at.z}, view_from({at.x, 5, at.z}, at, flat_lens(3, {96, 96}))});
    const Target screen({192, 96});
    const auto frame = [&] {
        screen.begin(players[0].view.depth);
        EXPECT_TRUE(succeeded(draw_split(field.system, field.backend, players, 96, 96)));
        return screen.read();
    };
    for (int i = 0; i < 4; ++i) (void)frame();
    const Image in_the_air = frame();
    for (Player& player : players) player.feet.y = 0;
    const Image landed = frame();
    for (const int left : {0, 96}) {
        EXPECT_GT(differing(in_the_air.crop(left, 0, 96, 96), landed.crop(left, 0, 96, 96)), 500);
        EXPECT_EQ(in_the_air.crop(left, 0, 4, 4).pixels, landed.crop(left, 0, 4, 4).pixels) << "out of reach";
    }
}

Status draw_scope(System& system, gl::Backend& backend, gl::Camera& scope, gl::CameraView view, const Vec3d& aim) {
    constexpr ViewId scope_view{1};
    constexpr float zoom = 4;
    constexpr double corner_to_corner = 22;  // degrees, through the scope
    Status status = system.set_view({.id = scope_view,
                                     .position = view.pose.position,
                                     .distance_scale = zoom,
                                     .cone = {aim, corner_to_corner + 5}});
    if (status) status = system.tick();
    if (status) status = backend.update({.focus = view.pose.position});
    view.distance_scale = zoom;  // its projection is the scope's, and detail follows from that
    if (status) status = backend.cull(scope, view);
    if (status) status = backend.draw(scope);
    return status;
}

TEST_F(Scenes, AScopeFindsGrassBeyondTheCullDistanceOnlyWhereItPoints) {
    GrassType grass = grass_type(60);
    grass.varieties[0].cull = Cull{70, 90};
    GrownField field({}, {grass}, 4);
    ASSERT_TRUE(field.system.add_chunk(ChunkId{2}, level_ground(16, {0, 0, -272}).whole()));
    const Target lens;
    const auto seen = [&](const Vec3d& aim) {
        const gl::CameraView view = view_from({0, 60, 0}, {0, 0, -272}, {.field_of_view = 13});
        for (int frame = 0; frame < 6; ++frame) {
            lens.begin();
            EXPECT_TRUE(succeeded(draw_scope(field.system, field.backend, field.camera, view, aim)));
        }
        return lens.read().covered();
    };
    EXPECT_EQ(seen({0, 0, 1}), 0);
    EXPECT_GT(seen({0, -60, -272}), 50);
}

}  // namespace
}  // namespace sward::testing
