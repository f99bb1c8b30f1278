#pragma once

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>
#include <vector>

#include <sward/heightfield.hpp>
#include <sward/system.hpp>

#define REQUIRE(...) compat::require(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__)

namespace compat {

void use_placement();
void use_system();
void use_asio();
void use_gl();
void use_io();

inline void require(bool holds, const char* what) {
    if (holds) return;
    std::fprintf(stderr, "compat: %s\n", what);
    std::exit(1);
}

template <class Outcome>
void check(const Outcome& outcome) {
    if (!outcome) require(false, outcome.error().message.c_str());
}

template <class T>
T value_of(sward::Result<T> result) {
    check(result);
    return *std::move(result);
}

/// Level ground, with a post every metre.
inline sward::HeightfieldDesc level_ground(sward::Vec2d origin, sward::Size2 quads, float height = 0) {
    const sward::Size2 posts{quads.x + 1, quads.z + 1};
    const auto heights = std::make_shared<const std::vector<float>>(posts.x * posts.z, height);
    return {.origin = origin, .posts = posts, .heights = sward::Samples<float>{*heights}, .owner = heights};
}

inline std::shared_ptr<const sward::Heightfield> level_surface(sward::Vec2d origin, sward::Size2 quads,
                                                               float height = 0) {
    return value_of(sward::Heightfield::create(level_ground(origin, quads, height)));
}

inline constexpr sward::LookHandle blade_look{3};
/// A cell of 16 m has exactly this many slots, and on level ground they all grow.
inline constexpr std::size_t plants_in_a_cell = 1024;

inline sward::GrassType meadow() {
    return {.name = "meadow", .varieties = {{.name = "blades", .density = 4.0, .look = blade_look}}};
}

class CountingRenderer final : public sward::Renderer {
public:
    sward::Result<sward::Prepared> prepare(const sward::PatchInfo&, sward::Patch&& patch) override {
        ++handles;
        return sward::Prepared{.handle = sward::PatchHandle{patch.instances.size()}};
    }

    void commit(sward::Changes&& changes) noexcept override {
        for (const sward::ShownPatch& patch : changes.shown) plants += patch.count;
        for (const sward::ReleasedPatch& patch : changes.released) {
            if (patch.was_shown) plants -= static_cast<std::size_t>(patch.handle);
            --handles;
        }
    }

    std::atomic<int> handles = 0;
    std::size_t plants = 0;
};

inline void settle(sward::System& system) { REQUIRE(value_of(system.settle()) == sward::SettleEnd::settled); }

/// A system with one view over four cells of the meadow.
inline sward::System four_cells(sward::SystemDesc desc) {
    desc.types = {meadow()};
    sward::System system = value_of(sward::System::create(std::move(desc)));
    check(system.add_chunk(sward::ChunkId{1}, level_surface({0, 0}, {32, 32})));
    check(system.set_view({.position = {16, 2, 16}}));
    return system;
}

}  // namespace compat
