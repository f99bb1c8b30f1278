#pragma once

#include <cassert>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#pragma push_macro("Status")  // Xlib's
#undef Status

namespace sward {

enum class ErrorKind {
    bad_input,      ///< The data or the call is wrong; the message names the field and the cause.
    unsupported,    ///< The machine or the driver lacks something.
    out_of_memory,  ///< Of the CPU or the GPU.
    failed,         ///< Anything else: a file, a driver, a host's callback.
};

struct Error {
    std::string message;
    ErrorKind kind = ErrorKind::bad_input;
};

/// Success, or the reason for a failure. True on success.
class [[nodiscard]] Status {
public:
    Status() = default;
    Status(Error error) : error_(std::move(error)) {}

    explicit operator bool() const noexcept { return !error_; }
    const Error& error() const noexcept {
        assert(error_ && "error() of a success");
        return *error_;
    }

private:
    std::optional<Error> error_;
};

/// The same type, for a host that includes Xlib, where `Status` is a macro.
using Outcome = Status;

/// A value, or the reason why there is none. True when it holds the value.
template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : state_(std::in_place_index<0>, std::move(value)) {}
    Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

    explicit operator bool() const noexcept { return state_.index() == 0; }
    T& operator*() & noexcept { return get<0>(state_); }
    const T& operator*() const& noexcept { return get<0>(state_); }
    T operator*() && { return std::move(get<0>(state_)); }
    T* operator->() noexcept { return &get<0>(state_); }
    const T* operator->() const noexcept { return &get<0>(state_); }
    const Error& error() const noexcept { return get<1>(state_); }

private:
    template <std::size_t Index, class State>
    static auto& get(State& state) noexcept {
        assert(state.index() == Index && "the value of a failure, or the error of a success");
        return std::get<Index>(state);
    }

    std::variant<T, Error> state_;
};

}  // namespace sward

#pragma pop_macro("Status")
