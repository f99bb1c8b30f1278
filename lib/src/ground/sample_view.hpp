#pragma once

#include <cstddef>
#include <cstdint>

#include "sward/heightfield.hpp"

namespace sward::detail {

/// Checked Samples, whose strides may be negative.
template <class T>
struct SampleView {
    const T* first = nullptr;  // sample (0, 0); null for no array
    std::ptrdiff_t stride = 0;
    std::ptrdiff_t row_stride = 0;

    /// The row stride must be filled in.
    static SampleView of(const Samples<T>& samples, Size2 size) {
        SampleView view{samples.values.data(), static_cast<std::ptrdiff_t>(samples.stride),
                        static_cast<std::ptrdiff_t>(samples.row_stride)};
        const auto reverse = [&view](std::ptrdiff_t& step, std::uint32_t count) {
            view.first += step * static_cast<std::ptrdiff_t>(count - 1);
            step = -step;
        };
        if (samples.reverse_x && size.x > 1) reverse(view.stride, size.x);
        if (samples.reverse_z && size.z > 1) reverse(view.row_stride, size.z);
        return view;
    }
    bool operator==(const SampleView&) const = default;
};

template <class T>
const T& sample_at(const SampleView<T>& samples, std::int32_t i, std::int32_t j) {
    return samples.first[i * samples.stride + j * samples.row_stride];
}

}  // namespace sward::detail
