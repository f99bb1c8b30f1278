// A C host with its own renderer and executor, that plays with the grass and opens a world.
#include "c_host.h"

static uint64_t shown;

static sward_result prepare(void* user, const sward_patch* patch, uint64_t* name) {
    const sward_plant* last = &patch->plants[patch->count - 1];
    const double apart = patch->datum.x + patch->transforms[12 * (patch->count - 1) + 3] - last->position.x;
    REQUIRE(user == &shown && last->variety == patch->variety && apart * apart < 1e-6);
    *name = patch->count;
    return SWARD_OK;
}

static void show(void* user, uint64_t name) { *(uint64_t*)user += name; }
static void release(void* user, uint64_t name, int32_t was_shown) { *(uint64_t*)user -= was_shown ? name : 0; }

static int tasks;
static void run(void* user, sward_task task) {
    REQUIRE(user == &shown);
    ++tasks;
    CHECK(sward_run_task(task));
}

static void use_names(sward_system system, sward_grass grass) {
    const char* text = NULL;
    REQUIRE(strchr(sward_version(), '.') != NULL);
    REQUIRE(sward_presets(&text) == SWARD_OK && strstr(text, "meadow\n") != NULL);
    REQUIRE(sward_names(grass, &text) == SWARD_OK && strstr(text, "lawn.turf.tip_colour.g\n") != NULL);
    CHECK(sward_set(system, "grass.max_tasks", "2"));
    REQUIRE(sward_get(system, "grass.max_tasks", &text) == SWARD_OK && strcmp(text, "2") == 0);
    REQUIRE(number(system, "grass.tiers") == 1 && number(system, "stats.instances") == 4096);
    CHECK(sward_set(grass, "lawn.turf.density", "16"));
    CHECK(sward_use_grass(system, grass));
    settle(system);
    REQUIRE(shown == 4 * 4096);
}

static void use_chunks(sward_system system) {
    const sward_heightfield ground = level_ground();
    const sward_rect changed = {{1, 1}, {2, 2}};
    const uint64_t ids[] = {1, 2};
    int32_t up_to_date = 1;
    double height = 1;
    REQUIRE(sward_ground_height(ground, 3, 4, &height) == SWARD_OK && height == 0);
    CHECK(sward_begin_stroke(system));
    CHECK(sward_edit_chunk(system, 1, ground, &changed));
    CHECK(sward_end_stroke(system));
    REQUIRE(sward_chunk_up_to_date(system, 1, &up_to_date) == SWARD_OK && !up_to_date);
    CHECK(sward_replace_chunks(system, &ids[0], 1, &ids[1], &ground, 1));
    CHECK(sward_tick(system));
    settle(system);
    REQUIRE(sward_chunk_up_to_date(system, 2, &up_to_date) == SWARD_OK && up_to_date);
    CHECK(sward_destroy(ground));

    const sward_vec2 corners[] = {{0, 0}, {16, 0}, {16, 16}, {0, 16}};
    const sward_shape cell = {.size = sizeof cell, .kind = SWARD_POLYGON, .points = corners, .point_count = 4};
    CHECK(sward_set_exclusion(system, 5, &cell));
    settle(system);
    REQUIRE(shown == 3 * 4096);
    CHECK(sward_remove_exclusion(system, 5));
}

static void use_queries(sward_system system) {
    const sward_vec3 from = {8, 0.1, 8}, to = {28, 0.1, 8}, sky = {8, 9, 8}, more_sky = {9, 9, 8};
    double value = 0;
    REQUIRE(sward_cover_at(system, 8, 8, 3, &value) == SWARD_OK && value == 16);
    REQUIRE(sward_grass_height(system, 8, 8, &value) == SWARD_OK && value > 0.1);
    REQUIRE(sward_raycast(system, &sky, &from, &value) == SWARD_OK && value > 7);
    REQUIRE(sward_raycast(system, &sky, &more_sky, &value) == SWARD_OK && value == -1);
    REQUIRE(sward_hidden(system, &from, &to, &value) == SWARD_OK && value > 0.5);
}

static sward_condition condition_of(sward_system system, uint64_t variety) {
    sward_condition condition = {.size = sizeof condition};
    CHECK(sward_condition_at(system, 8, 8, variety, &condition));
    return condition;
}

static void use_condition(sward_system system, sward_grass grass) {
    const sward_shape disc = {.size = sizeof disc, .centre = {8, 8}, .radius = 3};
    const float red[] = {1, 0, 0};
    uint64_t turf = 0, version[2] = {0, 0};
    double plants = 0;
    CHECK(sward_variety_id(grass, "lawn", "turf", &turf));
    CHECK(sward_set_regrowth(system, NULL, 500));
    CHECK(sward_set_regrowth(system, &turf, 100));
    REQUIRE(sward_cut(system, &disc, 0.05, &plants) == SWARD_OK && plants > 300);
    CHECK(sward_mark(system, &disc, SWARD_DRYNESS, 1));
    CHECK(sward_tint(system, &disc, red, 1));
    sward_condition now = condition_of(system, turf);
    REQUIRE(now.cut > 0.99 && now.dryness == 1 && now.tint[0] == 1 && now.tint[1] == 0 && now.burn == 0);

    const sward_system_desc desc = {.size = sizeof desc, .grass = grass};
    sward_system client = 0;
    const void* bytes = NULL;
    size_t size = 0;
    CHECK(sward_system_create(&desc, &client));
    CHECK(sward_condition_changes(system, version, &bytes, &size));
    CHECK(sward_condition_apply(client, bytes, size));
    REQUIRE(version[0] > 0 && condition_of(client, turf).dryness == 1);

    CHECK(sward_condition_save(system, NULL, &bytes, &size));
    CHECK(sward_mark(client, &disc, SWARD_CLEAR, 0));
    REQUIRE(condition_of(client, turf).cut == 0);
    CHECK(sward_condition_load(client, bytes, size));
    REQUIRE(condition_of(client, turf).cut > 0.99);
    CHECK(sward_set_time(client, 200));
    REQUIRE(number(client, "stats.condition_time") == 200);
    REQUIRE(condition_of(client, turf).cut == 0);
    CHECK(sward_destroy(client));
}

static void use_world(const char* path) {
    const sward_rect region = {{-50, -50}, {70, 50}};
    const sward_shape box = {.size = sizeof box, .kind = SWARD_BOX, .centre = {10, 0}, .half_size = {60, 50}};
    sward_system_desc desc = {.size = sizeof desc, .threads = 2};
    sward_system system = 0;
    const char* notes = NULL;
    int32_t range[4];
    uint64_t id = 0, digest = 0;
    CHECK(sward_world_open(path, &desc.grass));
    REQUIRE(sward_grass_notes(desc.grass, &notes) == SWARD_OK && notes != NULL);
    CHECK(sward_system_create(&desc, &system));
    CHECK(sward_world_chunks(desc.grass, &region, 16, range));
    for (int32_t z = range[1]; z < range[3]; ++z) {
        for (int32_t x = range[0]; x < range[2]; ++x) {
            sward_heightfield ground = 0;
            CHECK(sward_world_chunk(desc.grass, x, z, 16, &ground));
            CHECK(sward_add_chunk(system, ++id, ground));
            CHECK(sward_destroy(ground));
        }
    }
    const sward_plant* plants = NULL;
    size_t count = 0;
    CHECK(sward_plants_in(system, &box, 3, &plants, &count));
    REQUIRE(sward_digest(plants, count, &digest) == SWARD_OK && digest == UINT64_C(0xf2512b8c22d30069));
    CHECK(sward_destroy(system));
    CHECK(sward_destroy(desc.grass));

    const char* const layers[] = {"patches", "pasture", "worn ground", "meadow"};
    CHECK(sward_grass_open(path, layers, 4, &desc.grass));
    REQUIRE(number(desc.grass, "wind.direction") == 54 && number(desc.grass, "meadow.fescue.density.1") == 4);
    CHECK(sward_destroy(desc.grass));
}

int main(void) {
    const sward_system_desc desc = {.size = sizeof desc,
                                    .grass = thin_lawn(),
                                    .user = &shown,
                                    .prepare = prepare,
                                    .show = show,
                                    .release = release,
                                    .run = run,
                                    .want_plants = 1};
    const sward_system system = four_cells(&desc);
    REQUIRE(shown == 4096 && tasks > 0);
    use_names(system, desc.grass);
    use_chunks(system);
    use_queries(system);
    use_condition(system, desc.grass);
    CHECK(sward_remove_view(system, 0));
    CHECK(sward_remove_chunk(system, 2));
    CHECK(sward_destroy(system));
    CHECK(sward_destroy(desc.grass));
    REQUIRE(shown == 0);
    use_world(FORMAT1_WORLDS "/imported.toml");
    return 0;
}
