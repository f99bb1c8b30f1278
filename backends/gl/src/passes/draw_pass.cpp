#include "passes/draw_pass.hpp"

#include <cstddef>
#include <string>
#include <vector>

#include "device/mesh_buffers.hpp"
#include "device/program.hpp"
#include "draw/blade_batches.hpp"
#include "draw/draw_uniforms.hpp"
#include "support/shader_files.hpp"

namespace sward::gl {
namespace {

/// Of the compatibility profile, which the function table's header leaves out.
constexpr GLenum alpha_test = 0x0BC0;
constexpr GLenum polygon_stipple = 0x0B42;

constexpr std::array<const char*, 3> pass_names{"Sward colour", "Sward depth", "Sward motion"};

/// In texels, or 0 if the pass receives no shadows.
Result<std::uint32_t> shadow_side(const Gl& gl, const DrawOptions& options) {
    const GLuint texture = options.shadows.texture;
    if (options.pass != Pass::colour || texture == 0) return 0U;
    if (gl.IsTexture(texture) == GL_FALSE) return Error{"shadows.texture is not a texture"};
    GLint side = 0;
    gl.GetTextureLevelParameteriv(texture, 0, GL_TEXTURE_HEIGHT, &side);
    if (side == 0) return Error{"shadows.texture has no image"};
    return static_cast<std::uint32_t>(side);
}

}  // namespace

Status DrawPass::create_objects() {
    Status status = compile(shadings_[Shading::built_in], gpu::shader_file("draw/shade_colour.glsl"));
    if (status) status = compile(depth_, gpu::shader_file("draw/shade_depth.glsl"));
    if (status) status = compile(motion_, gpu::shader_file("draw/shade_motion.glsl"));
    if (status) status = assign(uniforms_, make_uniform_buffer<layout::DrawUniforms>(device_));
    if (status) status = create_blade_indices();
    if (status) status = create_textures();
    return status;
}

Status DrawPass::compile(Programs& programs, std::string_view shade) {
    const auto make = [&](const char* vertex, const char* defines) {
        return make_draw_program(device_, {vertex, defines}, {"draw/fragment.glsl", defines, shade});
    };
    Status status = assign(programs.blades, make("draw/blade.glsl", ""));
    if (status) status = assign(programs.meshes, make("draw/mesh.glsl", "#define SWARD_MESH\n"));
    return status;
}

Status DrawPass::create_blade_indices() {
    const std::vector<std::uint16_t> indices = gpu::blade_batches();
    Status status = assign(blade_indices_, make_buffer(device_, std::span(indices).size_bytes(), indices.data()));
    if (!status) return status;
    blade_vertex_array_ = make_vertex_array(device_.gl);
    device_.gl.VertexArrayElementBuffer(blade_vertex_array_.name(), blade_indices_.name());
    return {};
}

Status DrawPass::create_textures() {
    const Gl& gl = device_.gl;
    // Drivers complain of a shadow sampler with no depth texture behind it, even if it is never read.
    GLuint name = 0;
    gl.CreateTextures(GL_TEXTURE_2D_ARRAY, 1, &name);
    no_shadow_map_ = Texture(device_.gl, Object::Kind::texture, name);
    gl.TextureStorage3D(name, 1, GL_DEPTH_COMPONENT16, 1, 1, 1);
    for (const auto& [sampler, lit] :
         {std::pair{&shadow_sampler_, GL_LEQUAL}, std::pair{&reversed_shadow_sampler_, GL_GEQUAL}}) {
        *sampler = make_sampler(device_, GL_LINEAR, GL_CLAMP_TO_EDGE);
        gl.SamplerParameteri(sampler->name(), GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        gl.SamplerParameteri(sampler->name(), GL_TEXTURE_COMPARE_FUNC, lit);
    }
    clamping_sampler_ = make_sampler(device_, GL_LINEAR_MIPMAP_LINEAR, GL_CLAMP_TO_EDGE);
    repeating_sampler_ = make_sampler(device_, GL_LINEAR_MIPMAP_LINEAR, GL_REPEAT);
    return assign(white_, make_white_texture(device_));
}

Result<Shading> DrawPass::add_shading(std::string_view glsl) {
    Programs programs;
    if (Status status = compile(programs, glsl); !status) return status.error();
    const auto shading = static_cast<Shading>(++last_shading_);
    shadings_[shading] = std::move(programs);
    return shading;
}

void DrawPass::remove_shading(Shading shading) {
    if (shading != Shading::built_in) shadings_.erase(shading);
}

Result<const DrawPass::Programs*> DrawPass::programs_for(const Camera::State& camera,
                                                         const DrawOptions& options) const {
    if (options.pass == Pass::depth) return &depth_;
    if (options.pass == Pass::motion) {
        if (camera.stride() == layout::plant_words) {
            return Error{"the motion pass needs a camera that was culled with CameraView::previous set"};
        }
        return &motion_;
    }
    if (options.pass != Pass::colour) return Error{"DrawOptions::pass is not a Pass"};
    const auto found = shadings_.find(options.shading);
    if (found != shadings_.end()) return &found->second;
    return Error{"this backend has no shading " + std::to_string(static_cast<std::uint32_t>(options.shading))};
}

void DrawPass::set_raster_state(StateGuard& state, const Camera::State& camera, const DrawOptions& options) const {
    for (const GLenum capability :
         std::array<GLenum, 10>{GL_CULL_FACE, GL_RASTERIZER_DISCARD, GL_PRIMITIVE_RESTART, GL_COLOR_LOGIC_OP,
                                GL_POLYGON_SMOOTH, GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK, GL_SAMPLE_ALPHA_TO_ONE,
                                GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_SHADING}) {
        state.enable(capability, false);
    }
    for (GLint i = 0; i < device_.max_clip_distances; ++i)
        state.enable(GL_CLIP_DISTANCE0 + static_cast<GLenum>(i), false);
    if (device_.compatibility) {
        state.enable(alpha_test, false);
        state.enable(polygon_stipple, false);
    }
    // A shadow map keeps the host's polygon offset, as its other casters do.
    if (!camera.casts_shadow) state.enable(GL_POLYGON_OFFSET_FILL, false);
    state.enable(GL_DEPTH_CLAMP, camera.casts_shadow);
    state.enable(GL_DEPTH_TEST, true);
    const GLenum nearer = camera.view.depth.reversed ? GL_GEQUAL : GL_LEQUAL;
    state.depth(options.after_depth_pass ? GL_EQUAL : nearer, !options.after_depth_pass);
    state.fill_polygons();
    state.write_colour(options.pass != Pass::depth);
}

Status DrawPass::draw(Camera::State& camera, const DrawOptions& options, bool timed) {
    const Result<const Programs*> programs = programs_for(camera, options);
    if (!programs) return programs.error();
    const Result<std::uint32_t> side = shadow_side(device_.gl, options);
    if (!side) return side.error();
    const Result<layout::DrawUniforms> uniforms = gpu::draw_uniforms(camera, options, *side);
    if (!uniforms) return uniforms.error();
    camera.stats.draw_calls = 0;
    if (camera.is_empty()) return {};

    const auto pass = static_cast<std::size_t>(options.pass);
    const DebugGroup group(device_, pass_names[pass]);
    StateGuard state(device_);
    const GpuTimer::Scope timing(camera.pass_timers[pass], device_, state, timed);
    write_uniforms(device_, uniforms_, *uniforms);
    set_raster_state(state, camera, options);
    state.bind_uniforms(uniforms_);
    state.bind_storage(0, camera.plants);
    state.bind_buffer(GL_DRAW_INDIRECT_BUFFER, camera.commands.name());
    const Shadows& shadows = options.shadows;
    state.bind_texture(0, GL_TEXTURE_2D_ARRAY, uniforms->cascade_count != 0 ? shadows.texture : no_shadow_map_.name(),
                       shadows.depth.reversed ? reversed_shadow_sampler_ : shadow_sampler_);

    // Blades go first: they discard nothing, and so hide meshes' fragments cheaply.
    if (camera.has_blades) {
        state.use_program((*programs)->blades);
        state.bind_vertex_array(blade_vertex_array_);
        state.bind_buffer(GL_PARAMETER_BUFFER, camera.counters.name());
        device_.gl.MultiDrawElementsIndirectCount(GL_TRIANGLES, GL_UNSIGNED_SHORT, nullptr,
                                                  offsetof(layout::CullCounters, blade_commands),
                                                  2 * layout::detail_levels, sizeof(layout::DrawCommand));
        ++camera.stats.draw_calls;
    }
    if (!camera.meshes.empty()) {
        state.use_program((*programs)->meshes);
        state.enable(GL_SAMPLE_ALPHA_TO_COVERAGE, options.alpha_to_coverage);
        camera.stats.draw_calls += draw_meshes(state, camera);
    }
    return {};
}

std::uint32_t DrawPass::draw_meshes(StateGuard& state, const Camera::State& camera) const {
    std::uint32_t calls = 0;
    for (const gpu::MeshDraw& draw : camera.meshes) {
        const MeshBuffers& mesh = MeshBuffers::of(*draw.mesh);
        state.bind_vertex_array(mesh.vertex_array);
        std::uintptr_t offset = draw.first_command * sizeof(layout::DrawCommand);
        for (std::size_t i = 0; i < mesh.groups.size(); ++i) {
            const MeshBuffers::Group& group = mesh.groups[i];
            state.bind_texture(1, GL_TEXTURE_2D, (mesh.textures[i] ? mesh.textures[i] : white_).name(),
                               group.repeats ? repeating_sampler_ : clamping_sampler_);
            device_.gl.MultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, reinterpret_cast<const void*>(offset),
                                                 static_cast<GLsizei>(group.commands.size()),
                                                 sizeof(layout::DrawCommand));
            offset += std::span(group.commands).size_bytes();
            ++calls;
        }
    }
    return calls;
}

}  // namespace sward::gl
