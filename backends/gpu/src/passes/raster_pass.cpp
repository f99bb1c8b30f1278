#include "passes/raster_pass.hpp"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>

#include "device/uploads.hpp"
#include "passes/shaders.hpp"

namespace sward::gpu {
namespace {

/// For a band. 1080p takes one, even with anti-aliasing, and three with 4x multisampling.
constexpr std::size_t max_band_bytes = std::size_t{64} << 20;

constexpr Barrier raster_barrier = Barrier::storage | Barrier::commands;

std::uint32_t groups_for(int items, std::uint32_t group_size) {
    return (static_cast<std::uint32_t>(items) + group_size - 1) / group_size;
}

}  // namespace

Result<RasterPass::Programs> RasterPass::compile(std::string_view shade, bool approximate) {
    const Result<ComputeShading> text = rewrite_for_compute(shade, approximate);
    if (!text) return text.error();
    Programs programs{text->outputs, {}, {}};
    Status status = assign(programs.resolve, device_.make_compute_program(shaders::shade(*text)));
    if (status)
        status =
            assign(programs.composite, device_.make_draw_program(shaders::strip_vertex(), shaders::composite(*text)));
    if (!status) return status.error();
    return programs;
}

Result<RasterPass::Programs> RasterPass::compile_depth() {
    Programs programs;
    Status status = assign(programs.resolve, device_.make_compute_program(shaders::find_depths()));
    if (status)
        status = assign(programs.composite, device_.make_draw_program(shaders::strip_vertex(), shaders::composite({})));
    if (!status) return status.error();
    return programs;
}

Status RasterPass::create_objects() {
    if (uniforms_) return {};
    Status status = assign(clear_, device_.make_compute_program(shaders::clear()));
    for (const std::uint32_t kind : {layout::of_blades, layout::of_meshes}) {
        const auto make = [&](shaders::RasterStep step) {
            const auto plants = kind == layout::of_blades ? shaders::Plants::blades : shaders::Plants::meshes;
            return device_.make_compute_program(shaders::rasterise(step, plants, device_.limits.wide_atomics));
        };
        if (status) status = assign(triangles_.at(kind), make(shaders::RasterStep::triangles));
        if (status) status = assign(slices_.at(kind), make(shaders::RasterStep::slices));
    }
    if (status) status = assign(blank_, make_white_texture(device_));
    if (status) status = assign(blank_layers_, make_depth_texel(device_, TextureKind::layered));
    return status ? assign(uniforms_, device_.make_uniforms(sizeof(Block))) : status;
}

Result<RasterPass::Job> RasterPass::plan(const CameraState& camera, const DrawOptions& options,
                                         const RasterTarget& target, const Programs& programs, BandOrder order) {
    const Result<RasterPlan> plan = RasterPlan::create(target, camera, options, programs.outputs,
                                                       std::min(max_band_bytes, device_.limits.max_storage_bytes));
    if (!plan) return plan.error();
    Job job{target, *plan, &programs, order};
    if (camera.is_empty()) return job;
    if (Status status = upload_meshes(camera); !status) return status.error();
    if (!queue_) {
        constexpr std::size_t bytes =
            sizeof(layout::RasterQueue) + std::size_t{2} * layout::max_slices * sizeof(glm::uvec2);
        if (Status status = assign(queue_, device_.make_buffer(bytes, {})); !status) return status.error();
    }
    for (int i = 0; i < (order == BandOrder::ahead ? plan->bands() : std::min(plan->bands(), 1)); ++i) {
        Result<BandMemory> memory = take_memory(plan->bytes(), order);
        if (!memory) return memory.error();
        job.memory.push_back(std::move(*memory));
    }
    return job;
}

Status RasterPass::upload_meshes(const CameraState& camera) {
    Status status;
    if (pool_.admit(camera)) meshes_ = {};
    if (!meshes_) status = assign(meshes_, make_buffer_of<std::uint32_t>(device_, pool_.words()));
    pool_.list_draws(camera, draw_list_);
    const std::span<const std::byte> draws = std::as_bytes(std::span(draw_list_));
    if (status) status = fit_buffer(device_, draws_, sizeof(layout::RasterTotals) + draws.size());
    if (status) status = write_buffer(device_, draws_, draws, sizeof(layout::RasterTotals));
    return status;
}

// Passes differ in what they need, so it takes the least that is enough, or else grows the largest.
Result<RasterPass::BandMemory> RasterPass::take_memory(std::size_t bytes, BandOrder order) {
    const auto size_of = [](const BandMemory& spare) { return spare.samples.bytes(); };
    BandMemory memory;
    if (!spare_.empty()) {
        std::ranges::sort(spare_, {}, size_of);
        const auto best = std::min(std::ranges::lower_bound(spare_, bytes, {}, size_of), std::prev(spare_.end()));
        memory = std::move(*best);
        spare_.erase(best);
    }
    Status status;
    if (size_of(memory) < bytes) {
        memory.samples = {};
        status = assign(memory.samples, device_.make_buffer(bytes, {}));
    }
    if (status && order == BandOrder::ahead && !memory.strips)
        status = assign(memory.strips, device_.make_buffer(sizeof(layout::RasterQueue), {}));
    if (!status) return status.error();
    return memory;
}

void RasterPass::rasterise_ahead(const CameraState& camera, const Job& job, const layout::DrawUniforms& view,
                                 const std::function<void()>& bind_shadows) {
    for (int index = 0; index < job.plan.bands(); ++index) {
        const BandMemory& memory = job.memory.at(static_cast<std::size_t>(index));
        rasterise_band(camera, job, {view, job.plan.band(index)}, memory.samples, bind_shadows);
        device_.barrier(Barrier::buffer_copies);
        device_.copy(queue_, 0, memory.strips, 0, sizeof(layout::RasterQueue));
    }
}

std::uint32_t RasterPass::draw(const CameraState& camera, Job& job, const layout::DrawUniforms& view,
                               const ColourMasks& outputs, const std::function<void()>& bind_shadows) {
    for (int index = 0; index < job.plan.bands(); ++index) {
        const Block block{view, job.plan.band(index)};
        if (job.order == BandOrder::ahead) {
            const BandMemory& memory = job.memory.at(static_cast<std::size_t>(index));
            bind_block(device_, uniforms_, block);
            device_.bind_storage(3, memory.samples);
            device_.bind_storage(5, memory.strips);
        } else {
            rasterise_band(camera, job, block, job.memory.front().samples, bind_shadows);
        }
        // The records' depths hold the offset already.
        device_.draw(
            job.programs->composite,
            {.outputs = outputs, .blends = block.raster.resolve == layout::resolve_blended, .takes_offset = false},
            6 * groups_for(block.raster.band_size.y, layout::strip_height));
        if (job.order == BandOrder::in_turn) device_.barrier(Barrier::storage | Barrier::buffer_copies);
    }
    std::ranges::move(job.memory, std::back_inserter(spare_));
    job.memory.clear();
    return static_cast<std::uint32_t>(job.plan.bands());
}

void RasterPass::rasterise_band(const CameraState& camera, const Job& job, Block block, const Buffer& samples,
                                const std::function<void()>& bind_shadows) const {
    layout::RasterUniforms& band = block.raster;
    const bool keeps_ids = band.sample_words == 2;
    band.keep = keeps_ids && device_.limits.wide_atomics ? layout::keep_both : layout::keep_depth;
    band.draw_count = static_cast<std::uint32_t>(draw_list_.size());
    bind_block(device_, uniforms_, block);
    device_.bind_storage(0, camera.plants);
    device_.bind_storage(1, draws_);
    device_.bind_storage(2, samples);
    device_.bind_storage(4, meshes_);
    device_.bind_storage(5, queue_);
    clear(camera, job.target, band);
    rasterise_triangles();
    if (keeps_ids && !device_.limits.wide_atomics) {
        band.keep = layout::keep_id;
        bind_block(device_, uniforms_, block);
        device_.barrier(Barrier::buffer_copies);
        for (std::size_t kind = 0; kind < kinds(); ++kind)
            device_.zero_word(queue_, kind * sizeof(glm::uvec4) + offsetof(glm::uvec4, w));
        rasterise_triangles();
    }
    if (keeps_ids) bind_shadows();
    device_.bind_storage(3, samples);
    device_.dispatch(job.programs->resolve,
                     {groups_for(band.band_size.x, layout::tile_width * (keeps_ids ? 1 : layout::tile_height)),
                      groups_for(band.band_size.y, layout::tile_height)});
    device_.barrier(Barrier::storage);
}

void RasterPass::clear(const CameraState& camera, const RasterTarget& target,
                       const layout::RasterUniforms& band) const {
    const auto bind = [&](std::uint32_t slot, std::uint32_t start, TextureKind kind, const Texture& blank) {
        if (band.start == start) {
            device_.bind_texture(slot, HostTextureId{target.depth_texture}, kind, {});
        } else {
            device_.bind_texture(slot, blank, {});
        }
    };
    bind(0, layout::start_from_layer, TextureKind::layered, blank_layers_);
    bind(2, layout::start_from_texture, TextureKind::flat, blank_);
    device_.bind_storage(3, camera.counters);
    device_.dispatch(clear_, {groups_for(band.band_size.x, layout::tile_width),
                              groups_for(band.band_size.y << band.sample_shift, 4 * layout::tile_height)});
    device_.barrier(raster_barrier);
}

void RasterPass::rasterise_triangles() const {
    for (const auto& [programs, groups] : {std::pair{&triangles_, &draws_}, std::pair{&slices_, &queue_}}) {
        // Meshes first: they are few and slow, and blades fill the GPU meanwhile.
        for (std::uint32_t kind = kinds(); kind-- > 0;)
            device_.dispatch(programs->at(kind), *groups, kind * sizeof(glm::uvec4));
        device_.barrier(raster_barrier);
    }
}

std::size_t RasterPass::bytes() const {
    std::size_t total = meshes_.bytes() + draws_.bytes() + queue_.bytes();
    for (const BandMemory& memory : spare_) total += memory.samples.bytes() + memory.strips.bytes();
    return total;
}

void RasterPass::release() {
    for (Buffer* buffer : {&meshes_, &draws_, &queue_}) *buffer = {};
    spare_.clear();
}

}  // namespace sward::gpu
