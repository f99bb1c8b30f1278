#pragma once

#include "sward/detail/errors.hpp"
#include "sward/result.hpp"

#include "text.hpp"

// Readers nest deeply and sit on libraries that throw, so inside sward::io bad input is an exception.
// `without_exceptions` turns it into an error value at every public function.
namespace sward::io {

using sward::detail::Failure;
using sward::detail::without_exceptions;

template <class... Parts>
[[noreturn]] void fail(const Parts&... parts) {
    throw Failure(text(parts...));
}

inline void require(const Status& status) {
    if (!status) throw Failure(status.error().message, status.error().kind);
}

template <class T>
T value_of(Result<T> result) {
    if (!result) require(result.error());
    return *std::move(result);
}

/// Runs `work`, and puts `place` in front of the message of whatever it throws.
template <class Place, class Work>
auto within(const Place& place, Work&& work) -> decltype(work()) {
    try {
        return work();
    } catch (const Failure& failure) {
        throw Failure(text(place, ": ", failure.what()), failure.kind());
    } catch (const std::exception&) {
        // What a format's library throws is the file's fault.
        const Error error = sward::detail::current_error();
        throw Failure(text(place, ": ", error.message),
                      error.kind == ErrorKind::out_of_memory ? error.kind : ErrorKind::bad_input);
    }
}

}  // namespace sward::io
