// One work group finds the first bucket of range that no longer fits, so that the plants left out are the farthest.

#include "cull/common.glsl"

layout(local_size_x = cull_group_size) in;

const uint per_thread = range_buckets / cull_group_size;

shared uint sums[cull_group_size];

void main() {
    uint thread = gl_LocalInvocationIndex;
    uint first = cull.ranges_at + thread * per_thread;
    uint sum = 0u;
    for (uint i = 0u; i < per_thread; ++i) sum += work[first + i];
    sums[thread] = sum;
    barrier();
    uint total = 0u;
    for (uint i = 0u; i < thread; ++i) total += sums[i];
    uint fitting = 0u;
    for (uint i = 0u; i < per_thread; ++i) {
        total += work[first + i];
        if (total <= cull.capacity) ++fitting;
    }
    atomicAdd(counters.bucket_limit, fitting);
    if (thread == 0u) counters.limit_found = 1u;
}
