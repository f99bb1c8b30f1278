// For scenarios in which any refusal ends the run. `run_bench` turns it back into an error.
#pragma once

#include <utility>

#include <sward/result.hpp>

namespace sward::viewer {

struct Refused {
    Error error;
};

inline void must(const Status& status) {
    if (!status) throw Refused{status.error()};
}

template <class T>
T must(Result<T> result) {
    if (!result) throw Refused{result.error()};
    return *std::move(result);
}

}  // namespace sward::viewer
