// For Sward's own libraries, in place of std::isfinite and std::isnan. In an unoptimised static build the linker would
// give them the host's copies of those, which under -ffast-math take every number for finite. No public header may
// include this one, or the host would have copies of these too.
#pragma once

#include <limits>

namespace sward::detail {

template <class T>
constexpr bool is_finite(T value) {
    return value >= std::numeric_limits<T>::lowest() && value <= std::numeric_limits<T>::max();
}

template <class T>
constexpr bool is_nan(T value) {
    return value != value;  // NOLINT(misc-redundant-expression)
}

}  // namespace sward::detail
