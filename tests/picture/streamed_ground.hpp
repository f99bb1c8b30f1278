// A real system over four small chunks, for the tests in which it and the backend have to work together.
#pragma once

#include <limits>

#include "picture/rig.hpp"
#include "sward/system.hpp"

namespace sward::testing {

inline Chunks four_chunks(double height = 0) { return level_ground(16, {0, height, 0}).chunks(8); }

/// Two varieties, of which the first is drawn with `meadow_look`. Each tick builds all that is wanted.
inline System system_for(const Backend& backend) {
    constexpr double unlimited = std::numeric_limits<double>::infinity();
    const GrassType type{.name = "grass",
                         .varieties = {{.name = "tall", .density = 5, .cull = Cull{20, 30}, .look = meadow_look},
                                       {.name = "plain", .density = 3, .cull = Cull{20, 30}}}};
    System system = value_of(System::create({.grid = {.cell_size = 4},
                                             .types = {type},
                                             .settings = {.accept_budget_ms = unlimited, .edit_budget_ms = unlimited},
                                             .renderer = backend.renderer()}));
    const Chunks chunks = four_chunks();
    for (std::size_t i = 0; i < chunks.size(); ++i) EXPECT_TRUE(system.add_chunk(ChunkId{i}, chunks[i]));
    EXPECT_TRUE(succeeded(system.set_view({.position = {0, 2, 0}})));
    return system;
}

/// Returns the revision of the first chunk.
inline Revision move_ground(System& system, double height) {
    const Chunks chunks = four_chunks(height);
    std::vector<Revision> revisions;
    revisions.reserve(chunks.size());
    for (std::size_t i = 0; i < chunks.size(); ++i)
        revisions.push_back(value_of(system.set_surface(ChunkId{i}, chunks[i])));
    return revisions[0];
}

inline const gl::CameraView over_the_chunks = view_from({0, 4, 9}, {0, 0, 0}, {.depth = fine_depth});

inline Image settled_picture(System& system, Backend& backend, gl::Camera& camera,
                             const gl::CameraView& view = over_the_chunks) {
    const auto update = [&] { EXPECT_TRUE(backend.update({.wind = still_air}) && backend.finish()); };
    // The first ends as failed if patches are still backing off.
    for (int attempt = 0; attempt < 3; ++attempt) EXPECT_TRUE(system.settle({.after_tick = update}));
    EXPECT_EQ(system.stats().cells_built, system.stats().cells_wanted);
    const Target target;
    target.begin(view.depth);
    EXPECT_TRUE(succeeded(backend.cull(camera, view)));
    EXPECT_TRUE(succeeded(backend.draw(camera)));
    return target.read();
}

}  // namespace sward::testing
