// Sward for C99, and for any language that can call it. docs/c.md has the rules; in short:
//  - A call returns SWARD_OK or a code, and sward_error() then says why. Results go through its last arguments.
//  - Set a struct's `size` to its sizeof. A member that is 0 takes its default.
//  - Arguments are read during the call only. Text is UTF-8. Text and arrays that a call returns are Sward's, and last
//    until the same thread makes that call again, or ends.
//  - One thread at a time may use an object. A callback must return, and may not call or destroy its own system.
//  - Metres, degrees and linear colours; right-handed, with Y up.
#ifndef SWARD_SWARD_H
#define SWARD_SWARD_H

#include <stddef.h>
#include <stdint.h>

#if !defined(_WIN32)
#define SWARD_C __attribute__((visibility("default")))
#elif defined(SWARD_C_BUILD)
#define SWARD_C __declspec(dllexport)
#else
#define SWARD_C
#endif

#ifdef __cplusplus
extern "C" {
#endif

// ---- Errors, handles and names

typedef int32_t sward_result;
enum { SWARD_OK, SWARD_BAD_INPUT, SWARD_UNSUPPORTED, SWARD_OUT_OF_MEMORY, SWARD_FAILED, SWARD_BAD_HANDLE };

/// Never 0, and never used twice.
typedef uint64_t sward_handle;
typedef sward_handle sward_grass, sward_heightfield, sward_system, sward_task, sward_backend, sward_camera, sward_pass;

SWARD_C const char* sward_version(void);
/// Why this thread's latest failed call failed.
SWARD_C const char* sward_error(void);
/// Of any kind. What was made from it keeps what it needs.
SWARD_C sward_result sward_destroy(sward_handle object);

/// A line for each name that the object has. A system: "grass.*" and "stats.*". A backend: "render.*", "wind.*",
/// "season.phase" and "stats.*". A camera: "stats.*". Grass: "wind.*", "season.phase", "TYPE.row_*", and
/// "TYPE.VARIETY.*" for where a variety grows and how it looks.
SWARD_C sward_result sward_names(sward_handle object, const char** names);
SWARD_C sward_result sward_set(sward_handle object, const char* name, const char* value);
SWARD_C sward_result sward_get(sward_handle object, const char* name, const char** value);
SWARD_C sward_result sward_get_number(sward_handle object, const char* name, double* value);

// Structs without a `size` never change.
typedef struct sward_vec2 {
    double x, z;
} sward_vec2;
typedef struct sward_vec3 {
    double x, y, z;
} sward_vec3;
typedef struct sward_rect {
    sward_vec2 min, max;
} sward_rect;

// ---- Grass: a grid, the types that grow on it, their looks, the wind and the season

SWARD_C sward_result sward_grass_create(uint64_t seed, sward_grass* grass);
/// A line for each preset.
SWARD_C sward_result sward_presets(const char** names);
/// Adds a type, by default with the preset's name. With no `layer` it grows everywhere.
SWARD_C sward_result sward_grass_add_preset(sward_grass grass, const char* preset, const char* name,
                                            const uint32_t* layer);
/// A world file's grass, for the host's own terrain. `layers[i]` is the file's name for the host's layer i.
SWARD_C sward_result sward_grass_open(const char* path, const char* const* layers, size_t count, sward_grass* grass);
/// A world file or a bare heightmap, with its terrain.
SWARD_C sward_result sward_world_open(const char* path, sward_grass* grass);
/// A line for each thing that was assumed in opening it, or that looks wrong. Show them to the user.
SWARD_C sward_result sward_grass_notes(sward_grass grass, const char** notes);
/// The chunks, `quads` on a side, that overlap `rect`: x from range[0] up to range[2], z from range[1] up to range[3].
SWARD_C sward_result sward_world_chunks(sward_grass world, const sward_rect* rect, uint32_t quads, int32_t range[4]);
SWARD_C sward_result sward_world_chunk(sward_grass world, int32_t x, int32_t z, uint32_t quads,
                                       sward_heightfield* heightfield);
SWARD_C sward_result sward_variety_id(sward_grass grass, const char* type, const char* variety, uint64_t* id);
/// Gives a system the types, looks and season as they are now, or a backend the looks, the wind and the season.
SWARD_C sward_result sward_use_grass(sward_handle system_or_backend, sward_grass grass);

// ---- Heightfields

/// The outermost texels lie on the chunk's edges.
typedef struct sward_layer {
    uint32_t id, texels_x, texels_z;
    const uint8_t* weights;  ///< 255 is full weight
} sward_layer;

enum { SWARD_FLOAT32, SWARD_UINT16 };
/// How the host splits its quads, as in sward/heightfield.hpp.
enum {
    SWARD_MAIN_DIAGONAL,
    SWARD_ANTI_DIAGONAL,
    SWARD_ALTERNATING,
    SWARD_ALTERNATING_ANTI,
    SWARD_BILINEAR,
    SWARD_ALTERNATING_ROWS,
    SWARD_ALTERNATING_ROWS_ANTI,
    SWARD_ALTERNATING_COLUMNS,
    SWARD_ALTERNATING_COLUMNS_ANTI
};

/// Arrays are rows along +x, one after another along +z.
typedef struct sward_heightfield_desc {
    size_t size;
    const void* heights;
    uint32_t posts_x, posts_z;
    sward_vec2 origin;
    sward_vec2 spacing;  ///< default 1
    int32_t format, triangulation;
    const uint8_t* holes;  ///< one for each quad, or null
    const sward_layer* layers;
    size_t layer_count;
    /// Null: the arrays are copied. Otherwise they are read in place and must not change until this is called, once, on
    /// any thread. A refusal doesn't call it.
    void (*release)(void* user);
    void* user;
    double height_scale, height_offset;  ///< default 1 and 0
} sward_heightfield_desc;

SWARD_C sward_result sward_heightfield_create(const sward_heightfield_desc* desc, sward_heightfield* heightfield);
/// NaN in a hole, or off the edge.
SWARD_C sward_result sward_ground_height(sward_heightfield heightfield, double x, double z, double* height);

// ---- The system

typedef struct sward_plant {
    uint64_t variety;
    int32_t cell_x, cell_z;
    uint32_t slot;  ///< with the three above, it names the plant
    float normal[3];
    sward_vec3 position;
    float yaw, scale, weight, tint, phase, rank;
} sward_plant;

/// One variety in one cell, for a host's own renderer.
typedef struct sward_patch {
    size_t size;
    uint64_t chunk, variety;
    float min[3], max[3];  ///< of the roots, relative to the datum
    size_t count;
    const float* transforms;    ///< 3 rows of 4 for each plant, relative to the datum
    const sward_plant* plants;  ///< null without `want_plants`
    sward_vec3 datum;
} sward_patch;

/// As in sward/condition_tiles.hpp. A tile's first layer has type 0, and replaces all that the tile had.
typedef struct sward_tile_layer {
    int32_t x, z;
    uint64_t type;
    const uint32_t* words;  ///< null: nothing is left in the tile
    size_t word_count;
} sward_tile_layer;
typedef struct sward_regrowth {
    uint64_t variety, type;
    double rate;  ///< the share that grows back in a sixteenth of a second
} sward_regrowth;

typedef struct sward_condition_update {
    size_t size;
    uint32_t now;           ///< game time, in sixteenths of a second
    int32_t starts_afresh;  ///< drop every tile first
    const sward_tile_layer* layers;
    size_t layer_count;
    const sward_regrowth* varieties;
    size_t variety_count;
} sward_condition_update;

enum { SWARD_LOG_DEBUG, SWARD_LOG_INFO, SWARD_LOG_WARNING, SWARD_LOG_ERROR };

/// With no backend and no `prepare` nothing is built, as on a server. With no `run` and no `threads`, ticks build.
typedef struct sward_system_desc {
    size_t size;
    sward_grass grass;  ///< A world file's exclusions come with it, with ids from 2^63, and so do its marks.
    void* user;         ///< for every callback. None is called after the system is destroyed.
    /// On workers, several at once, and inside a tick. Copy the patch and name it. After a failure it is built again
    /// later. Destroying the system waits for those that are running.
    sward_result (*prepare)(void* user, const sward_patch* patch, uint64_t* name);
    /// These two are called in a tick, and all that one tick says belongs in one frame. Every name that `prepare` gave
    /// is released once, at the latest as the system is destroyed.
    void (*show)(void* user, uint64_t name);
    void (*release)(void* user, uint64_t name, int32_t was_shown);
    /// With them, if the host draws cuts and marks. Copy what it is given. A long list takes several calls.
    void (*condition)(void* user, const sward_condition_update* update);
    /// From any thread. Pass the task to sward_run_task on any thread, now or later, or to sward_destroy.
    void (*run)(void* user, sward_task task);
    void (*log)(void* user, int32_t level, const char* message);  ///< in a tick
    uint32_t threads;                                             ///< of a pool of Sward's, in place of `run`
    int32_t want_plants;
    sward_backend backend;  ///< Sward's renderer, in place of the host's own
} sward_system_desc;

SWARD_C sward_result sward_system_create(const sward_system_desc* desc, sward_system* system);
/// Runs the task and destroys it.
SWARD_C sward_result sward_run_task(sward_task task);
/// Once a frame.
SWARD_C sward_result sward_tick(sward_system system);

enum { SWARD_SETTLED, SWARD_OVER_BUDGET, SWARD_HELD_BY_STROKE, SWARD_BUILDS_FAILED, SWARD_TIMED_OUT };
/// Ticks until all that is wanted is shown. `end` says why it stopped.
SWARD_C sward_result sward_settle(sward_system system, double timeout_seconds, int32_t* end);

typedef struct sward_view {
    size_t size;
    uint64_t id;
    sward_vec3 position;
    double distance_scale, detail_scale;  ///< default 1
} sward_view;

/// Views, chunks and exclusions have the host's own ids.
SWARD_C sward_result sward_set_view(sward_system system, const sward_view* view);
SWARD_C sward_result sward_remove_view(sward_system system, uint64_t id);

SWARD_C sward_result sward_add_chunk(sward_system system, uint64_t id, sward_heightfield ground);
/// With no `changed`, the old ground and the new are compared whole.
SWARD_C sward_result sward_edit_chunk(sward_system system, uint64_t id, sward_heightfield ground,
                                      const sward_rect* changed);
SWARD_C sward_result sward_remove_chunk(sward_system system, uint64_t id);
/// A split or a merge. The old grass stays until the new can take its place.
SWARD_C sward_result sward_replace_chunks(sward_system system, const uint64_t* old_ids, size_t old_count,
                                          const uint64_t* new_ids, const sward_heightfield* grounds, size_t new_count);
/// Whether its newest ground and exclusions are shown.
SWARD_C sward_result sward_chunk_up_to_date(sward_system system, uint64_t id, int32_t* up_to_date);
/// They bracket a drag of a brush.
SWARD_C sward_result sward_begin_stroke(sward_system system);
SWARD_C sward_result sward_end_stroke(sward_system system);

// ---- Exclusions, the condition and queries

enum { SWARD_CIRCLE, SWARD_BOX, SWARD_POLYLINE, SWARD_POLYGON };

typedef struct sward_shape {
    size_t size;
    int32_t kind;
    int32_t smooth;            ///< makes a polyline or a polygon a curve through its points
    sward_vec2 centre;         ///< of a circle or a box
    double radius;             ///< of a circle, or half a polyline's width
    sward_vec2 half_size;      ///< of a box
    double yaw;                ///< of a box
    const sward_vec2* points;  ///< of a polyline or a polygon
    size_t point_count;
    const char* const* types;  ///< that it is about; none means all
    size_t type_count;
    double soft_edge;  ///< metres over which a cut or a mark fades, or an exclusion's falloff; 0 in a query
} sward_shape;

SWARD_C sward_result sward_set_exclusion(sward_system system, uint64_t id, const sward_shape* shape);
SWARD_C sward_result sward_remove_exclusion(sward_system system, uint64_t id);

/// Game time, which regrowth follows. Count from "stats.condition_time", which a world's aged marks move on.
SWARD_C sward_result sward_set_time(sward_system system, double seconds);
/// With no `variety`, for all that have no time of their own.
SWARD_C sward_result sward_set_regrowth(sward_system system, const uint64_t* variety, double seconds);
/// `plants`, which may be null, gets how many were shortened.
SWARD_C sward_result sward_cut(sward_system system, const sward_shape* where, double height, double* plants);
enum { SWARD_BURN, SWARD_DRYNESS, SWARD_HEIGHT_SCALE, SWARD_CLEAR };
SWARD_C sward_result sward_mark(sward_system system, const sward_shape* where, int32_t kind, double amount);
SWARD_C sward_result sward_tint(sward_system system, const sward_shape* where, const float colour[3], double amount);

typedef struct sward_condition {
    size_t size;
    double cut, cut_height, burn, burn_age, dryness, height_scale, tint_amount, tint[3];
} sward_condition;
SWARD_C sward_result sward_condition_at(sward_system system, double x, double z, uint64_t variety,
                                        sward_condition* condition);

/// With no `rect`, the whole map.
SWARD_C sward_result sward_condition_save(sward_system system, const sward_rect* rect, const void** bytes,
                                          size_t* size);
SWARD_C sward_result sward_condition_load(sward_system system, const void* bytes, size_t size);
/// What a map at `version` lacks; then sets `version` to this map's. It starts as {0, 0}.
SWARD_C sward_result sward_condition_changes(sward_system system, uint64_t version[2], const void** bytes,
                                             size_t* size);
SWARD_C sward_result sward_condition_apply(sward_system system, const void* bytes, size_t size);

/// `quality` is 0 to 3. Queries read no view and no setting, so a server and its clients agree.
SWARD_C sward_result sward_plants_in(sward_system system, const sward_shape* shape, int32_t quality,
                                     const sward_plant** plants, size_t* count);
/// It ignores their order, and the digests of two lists add up to that of both.
SWARD_C sward_result sward_digest(const sward_plant* plants, size_t count, uint64_t* digest);
SWARD_C sward_result sward_cover_at(sward_system system, double x, double z, int32_t quality, double* per_square_metre);
SWARD_C sward_result sward_grass_height(sward_system system, double x, double z, double* height);
/// How far along the line it first meets grass, or -1.
SWARD_C sward_result sward_raycast(sward_system system, const sward_vec3* from, const sward_vec3* to, double* distance);
/// The share of a target at one end that grass hides from the other.
SWARD_C sward_result sward_hidden(sward_system system, const sward_vec3* from, const sward_vec3* to, double* share);

// ---- Drawing, on either backend. `commands` is a VkCommandBuffer, or null for OpenGL. Each frame: update, cull, draw.

typedef struct sward_trampler {
    sward_vec3 from, to;
    double radius;
} sward_trampler;

typedef struct sward_frame {
    size_t size;
    double time;
    sward_vec3 focus;  ///< trails are kept around it
    const sward_trampler* tramplers;
    size_t trampler_count;
    uint32_t ground_texture;  ///< of the ground's colour, laid over `ground_rect`
    sward_rect ground_rect;
    uint64_t tick;  ///< the latest to apply; default all
} sward_frame;

/// Column-major. `view` takes offsets from `position`, and `projection` has no jitter.
typedef struct sward_pose {
    sward_vec3 position;
    float view[16], projection[16];
} sward_pose;

enum { SWARD_DEPTH_REVERSED = 1, SWARD_DEPTH_ZERO_TO_ONE = 2, SWARD_DEPTH_INFINITE = 4, SWARD_DEPTH_ORTHOGRAPHIC = 8 };

typedef struct sward_camera_view {
    size_t size;
    sward_pose pose;
    uint32_t depth;                      ///< SWARD_DEPTH_ flags
    uint32_t viewport_height;            ///< default 1080
    float distance_scale, detail_scale;  ///< default 1
    float jitter[2];
    uint32_t occluders;          ///< a texture that holds this frame's depth so far
    const sward_pose* previous;  ///< for motion vectors
    sward_camera parent;         ///< makes this a shadow camera. The parent is culled first.
} sward_camera_view;

typedef struct sward_lighting {
    float to_sun[3], sun_colour[3], sky_colour[3], bounce_colour[3];
} sward_lighting;

enum { SWARD_PASS_COLOUR, SWARD_PASS_DEPTH, SWARD_PASS_MOTION };
enum { SWARD_AFTER_DEPTH_PASS = 1, SWARD_ALPHA_TO_COVERAGE = 2, SWARD_ANTIALIAS = 4 };

typedef struct sward_draw_options {
    size_t size;
    int32_t pass;
    uint32_t flags, shading;
    uint32_t shadow_texture;  ///< with a layer for each cascade, the smallest first
    uint32_t shadow_depth;    ///< SWARD_DEPTH_ flags; usually with SWARD_DEPTH_ORTHOGRAPHIC
    float shadow_bias;        ///< default 0.03
    const sward_pose* cascades;
    size_t cascade_count;
    const sward_lighting* lighting;
} sward_draw_options;

SWARD_C sward_result sward_camera_create(sward_backend backend, sward_camera* camera);
SWARD_C sward_result sward_update(sward_backend backend, void* commands, const sward_frame* frame);
SWARD_C sward_result sward_cull(sward_backend backend, void* commands, sward_camera camera,
                                const sward_camera_view* view);
/// The host's own GLSL: docs/glsl.md has the contract.
SWARD_C sward_result sward_add_shading(sward_backend backend, const char* glsl, uint32_t* shading);
SWARD_C sward_result sward_remove_shading(sward_backend backend, uint32_t shading);
SWARD_C sward_result sward_set_plant_hooks(sward_backend backend, const char* glsl, float reach);
/// Brings the statistics up to date. OpenGL waits for the GPU; a Vulkan host has waited already.
SWARD_C sward_result sward_finish(sward_backend backend, void* commands);
/// For a context or a device that is lost. The backend and its cameras can still be destroyed.
SWARD_C sward_result sward_abandon(sward_backend backend);

// ---- OpenGL. Use and destroy the backend and its cameras with the context current. A texture is its GL name.

typedef void (*sward_proc)(void);
SWARD_C sward_result sward_gl_create(sward_proc (*get_proc_address)(const char* name), sward_backend* backend);
/// Into the host's framebuffer and viewport.
SWARD_C sward_result sward_gl_draw(sward_backend backend, sward_camera camera, const sward_draw_options* options);

// ---- Vulkan. docs/vulkan.md says which barriers and layouts are whose.

typedef struct sward_vulkan_desc {
    size_t size;
    sward_proc get_instance_proc_addr;
    void *instance, *physical_device, *device;
    void *features, *features11, *features12, *features13;  ///< VkPhysicalDeviceFeatures, ...Vulkan11Features...
    uint32_t frames_in_flight;                              ///< default 2
    /// Only the host's own GLSL needs it. `stage` is a VkShaderStageFlagBits. The words are copied as it returns.
    sward_result (*compile)(void* user, uint32_t stage, const char* glsl, const uint32_t** words, size_t* count);
    void* user;
} sward_vulkan_desc;

typedef struct sward_vulkan_image {
    size_t size;
    uint32_t format, width, height;
    uint32_t layers;   ///< 0 unless it is an array view
    uint32_t samples;  ///< default 1
    uint32_t layout;   ///< default VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL
    int32_t flipped;   ///< drawn through a viewport of negative height
    uint64_t view;     ///< a VkImageView
} sward_vulkan_image;

/// The rendering scope that a pass will be drawn in.
typedef struct sward_vulkan_target {
    size_t size;
    float viewport[6];   ///< as VkViewport
    int32_t scissor[4];  ///< x, y, width and height
    const uint32_t* colour_formats;
    size_t colour_count;
    uint32_t depth_format, stencil_format;
    uint32_t samples;        ///< default 1
    uint32_t depth_texture;  ///< for SWARD_ANTIALIAS
    float depth_bias[3];     ///< as vkCmdSetDepthBias takes them
    uint32_t subpass;
    uint64_t render_pass;  ///< for a host without dynamic rendering
} sward_vulkan_target;

/// Before vkCreateDevice: turns on, in the four structs, the features that Sward needs.
SWARD_C sward_result sward_vulkan_request_features(const sward_vulkan_desc* desc);
SWARD_C sward_result sward_vulkan_create(const sward_vulkan_desc* desc, sward_backend* backend);
SWARD_C sward_result sward_vulkan_add_texture(sward_backend backend, const sward_vulkan_image* image,
                                              uint32_t* texture);
SWARD_C sward_result sward_vulkan_remove_texture(sward_backend backend, uint32_t texture);
/// Outside any rendering scope.
SWARD_C sward_result sward_vulkan_prepare(sward_backend backend, void* commands, sward_camera camera,
                                          const sward_vulkan_target* target, const sward_draw_options* options,
                                          sward_pass* pass);
/// Inside the scope. It destroys the pass, unless a handle is bad.
SWARD_C sward_result sward_vulkan_draw(sward_backend backend, void* commands, sward_pass pass);

#ifdef __cplusplus
}
#endif

#endif
