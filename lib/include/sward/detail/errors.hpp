// For Sward's own libraries, which keep every exception from crossing the public interface. No public header may
// include this one: it doesn't compile without exceptions.
#pragma once

#include <exception>
#include <new>
#include <stdexcept>
#include <string>

#include "sward/result.hpp"

namespace sward::detail {

/// An Error on its way out of deeply nested code. Its message is complete enough to show.
class Failure : public std::runtime_error {
public:
    explicit Failure(const std::string& message, ErrorKind kind = ErrorKind::bad_input)
        : std::runtime_error(message), kind_(kind) {}
    ErrorKind kind() const { return kind_; }

private:
    ErrorKind kind_;
};

/// The exception in flight, as a value.
inline Error current_error() noexcept {
    try {
        try {
            throw;
        } catch (const std::bad_alloc&) {
            throw;
        } catch (const Failure& failure) {
            return Error{failure.what(), failure.kind()};
        } catch (const std::exception& error) {
            return Error{error.what(), ErrorKind::failed};
        } catch (...) {
            return Error{"an exception of unknown type", ErrorKind::failed};
        }
    } catch (const std::bad_alloc&) {
        return Error{"out of memory", ErrorKind::out_of_memory};  // short enough to need no allocation
    }
}

/// The Status or Result that `call` returns, or what it throws as an error.
template <class Call>
auto without_exceptions(const Call& call) -> decltype(call()) {
    try {
        return call();
    } catch (...) {
        return current_error();
    }
}

}  // namespace sward::detail
