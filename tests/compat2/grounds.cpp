// A host with a second ground that moves, a cut on it, two players and a local gust.
#include <sward/condition.hpp>
#include <sward/gl/backend.hpp>
#include <sward/space.hpp>

#include "../compat/host.hpp"
#include "gl_context.hpp"
#include "no_driver.hpp"

using namespace compat;

int main() {
    if (!make_context()) return no_driver();
    sward::gl::Backend backend = value_of(sward::gl::Backend::create({.get_proc_address = eglGetProcAddress}));
    const sward::gl::AddedGround deck = value_of(backend.add_ground());
    sward::System system = four_cells({.renderer = deck.renderer});
    (void)value_of(system.condition().cut({.shape = sward::Circle{{16, 16}, 1}}, 0.1));
    settle(system);

    const sward::Space z_up = value_of(sward::Space::create({.up = sward::UpAxis::z}));
    const sward::gl::GroundFrame raised{
        deck.id, sward::gl::ground_transform(z_up, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 50, 1})};
    const sward::Vec3d player = sward::gl::to_world(raised.transform, {16, 0.3, 16});
    REQUIRE(player.y > 50 && sward::gl::to_ground(raised.transform, player).y < 1);

    const sward::gl::Trampler foot{player, player};
    const sward::gl::LocalGust downwash{.centre = player};
    check(backend.update(
        {.tramplers = {&foot, 1}, .other_foci = {&player, 1}, .gusts = {&downwash, 1}, .grounds = {&raised, 1}}));
    sward::gl::Camera camera;
    check(backend.cull(camera, {.pose = {.position = player}, .depth = {.orthographic = true}}));
    check(backend.finish());
    REQUIRE(camera.stats().drawn > 0 && backend.stats().condition_bytes > 0);
    check(backend.remove_ground(deck.id));
    REQUIRE(backend.stats().patches == 0);
}
