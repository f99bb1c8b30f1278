// A scene for the tests of the patch store.
#pragma once

#include <cmath>

#include "picture/rig.hpp"

namespace sward::testing {

inline const gl::CameraView overlook = view_from({0, 5, 14}, {0, 0, 0}, {.depth = fine_depth});

/// Rolling, with a hole, and painted from nothing on one side to fully on the other.
inline Terrain uneven_ground() {
    Terrain terrain = level_ground(30, {1, 0, 1});
    terrain.height = [](int i, int j) { return std::sin(i * 0.5) + std::cos(j * 0.4); };
    terrain.hole = [](int i, int j) { return i == 15 && j == 22; };
    terrain.paints = {{LayerId{0}, [](int i, int) { return i * 8; }}};
    return terrain;
}

/// Runs frames until spare memory has been given back.
inline gl::BackendStats once_settled(Meadow& meadow) {
    for (int frame = 0; frame < 70; ++frame) {
        meadow.update();
        EXPECT_TRUE(succeeded(meadow.backend.finish()));
    }
    return meadow.backend.stats();
}

}  // namespace sward::testing
