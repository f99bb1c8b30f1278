// What the C hosts share.
#ifndef SWARD_COMPAT2_C_HOST_H
#define SWARD_COMPAT2_C_HOST_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <sward/sward.h>

#define REQUIRE(holds) require((holds) ? 1 : 0, #holds)
#define CHECK(call) REQUIRE((call) == SWARD_OK)

static inline void require(int holds, const char* what) {
    if (holds) return;
    fprintf(stderr, "compat2: %s\nthe latest error: %s\n", what, sward_error());
    exit(1);
}

/// The exit status of a host that finds no driver: it is skipped, except in CI.
static inline int no_driver(void) { return getenv("CI") != NULL ? 1 : 77; }

static inline double number(sward_handle object, const char* name) {
    double value = 0;
    CHECK(sward_get_number(object, name, &value));
    return value;
}

static inline void settle(sward_system system) {
    int32_t end = -1;
    CHECK(sward_settle(system, 60, &end));
    REQUIRE(end == SWARD_SETTLED);
}

/// 1,024 plants in each cell of 16 m.
static inline sward_grass thin_lawn(void) {
    sward_grass grass = 0;
    CHECK(sward_grass_create(1, &grass));
    CHECK(sward_grass_add_preset(grass, "lawn", NULL, NULL));
    CHECK(sward_set(grass, "lawn.turf.grid_density", "0"));
    CHECK(sward_set(grass, "lawn.turf.density", "4"));
    CHECK(sward_set(grass, "lawn.turf.height", "1"));
    CHECK(sward_set(grass, "lawn.turf.width", "0.1"));
    return grass;
}

static inline sward_heightfield level_ground(void) {
    static const float heights[33 * 33];
    const sward_heightfield_desc desc = {.size = sizeof desc, .heights = heights, .posts_x = 33, .posts_z = 33};
    sward_heightfield ground = 0;
    CHECK(sward_heightfield_create(&desc, &ground));
    return ground;
}

/// With one view over four cells, all shown.
static inline sward_system four_cells(const sward_system_desc* desc) {
    const sward_heightfield ground = level_ground();
    const sward_view view = {.size = sizeof view, .position = {16, 2, 16}};
    sward_system system = 0;
    CHECK(sward_system_create(desc, &system));
    CHECK(sward_add_chunk(system, 1, ground));
    CHECK(sward_destroy(ground));
    CHECK(sward_set_view(system, &view));
    settle(system);
    return system;
}

/// From the middle of those cells, along -z.
static inline sward_camera_view level_view(uint32_t height) {
    const sward_camera_view view = {.size = sizeof view,
                                    .pose = {{16, 0.5, 16},
                                             {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                                             {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -0.2F, 0}},
                                    .depth = SWARD_DEPTH_INFINITE,
                                    .viewport_height = height};
    return view;
}

#endif
