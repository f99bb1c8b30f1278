#include "passes/shaders.hpp"

#include <array>
#include <cstddef>
#include <utility>

#include "cull/plant_hooks.hpp"
#include "draw/fragment_needs.hpp"
#include "support/layout.hpp"
#include "support/shader_files.hpp"

namespace sward::gpu::shaders {
namespace {

std::string define_if(bool defined, const char* macro) { return defined ? std::string("#define ") + macro + "\n" : ""; }

void add_draws(std::vector<Named>& all, Plants plants, const std::string& name) {
    all.push_back({name, Stage::vertex, vertex(plants)});
    const auto add = [&](const char* suffix, Pass pass, bool flat_shadows) {
        all.push_back({name + suffix, Stage::fragment, fragment(plants, built_in_shading(pass), flat_shadows)});
    };
    add("_colour", Pass::colour, false);
    add("_colour_atlas", Pass::colour, true);
    add("_depth", Pass::depth, false);
    add("_motion", Pass::motion, false);
    for (const bool wide : {false, true}) {
        const std::string suffix = name + (wide ? "_wide" : "");
        all.push_back({"triangles_" + suffix, Stage::compute, rasterise(RasterStep::triangles, plants, wide)});
        all.push_back({"slices_" + suffix, Stage::compute, rasterise(RasterStep::slices, plants, wide)});
    }
}

}  // namespace

ShaderSource scatter(ScatterStep step) {
    return {"scatter/scatter.glsl", define_if(step == ScatterStep::count, "COUNT_ONLY") +
                                        define_if(step == ScatterStep::write_and_tally, "TALLY")};
}
ShaderSource gather() { return {"transfer.glsl", "#define GATHER\n"}; }
ShaderSource put() { return {"transfer.glsl"}; }
ShaderSource trample() { return {"trample.glsl"}; }

ShaderSource pyramid(bool multisampled) { return {"cull/pyramid.glsl", define_if(multisampled, "SWARD_MULTISAMPLED")}; }
ShaderSource select() { return {"cull/select.glsl"}; }
ShaderSource limit() { return {"cull/limit.glsl"}; }
ShaderSource order() { return {"cull/order.glsl"}; }
ShaderSource with_condition(ShaderSource shape) {
    shape.defines += "#define SWARD_CONDITION\n";
    return shape;
}

std::string_view built_in_shading(Pass pass) {
    constexpr std::array files{"draw/shade_colour.glsl", "draw/shade_depth.glsl", "draw/shade_motion.glsl"};
    return shader_file(files.at(static_cast<std::size_t>(pass)));
}
ShaderSource vertex(Plants plants) {
    return plants == Plants::meshes ? ShaderSource{"draw/mesh.glsl", "#define SWARD_MESH\n"}
                                    : ShaderSource{"draw/blade.glsl"};
}
ShaderSource fragment(Plants plants, std::string_view shade, bool flat_shadows) {
    return {"draw/fragment.glsl",
            cut_out_defines(shade) + define_if(plants == Plants::meshes, "SWARD_MESH") +
                (flat_shadows ? "#define SWARD_FLAT_SHADOWS true\n" : "#define SWARD_FLAT_SHADOWS false\n"),
            std::string(shade)};
}
ShaderSource plain_fragment(std::string_view shade, bool flat_shadows) {
    ShaderSource source = fragment(Plants::blades, shade, flat_shadows);
    source.defines += "#define SWARD_PLAIN\n";
    return source;
}

ShaderSource clear() { return {"raster/clear.glsl"}; }
ShaderSource rasterise(RasterStep step, Plants plants, bool wide_atomics) {
    const std::uint32_t kind = plants == Plants::meshes ? layout::of_meshes : layout::of_blades;
    return {step == RasterStep::triangles ? "raster/triangles.glsl" : "raster/slices.glsl",
            "#define SWARD_KIND " + std::to_string(kind) + "u\n" + define_if(wide_atomics, "SWARD_WIDE_ATOMICS")};
}
ShaderSource shade(const ComputeShading& shading) { return {"raster/shade.glsl", shading.defines, shading.shade}; }
ShaderSource find_depths() { return {"raster/depths.glsl"}; }
ShaderSource strip_vertex() { return {"raster/strip_vertex.glsl"}; }
ShaderSource composite(const ComputeShading& shading) {
    return {"raster/composite.glsl", shading.defines, shading.composite};
}

std::vector<Named> built_in() {
    const ShaderSource shape = *shape_source({});
    std::vector<Named> all{{"scatter_count", Stage::compute, scatter(ScatterStep::count)},
                           {"scatter", Stage::compute, scatter(ScatterStep::write)},
                           {"scatter_tally", Stage::compute, scatter(ScatterStep::write_and_tally)},
                           {"gather", Stage::compute, gather()},
                           {"put", Stage::compute, put()},
                           {"trample", Stage::compute, trample()},
                           {"pyramid", Stage::compute, pyramid(false)},
                           {"pyramid_multisampled", Stage::compute, pyramid(true)},
                           {"select", Stage::compute, select()},
                           {"limit", Stage::compute, limit()},
                           {"order", Stage::compute, order()},
                           {"shape", Stage::compute, shape},
                           {"shape_condition", Stage::compute, with_condition(shape)},
                           {"clear", Stage::compute, clear()},
                           {"find_depths", Stage::compute, find_depths()},
                           {"strip", Stage::vertex, strip_vertex()},
                           {"composite_depth", Stage::fragment, composite({})}};
    add_draws(all, Plants::blades, "blades");
    all.push_back({"plain_blades_colour", Stage::fragment, plain_fragment(built_in_shading(Pass::colour), false)});
    all.push_back({"plain_blades_colour_atlas", Stage::fragment, plain_fragment(built_in_shading(Pass::colour), true)});
    add_draws(all, Plants::meshes, "meshes");
    for (const auto& [name, pass] : {std::pair{"colour", Pass::colour}, std::pair{"motion", Pass::motion}}) {
        const ComputeShading shading = *rewrite_for_compute(built_in_shading(pass), false);
        all.push_back({std::string("shade_") + name, Stage::compute, shade(shading)});
        all.push_back({std::string("composite_") + name, Stage::fragment, composite(shading)});
    }
    return all;
}

}  // namespace sward::gpu::shaders
