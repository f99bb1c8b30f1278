#include "passes/raster_pass.hpp"

#include <algorithm>
#include <cstddef>
#include <string>

#include "device/program.hpp"

namespace sward::gl {
namespace {

/// For a band. 1080p takes one, even with anti-aliasing, and three with 4x multisampling.
constexpr std::size_t max_band_bytes = std::size_t{64} << 20;

constexpr GLbitfield raster_barrier = GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT;

GLuint groups_for(int items, std::uint32_t group_size) {
    return (static_cast<GLuint>(items) + group_size - 1) / group_size;
}

}  // namespace

Result<RasterPass::Programs> RasterPass::compile(std::string_view shade, bool approximate) {
    const Result<gpu::ComputeShading> text = gpu::rewrite_for_compute(shade, approximate);
    if (!text) return text.error();
    Programs programs{text->outputs, {}, {}};
    Status status =
        assign(programs.resolve, make_compute_program(device_, {"raster/shade.glsl", text->defines, text->shade}));
    if (status) {
        status =
            assign(programs.composite, make_draw_program(device_, {"raster/strip_vertex.glsl"},
                                                         {"raster/composite.glsl", text->defines, text->composite}));
    }
    if (!status) return status.error();
    return programs;
}

Result<RasterPass::Programs> RasterPass::compile_depth() {
    Programs programs;
    Status status = assign(programs.resolve, make_compute_program(device_, {"raster/depths.glsl"}));
    if (status)
        status = assign(programs.composite,
                        make_draw_program(device_, {"raster/strip_vertex.glsl"}, {"raster/composite.glsl"}));
    if (!status) return status.error();
    return programs;
}

Status RasterPass::create_objects() {
    if (uniforms_) return {};
    Status status = assign(clear_, make_compute_program(device_, {"raster/clear.glsl"}));
    for (const std::uint32_t kind : {layout::of_blades, layout::of_meshes}) {
        const std::string defines = "#define SWARD_KIND " + std::to_string(kind) + "u\n" +
                                    (device_.wide_atomics ? "#define SWARD_WIDE_ATOMICS\n" : "");
        if (status)
            status = assign(triangles_.at(kind), make_compute_program(device_, {"raster/triangles.glsl", defines}));
        if (status) status = assign(slices_.at(kind), make_compute_program(device_, {"raster/slices.glsl", defines}));
    }
    if (status) status = assign(blank_, make_white_texture(device_));
    if (!status) return status;
    blank_layers_ = make_depth_texel(device_, GL_TEXTURE_2D_ARRAY);
    nearest_ = make_sampler(device_, GL_NEAREST, GL_CLAMP_TO_EDGE);
    no_vertices_ = make_vertex_array(device_.gl);
    return assign(uniforms_, make_uniform_buffer<Uniforms>(device_));
}

Result<RasterPass::Job> RasterPass::plan(const Camera::State& camera, const DrawOptions& options,
                                         const BoundTarget& target, const Programs& programs) const {
    const Result<gpu::RasterPlan> plan = gpu::RasterPlan::create(target, camera, options, programs.outputs,
                                                                 std::min(max_band_bytes, device_.max_storage_bytes));
    if (!plan) return plan.error();
    return Job{target, *plan, &programs};
}

Status RasterPass::prepare(const Camera::State& camera, const gpu::RasterPlan& plan) {
    Status status;
    if (pool_.admit(camera)) meshes_ = {};
    if (!meshes_) {
        const std::vector<std::uint32_t> words = pool_.words();
        status = assign(meshes_, make_buffer(device_, std::span(words).size_bytes(), words.data()));
    }
    if (status && !queue_) {
        status = assign(queue_, make_buffer(device_, sizeof(layout::RasterQueue) +
                                                         std::size_t{2} * layout::max_slices * sizeof(glm::uvec2)));
    }
    // Passes differ in what they need, so it only grows.
    if (status && samples_.bytes() < plan.bytes()) {
        samples_ = {};
        status = assign(samples_, make_buffer(device_, plan.bytes()));
    }
    pool_.list_draws(camera, draw_list_);
    const std::span<const std::byte> draws = std::as_bytes(std::span(draw_list_));
    if (status) status = fit_buffer(device_, draws_, sizeof(layout::RasterTotals) + draws.size());
    if (status) status = write_buffer(device_, draws_, draws, sizeof(layout::RasterTotals));
    return status;
}

std::uint32_t RasterPass::draw(StateGuard& state, const Camera::State& camera, const Job& job,
                               const layout::DrawUniforms& view, const std::function<void()>& bind_shadows) {
    const Gl& gl = device_.gl;
    state.bind_uniforms(uniforms_);
    state.bind_storage(0, camera.plants);
    state.bind_storage(1, draws_);
    state.bind_storage(2, samples_);
    state.bind_storage(4, meshes_);
    state.bind_storage(5, queue_);
    for (int index = 0; index < job.plan.bands(); ++index) {
        Uniforms uniforms{view, job.plan.band(index)};
        layout::RasterUniforms& band = uniforms.raster;
        const bool keeps_ids = band.sample_words == 2;
        band.keep = keeps_ids && device_.wide_atomics ? layout::keep_both : layout::keep_depth;
        band.draw_count = static_cast<std::uint32_t>(draw_list_.size());
        write_uniforms(device_, uniforms_, uniforms);
        clear(state, camera, job.target, band);
        rasterise(state);
        if (keeps_ids && !device_.wide_atomics) {
            band.keep = layout::keep_id;
            write_uniforms(device_, uniforms_, uniforms);
            gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
            for (std::size_t kind = 0; kind < kinds(); ++kind) {
                const auto count = static_cast<GLintptr>(kind * sizeof(glm::uvec4) + offsetof(glm::uvec4, w));
                gl.ClearNamedBufferSubData(queue_.name(), GL_R32UI, count, sizeof(std::uint32_t), GL_RED_INTEGER,
                                           GL_UNSIGNED_INT, nullptr);
            }
            rasterise(state);
        }
        if (keeps_ids) bind_shadows();
        state.bind_storage(3, samples_);
        state.use_program(job.programs->resolve);
        gl.DispatchCompute(groups_for(band.band_size.x, layout::tile_width * (keeps_ids ? 1 : layout::tile_height)),
                           groups_for(band.band_size.y, layout::tile_height), 1);
        composite(state, *job.programs, band);
        gl.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    }
    if (job.target.polygon_offset != glm::vec3(0)) state.enable(GL_POLYGON_OFFSET_FILL, true);
    return static_cast<std::uint32_t>(job.plan.bands());
}

void RasterPass::clear(StateGuard& state, const Camera::State& camera, const BoundTarget& target,
                       const layout::RasterUniforms& band) const {
    state.bind_texture(0, GL_TEXTURE_2D_ARRAY,
                       band.start == layout::start_from_layer ? target.depth_texture : blank_layers_.name(), nearest_);
    state.bind_texture(2, GL_TEXTURE_2D,
                       band.start == layout::start_from_texture ? target.depth_texture : blank_.name(), nearest_);
    state.bind_storage(3, camera.counters);
    state.use_program(clear_);
    device_.gl.DispatchCompute(groups_for(band.band_size.x, layout::tile_width),
                               groups_for(band.band_size.y << band.sample_shift, 4 * layout::tile_height), 1);
    device_.gl.MemoryBarrier(raster_barrier);
}

void RasterPass::rasterise(StateGuard& state) const {
    for (const auto& [programs, groups] : {std::pair{&triangles_, &draws_}, std::pair{&slices_, &queue_}}) {
        state.bind_buffer(GL_DISPATCH_INDIRECT_BUFFER, groups->name());
        // Meshes first: they are few and slow, and blades fill the GPU meanwhile.
        for (std::uint32_t kind = kinds(); kind-- > 0;) {
            state.use_program(programs->at(kind));
            device_.gl.DispatchComputeIndirect(static_cast<GLintptr>(kind * sizeof(glm::uvec4)));
        }
        device_.gl.MemoryBarrier(raster_barrier);
    }
}

void RasterPass::composite(StateGuard& state, const Programs& programs, const layout::RasterUniforms& band) const {
    device_.gl.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    if (band.resolve == layout::resolve_blended) state.blend_premultiplied();
    // The records' depths hold the offset already.
    state.enable(GL_POLYGON_OFFSET_FILL, false);
    state.use_program(programs.composite);
    state.bind_vertex_array(no_vertices_);
    device_.gl.DrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(6 * groups_for(band.band_size.y, layout::tile_height)));
}

std::size_t RasterPass::bytes() const { return meshes_.bytes() + draws_.bytes() + queue_.bytes() + samples_.bytes(); }

void RasterPass::release() {
    for (Buffer* buffer : {&meshes_, &draws_, &queue_, &samples_}) *buffer = {};
}

}  // namespace sward::gl
