// The instruction sets that Highway is to leave out. It comes before any of Highway's headers.
#pragma once

// Vectors of unknown size can't be members of a struct. And Highway 1.0.3 doesn't compile where a host's -march makes
// AVX3_DL the baseline, so plain AVX3 serves there.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_AVX3_DL)
