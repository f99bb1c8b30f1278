#pragma once

#include <new>

#include "sward/result.hpp"

namespace sward::gpu {

/// Keeps a failed allocation from crossing the public interface. The message is short enough to need no memory.
template <class Call>
auto without_exceptions(const Call& call) -> decltype(call()) {
    try {
        return call();
    } catch (const std::bad_alloc&) {
        return Error{"out of memory", ErrorKind::out_of_memory};
    }
}

}  // namespace sward::gpu
