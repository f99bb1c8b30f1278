// A whole integration in C: one heightfield, a renderer that counts, a moving view and one edit.
#include <stdio.h>
#include <stdlib.h>

#include <sward/sward.h>

enum { posts = 257 };
static float heights[posts * posts];
static uint64_t plants;

static void check(sward_result result) {
    if (result == SWARD_OK) return;
    fprintf(stderr, "hello_c: %s\n", sward_error());
    exit(1);
}

// A real renderer fills a buffer from patch->transforms here, and names that.
static sward_result prepare(void* user, const sward_patch* patch, uint64_t* name) {
    (void)user;
    *name = patch->count;
    return SWARD_OK;
}

static void show(void* user, uint64_t name) { *(uint64_t*)user += name; }

static void release(void* user, uint64_t name, int32_t was_shown) {
    if (was_shown) *(uint64_t*)user -= name;
}

// The heights are copied.
static sward_heightfield make_ground(void) {
    const sward_heightfield_desc desc = {.size = sizeof desc, .heights = heights, .posts_x = posts, .posts_z = posts};
    sward_heightfield ground = 0;
    check(sward_heightfield_create(&desc, &ground));
    return ground;
}

int main(void) {
    sward_grass grass = 0;
    check(sward_grass_create(7, &grass));
    check(sward_grass_add_preset(grass, "lawn", NULL, NULL));
    check(sward_set(grass, "lawn.turf.density", "20"));
    check(sward_set(grass, "lawn.turf.slope.max", "35"));

    const sward_system_desc desc = {
        .size = sizeof desc, .grass = grass, .user = &plants, .prepare = prepare, .show = show, .release = release};
    sward_system system = 0;
    check(sward_system_create(&desc, &system));
    sward_heightfield ground = make_ground();
    check(sward_add_chunk(system, 1, ground));
    check(sward_destroy(ground));  // the system keeps what it needs

    for (int frame = 0; frame <= 128; ++frame) {
        const sward_view view = {.size = sizeof view, .position = {frame, 2, 128}};
        check(sward_set_view(system, &view));
        check(sward_tick(system));
    }
    int32_t end = 0;
    check(sward_settle(system, 60, &end));
    const uint64_t before = plants;

    // An edit is a new heightfield. This spike is too steep for grass.
    heights[128 * posts + 128] = 5;
    ground = make_ground();
    check(sward_edit_chunk(system, 1, ground, NULL));
    check(sward_settle(system, 60, &end));
    const uint64_t after = plants;
    printf("the edit took away %lu of %lu plants\n", (unsigned long)(before - after), (unsigned long)before);

    check(sward_destroy(ground));
    check(sward_destroy(system));
    check(sward_destroy(grass));
    return end == SWARD_SETTLED && after > 0 && after < before && plants == 0 ? 0 : 1;
}
