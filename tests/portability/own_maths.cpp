// The linker keeps one copy of an inline function, and the host's comes first. Under -ffast-math these copies take
// every number for finite, and Sward must not end up calling them.
#include <cmath>

template <class T>
using Classify = bool (*)(T);

Classify<float> host_float_tests[] = {std::isfinite, std::isnan, std::isinf};
Classify<double> host_double_tests[] = {std::isfinite, std::isnan, std::isinf};
