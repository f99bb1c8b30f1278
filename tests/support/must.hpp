#pragma once

#include <stdexcept>
#include <utility>

#include "sward/result.hpp"

namespace sward::test {

/// A failure ends the test with its message.
template <class T>
T must(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    return *std::move(result);
}

inline void must(const Status& status) {
    if (!status) throw std::runtime_error(status.error().message);
}

}  // namespace sward::test
