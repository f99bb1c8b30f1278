#include "raster/raster_plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include <glm/common.hpp>

namespace sward::gpu {
namespace {

/// The rotated grid of 4x multisampling.
constexpr std::array<glm::vec2, 4> antialias_positions{
    {{0.375F, 0.125F}, {0.875F, 0.375F}, {0.125F, 0.625F}, {0.625F, 0.875F}}};

Result<std::uint32_t> resolve_of(const RasterTarget& target, const DrawOptions& options,
                                 const ShadingOutputs& outputs) {
    if (options.after_depth_pass)
        return Error{"antialias can't follow a depth pass, which leaves one depth in each pixel"};
    if (options.pass != Pass::colour) return layout::resolve_nearest;
    if (!outputs.all_floats) return Error{"antialias can't average a shading's integer outputs"};
    if (target.depth == RasterTarget::Depth::unreadable) {
        return Error{
            "antialias reads the framebuffer's depth, which must be level 0 of a 2D texture or of a layer of one"};
    }
    return outputs.is_colour ? layout::resolve_blended : layout::resolve_majority;
}

void map_to_window(layout::RasterUniforms& uniforms, const RasterTarget& target) {
    const glm::vec2 half = 0.5F * glm::vec2(target.viewport.z, target.viewport.w);
    uniforms.to_window = {half, glm::vec2(target.viewport) + glm::abs(half)};
    const glm::vec2 range = target.depth_range;
    uniforms.to_depth = target.zero_to_one ? glm::vec2(range.y - range.x, range.x)
                                           : 0.5F * glm::vec2(range.y - range.x, range.x + range.y);
    uniforms.depth_limits = {std::min(range.x, range.y), std::max(range.x, range.y)};
    uniforms.polygon_offset = target.polygon_offset;
    uniforms.offset_limit = target.polygon_offset.z;
    uniforms.depth_step = target.depth_bits == 0 ? 0 : std::ldexp(1.0F, -target.depth_bits);
}

}  // namespace

void RasterTarget::set_viewport(const glm::vec4& corner_and_size) {
    viewport = corner_and_size;
    const glm::vec2 corner(viewport);
    start = glm::max(glm::ivec2(glm::ceil(corner - 0.5F)), 0);
    end = glm::ceil(corner + glm::abs(glm::vec2(viewport.z, viewport.w)) - 0.5F);
}

void RasterTarget::cut_to(glm::ivec2 corner, glm::dvec2 size) {
    start = glm::max(start, corner);
    end = glm::min(glm::dvec2(end), glm::dvec2(corner) + size);
}

bool RasterTarget::can_be_rasterised() const {
    return knows_positions && std::has_single_bit(samples) && samples <= layout::max_raster_samples;
}

Result<RasterPlan> RasterPlan::create(const RasterTarget& target, const CulledCamera& camera,
                                      const DrawOptions& options, const ShadingOutputs& outputs,
                                      std::size_t max_bytes) {
    RasterPlan plan;
    layout::RasterUniforms& uniforms = plan.uniforms_;
    const bool antialias = options.antialias && target.samples == 1;
    if (antialias) {
        const Result<std::uint32_t> resolve = resolve_of(target, options, outputs);
        if (!resolve) return resolve.error();
        uniforms.resolve = *resolve;
    }
    if (antialias && options.pass == Pass::colour) {
        uniforms.start =
            target.depth == RasterTarget::Depth::layer ? layout::start_from_layer : layout::start_from_texture;
        uniforms.start_layer = target.depth_layer;
    }
    map_to_window(uniforms, target);
    uniforms.depth_flip = camera.view.depth.reversed ? 0x7fffffffU : 0;
    uniforms.clamps_depth = camera.casts_shadow ? 1 : 0;
    uniforms.smooth_cuts = antialias || (options.alpha_to_coverage && target.samples > 1) ? 1 : 0;
    uniforms.sample_words = outputs.count == 0 ? 1 : 2;
    if (outputs.count != 0) uniforms.record_size = outputs.is_colour && !target.wide_colour ? 1 : 1 + outputs.count;
    plan.place_samples(target, antialias);
    plan.cut_into_bands(target, max_bytes);
    return plan;
}

void RasterPlan::place_samples(const RasterTarget& target, bool antialias) {
    std::span<const glm::vec2> positions = std::span(target.positions).first(target.samples);
    if (antialias) positions = antialias_positions;
    uniforms_.sample_shift = static_cast<std::uint32_t>(std::countr_zero(positions.size()));
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const glm::uvec2 sixteenths = glm::clamp(glm::round(positions[i] * 16.0F), 0.0F, 15.0F);
        uniforms_.positions[static_cast<int>(i / 4)] |= (sixteenths.x | sixteenths.y << 4) << (i % 4 * 8);
    }
}

void RasterPlan::cut_into_bands(const RasterTarget& target, std::size_t max_bytes) {
    const glm::ivec2 size = target.end - target.start;
    if (size.x <= 0 || size.y <= 0) return;
    const auto width = static_cast<std::size_t>(size.x);
    // Four samples with their ids lie together in two uvec4s, and an anti-aliased pixel's record can take their place.
    const bool in_place =
        uniforms_.resolve != layout::resolve_each && uniforms_.sample_words == 2 && uniforms_.record_size <= 2;
    uniforms_.record_step = in_place ? 2 : uniforms_.record_size;
    const std::size_t record_bytes = in_place ? 0 : uniforms_.record_size * sizeof(glm::uvec4);
    // A band is whole rows of tiles.
    const std::size_t row_samples =
        layout::tile_height * (width << uniforms_.sample_shift) * uniforms_.sample_words * sizeof(std::uint32_t);
    const std::size_t row_records =
        layout::tile_height * record_bytes *
        (uniforms_.resolve == layout::resolve_each ? width << uniforms_.sample_shift : width);

    const auto parts = [](std::size_t whole, std::size_t part) { return (whole + part - 1) / part; };
    const std::size_t rows = parts(static_cast<std::size_t>(size.y), layout::tile_height);
    constexpr std::size_t max_rows = layout::max_strips * layout::strip_height / layout::tile_height;
    const std::size_t most = std::clamp<std::size_t>(max_bytes / (row_samples + row_records), 1, max_rows);
    const std::size_t each = parts(rows, parts(rows, most));
    bands_ = static_cast<int>(parts(rows, each));
    bytes_ = each * (row_samples + row_records);
    end_row_ = target.end.y;
    uniforms_.band_start = target.start;
    uniforms_.band_size = {size.x, each * layout::tile_height};
    uniforms_.first_record = in_place ? 0 : static_cast<std::uint32_t>(each * row_samples / sizeof(glm::uvec4));
}

layout::RasterUniforms RasterPlan::band(int index) const {
    layout::RasterUniforms uniforms = uniforms_;
    uniforms.band_start.y += index * uniforms.band_size.y;
    uniforms.band_size.y = std::min(uniforms.band_size.y, end_row_ - uniforms.band_start.y);
    return uniforms;
}

}  // namespace sward::gpu
