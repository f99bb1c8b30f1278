// For the steps that read the patch store, which run once for each of its arenas.

#include "cull/common.glsl"

layout(std430, binding = SWARD_STORAGE + 4) readonly buffer SwardArena { uvec4 arena[]; };
layout(std430, binding = SWARD_STORAGE + 5) buffer SwardVisibleClusters { uvec2 visible_clusters[]; };  // patch, cluster

ClusterRecord cluster_at(uint word) {
    uvec4 words = arena[word];
    return ClusterRecord(words.x, words.y, int(words.z), int(words.w));
}

uint count_of(ClusterRecord cluster) { return cluster.count_block & 0xffffu; }
