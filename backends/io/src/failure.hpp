#pragma once

#include <new>
#include <stdexcept>

#include "sward/result.hpp"

#include "text.hpp"

// Readers nest deeply and sit on libraries that throw, so inside sward::io bad input is an exception. `guarded` turns
// it into an error value at every public function.
namespace sward::io {

/// Bad input, with a message that is complete enough to show.
class Failure : public std::runtime_error {
public:
    explicit Failure(const std::string& message, ErrorKind kind = ErrorKind::bad_input)
        : std::runtime_error(message), kind_(kind) {}
    ErrorKind kind() const { return kind_; }

private:
    ErrorKind kind_;
};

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
    } catch (const std::bad_alloc&) {
        throw Failure(text(place, ": out of memory"), ErrorKind::out_of_memory);
    } catch (const std::exception& error) {
        fail(place, ": ", error.what());
    }
}

template <class Outcome, class Work>
Outcome guarded(Work&& work) {
    try {
        return work();
    } catch (const Failure& failure) {
        return Error{failure.what(), failure.kind()};
    } catch (const std::bad_alloc&) {
        return Error{"out of memory", ErrorKind::out_of_memory};
    } catch (const std::exception& error) {
        return Error{error.what(), ErrorKind::failed};
    }
}

}  // namespace sward::io
