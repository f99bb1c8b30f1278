#ifdef SWARD_MESH
// Masked off, but alpha to coverage still reads it.
layout(location = 0) out vec4 coverage;

void sward_shade(SwardFragment fragment) { coverage = vec4(fragment.alpha); }
#else
void sward_shade(SwardFragment fragment) {}
#endif
