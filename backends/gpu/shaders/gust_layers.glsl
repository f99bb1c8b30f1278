// The frequencies of the wind's three layers of noise, along and across it, in cycles a gust.
const vec2 sward_large_gusts = vec2(1.5f, 0.625f);
const vec2 sward_small_gusts = vec2(4.0f, 2.5f);
const vec2 sward_swell = vec2(0.375f, 0.75f);
