// Writes each record to its sample of the host's framebuffer, under the host's depth, stencil and scissor tests.
// With SWARD_OUTPUTS, the host's text here is only the declarations of its outputs, and sward_scatter, which sets them.

#include "raster/common.glsl"
#include "host"

#ifdef SWARD_OUTPUTS
layout(std430, SWARD_STORAGE(3)) readonly restrict buffer SwardRecords { uvec4 records[]; };
#else
layout(std430, SWARD_STORAGE(3)) readonly restrict buffer SwardSamples { uint keys[]; };
#endif

void main() {
    // Helper invocations can lie outside the band, and Vulkan doesn't bound what they read.
    ivec2 pixel = clamp(ivec2(gl_FragCoord.xy) - sward_raster.band_start, ivec2(0), sward_raster.band_size - 1);
#ifdef SWARD_OUTPUTS
    uint at = sward_raster.first_record + (sward_record_at(pixel) + uint(gl_SampleID)) * sward_raster.record_step;
    uvec4 head = records[at];
    uint depth = head.x;
    uvec4 outputs[SWARD_OUTPUTS];
    if (SWARD_OUTPUTS == 1u && sward_raster.record_size == 1u) {
        outputs[0] = uvec4(head.yzw & 0xffffff00u, head.y << 24 | (head.z & 0xffu) << 16 | (head.w & 0xffu) << 8);
    } else {
        for (uint i = 0u; i < SWARD_OUTPUTS; ++i) outputs[i] = records[at + 1u + i];
    }
    sward_scatter(outputs);
#else
    uint key = keys[sward_sample_at(pixel, uint(gl_SampleID))];
    for (uint i = 1u; sward_raster.resolve == resolve_nearest && i < sward_samples(); ++i) key = min(key, keys[sward_sample_at(pixel, i)]);
    uint depth = key == no_plant ? no_plant : sward_depth_bits(key);
#endif
    if (depth == no_plant) discard;
    gl_FragDepth = uintBitsToFloat(depth);
}
