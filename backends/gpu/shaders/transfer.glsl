// A work group copies one piece between a page and the transit buffer. It runs once for each page: first with GATHER,
// out of the pages, and then into them.

layout(local_size_x = 256) in;

// For each page, where its pieces to gather start, and where those to put. A piece is its place in the page, its place
// here and its size.
layout(std430, SWARD_STORAGE(0)) buffer SwardTransit { uvec4 transit[]; };
layout(std430, SWARD_STORAGE(1)) buffer SwardPage { uvec4 page[]; };  // its number comes first

void main() {
#ifdef GATHER
    uvec4 piece = transit[transit[page[0].x].x + gl_WorkGroupID.x];
    for (uint i = gl_LocalInvocationIndex; i < piece.z; i += gl_WorkGroupSize.x) transit[piece.y + i] = page[piece.x + i];
#else
    uvec4 piece = transit[transit[page[0].x].y + gl_WorkGroupID.x];
    for (uint i = gl_LocalInvocationIndex; i < piece.z; i += gl_WorkGroupSize.x) page[piece.x + i] = transit[piece.y + i];
#endif
}
