// A work group reduces one square of the host's depth to every level of the pyramid.

#include "layout.glsl"

layout(local_size_x = pyramid_group_side, local_size_y = pyramid_group_side) in;

layout(std140, SWARD_UNIFORMS) uniform SwardCull { CullUniforms cull; };
layout(r32f, SWARD_IMAGE) writeonly uniform image2D pyramid;
#ifdef SWARD_MULTISAMPLED
layout(SWARD_TEXTURE(1)) uniform sampler2DMS host_depth;
#else
layout(SWARD_TEXTURE(1)) uniform sampler2D host_depth;
#endif

shared float farthest[pyramid_group_side][pyramid_group_side];

void main() {
    const int side = 1 << pyramid_finest;
    float own = -1e9;
    for (int index = 0; index < int(cull.occlusion.samples); ++index) {
        for (int i = 0; i < side * side; ++i) {
            ivec2 pixel = min(ivec2(gl_GlobalInvocationID.xy) * side + ivec2(i % side, i / side), cull.occlusion.size - 1);
            own = max(own, texelFetch(host_depth, cull.occlusion.corner + pixel, index).x * cull.occlusion.farness_sign);
        }
    }
    uvec2 at = gl_LocalInvocationID.xy;
    int width = imageSize(pyramid).x;
    for (uint level = 0u; level <= pyramid_coarsest - pyramid_finest; ++level) {
        uint apart = 1u << level;
        if (at % apart == uvec2(0u)) {
            imageStore(pyramid, ivec2(gl_GlobalInvocationID.xy >> level) + ivec2(width - (width >> level), 0), vec4(own));
            farthest[at.y][at.x] = own;
        }
        barrier();
        if (apart < pyramid_group_side && at % (2u * apart) == uvec2(0u)) {
            own = max(max(own, farthest[at.y][at.x + apart]), max(farthest[at.y + apart][at.x], farthest[at.y + apart][at.x + apart]));
        }
    }
}
