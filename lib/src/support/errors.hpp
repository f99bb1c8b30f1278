#pragma once

#include <exception>
#include <new>

#include "sward/result.hpp"

namespace sward::detail {

/// The exception in flight, as a value.
inline Error current_error() noexcept {
    try {
        try {
            throw;
        } catch (const std::bad_alloc&) {
            throw;
        } catch (const std::exception& error) {
            return Error{error.what(), ErrorKind::failed};
        } catch (...) {
            return Error{"an exception of unknown type", ErrorKind::failed};
        }
    } catch (const std::bad_alloc&) {
        return Error{"out of memory", ErrorKind::out_of_memory};  // short enough to need no allocation
    }
}

}  // namespace sward::detail
