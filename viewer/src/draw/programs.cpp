#include "draw/programs.hpp"

#include <algorithm>
#include <cassert>
#include <initializer_list>
#include <numeric>
#include <string_view>
#include <vector>

#include "draw/scene_block.hpp"
#include "sward/gl/backend.hpp"

namespace sward::viewer {
namespace {

struct ShaderFile {
    std::string_view name;
    std::string_view text;
};

constexpr ShaderFile shader_files[] = {
#include "embedded_shaders.inc"
};

template <class Number>
std::string define(const char* name, Number value) {
    // Whole numbers only: to_string would write a fraction in the locale's way.
    const char* suffix = std::is_floating_point_v<Number> ? ".0\n" : "\n";
    return std::string("#define ") + name + ' ' + std::to_string(static_cast<std::int64_t>(value)) + suffix;
}

std::string shared_constants() {
    const std::string lines[] = {
        define("BAKE_GROUP_SIZE", bake_group_size),
        define("CASCADES", cascade_count),
        define("MAX_LEVELS", max_levels),
        define("SPHERE_SIDES", sphere_sides),
        define("NO_HEIGHT", no_height),
        define("CLOUD_PERIOD", cloud_period),
        define("NOISE_PERIOD", noise_period),
        define("SCENE_BLOCK", scene_block_binding),
        define("NOISE_UNIT", unit::noise),
        define("HEIGHT_UNIT", unit::heights),
        define("RELIEF_UNIT", unit::relief),
        define("COVER_UNIT", unit::cover),
        define("HOLE_UNIT", unit::holes),
        define("CASCADE_UNIT", unit::cascades),
        define("LITTER_UNIT", unit::litter),
        define("HISTORY_UNIT", unit::history),
        define("MOTION_UNIT", unit::motion),
        define("THATCH_UNIT", unit::thatch),
        define("FINE_COVER_UNIT", unit::fine_cover),
        define("COLOUR_MAP_UNIT", unit::colour_map),
        define("TILE_UNIT", unit::tiles),
        define("MIST_UNIT", unit::mist),
        define("PALETTE_BLOCK", palette_block_binding),
        define("MAX_PAINTED_LAYERS", max_painted_layers),
        define("MAX_FINENESS", max_fineness),
        define("SHUFFLE_PERIOD", shuffle_period),
        define("MIST_PERIOD", mist_period),
        define("MIST_KNEE", mist_knee),
        define("COLOUR_SLICE", float{slice::colour}),
        define("HABIT_SLICE", float{slice::habit}),
        define("BLOOM_SLICE", float{slice::bloom}),
        define("SHARE_SLICE", float{slice::shares}),
    };
    return std::accumulate(std::begin(lines), std::end(lines), std::string());
}

/// The shared constants, scene.glsl, and then the files that are named without their extension.
std::string join(std::initializer_list<std::string_view> names) {
    std::string text = shared_constants();
    const auto append = [&text](std::string_view name) {
        const ShaderFile* file = std::ranges::find(shader_files, std::string(name) + ".glsl", &ShaderFile::name);
        assert(file != std::end(shader_files));
        text.append("#line 1\n").append(file->text);
    };
    append("scene");
    std::ranges::for_each(names, append);
    return text;
}

struct Stage {
    GLenum kind;
    std::string source;
};

struct Recipe {
    const char* name;
    Program Programs::* program;
    std::vector<Stage> stages;
};

std::vector<Recipe> recipes() {
    const auto vertex = [](std::string source) { return Stage{GL_VERTEX_SHADER, std::move(source)}; };
    const auto fragment = [](std::string source) { return Stage{GL_FRAGMENT_SHADER, std::move(source)}; };
    const Stage screen = vertex(join({"screen_vertex"}));
    const Stage terrain = vertex(join({"ground", "terrain_vertex"}));
    const Stage sphere = vertex(join({"sphere_vertex"}));
    const std::string ground = std::string(gl::field_glsl()) + join({"ground", "lighting", "palette", "terrain_spot",
                                                                     "terrain_palette", "terrain_fragment"});
    const std::string resolve = join({"resolve_fragment"});
    return {
        {"relief", &Programs::relief_bake, {{GL_COMPUTE_SHADER, join({"ground", "relief_bake"})}}},
        {"cloud", &Programs::sky_bake, {{GL_COMPUTE_SHADER, join({"sky_bake"})}}},
        {"mist", &Programs::mist_bed, {{GL_COMPUTE_SHADER, join({"ground", "mist", "mist_bed"})}}},
        {"mist", &Programs::mist, {{GL_COMPUTE_SHADER, join({"ground", "mist", "mist_bake"})}}},
        {"terrain", &Programs::terrain, {terrain, fragment(define("HOLES", 0) + ground)}},
        {"terrain", &Programs::terrain_with_holes, {terrain, fragment(define("HOLES", 1) + ground)}},
        {"sphere", &Programs::sphere, {sphere, fragment(join({"ground", "lighting", "sphere_fragment"}))}},
        {"sphere", &Programs::sphere_depth, {sphere, fragment("void main() {}")}},
        {"sky", &Programs::sky, {screen, fragment(join({"sky_fragment"}))}},
        {"silhouette", &Programs::silhouettes, {{GL_COMPUTE_SHADER, join({"silhouettes"})}}},
        {"temporal", &Programs::temporal, {{GL_COMPUTE_SHADER, join({"temporal"})}}},
        {"resolve", &Programs::resolve, {screen, fragment(define("MULTISAMPLED", 0) + resolve)}},
        {"resolve", &Programs::resolve_multisampled, {screen, fragment(define("MULTISAMPLED", 1) + resolve)}},
        {"glow", &Programs::blur, {screen, fragment(join({"blur_fragment"}))}},
        {"tone map", &Programs::tone_map, {screen, fragment(join({"tone_map_fragment"}))}},
        {"layer", &Programs::layer, {screen, fragment(join({"layer_fragment"}))}},
        {"line", &Programs::line, {vertex(join({"line_vertex"})), fragment(join({"line_fragment"}))}},
    };
}

Result<Program> link(const Gl& gl, const Recipe& recipe) {
    std::vector<gl::ShaderStage> stages;
    stages.reserve(recipe.stages.size());
    for (const Stage& stage : recipe.stages) {
        stages.push_back(
            {stage.kind, std::string("the viewer's ") + recipe.name + " shader", "#version 450 core\n" + stage.source});
    }
    Result<Program> program = link_program(gl, stages);
    if (!program) return Error{program.error().message, ErrorKind::failed};
    return program;
}

}  // namespace

Result<Programs> compile_programs(const Gl& gl) {
    Programs programs;
    for (const Recipe& recipe : recipes()) {
        Result<Program> program = link(gl, recipe);
        if (!program) return program.error();
        programs.*recipe.program = std::move(*program);
    }
    return programs;
}

std::string grass_shading_glsl() { return join({"grass_shading"}); }

std::string grass_hooks_glsl() { return join({"ground", "palette", "grass_hooks"}); }

}  // namespace sward::viewer
