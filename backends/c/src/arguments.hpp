// What every call does at the boundary: checks its arguments, and turns what is thrown into a code and a message.
#pragma once

#include <cstddef>
#include <cstring>
#include <new>
#include <span>
#include <string>
#include <vector>

#include "sward/detail/errors.hpp"
#include "sward/geometry.hpp"
#include "sward/sward.h"

namespace sward::c {

using detail::Failure;

/// What `call` last returned to this thread. The thread's end empties it but doesn't destroy it, since a host's exit
/// handlers and destructors run later still, and may call Sward.
template <class T, auto call>
T& kept_for_thread() noexcept {
    alignas(T) thread_local std::byte room[sizeof(T)];
    thread_local T* const kept = new (room) T();
    thread_local bool emptied = false;
    struct Emptier {
        ~Emptier() {
            emptied = true;
            const T freed = std::move(*kept);
        }
    };
    if (!emptied) {
        thread_local const Emptier emptier;
    }
    return *kept;
}

/// Keeps the message of the exception in flight for `sward_error`.
sward_result note_failure(const char* function) noexcept;

template <class Body>
sward_result guarded(const char* function, const Body& body) noexcept {
    try {
        body();
        return SWARD_OK;
    } catch (...) {
        return note_failure(function);
    }
}

[[noreturn]] inline void refuse_without(const char* library) {
    throw Failure(std::string("this library was built without ") + library, ErrorKind::unsupported);
}

inline void require(const Status& status) {
    if (!status) throw Failure(status.error().message, status.error().kind);
}

template <class T>
T require(Result<T> result) {
    if (!result) throw Failure(result.error().message, result.error().kind);
    return *std::move(result);
}

template <class Pointer>
Pointer given(Pointer pointer, const char* name) {
    if (pointer == nullptr) throw Failure(std::string(name) + " is null");
    return pointer;
}

template <class T>
std::span<const T> array_of(const T* first, std::size_t count, const char* name) {
    return {count == 0 ? first : given(first, name), count};
}

void check_size(std::size_t size, std::size_t newest, const char* name);

/// The members that an older host's struct lacks are 0. So that no new member lies in an older one's padding, a struct
/// never ends in any.
template <class Struct>
Struct read_struct(const Struct* from, const char* name) {
    check_size(given(from, name)->size, sizeof(Struct), name);
    Struct whole{};
    std::memcpy(&whole, from, from->size);
    return whole;
}

template <class Struct>
void write_struct(Struct whole, Struct* to, const char* name) {
    check_size(given(to, name)->size, sizeof(Struct), name);
    whole.size = to->size;
    std::memcpy(to, &whole, whole.size);
}

template <class T>
T or_default(T value, T fallback) {
    return value == T{} ? fallback : value;
}

/// For an enum that counts from 0 to `last`.
void check_choice(std::int32_t value, std::int32_t last, const char* name);
void check_flags(std::uint32_t flags, std::uint32_t known, const char* name);

std::vector<std::string> strings_of(const char* const* first, std::size_t count, const char* name);

template <class Texts>
std::string lines_of(const Texts& texts) {
    std::string lines;
    for (const auto& text : texts) lines.append(text).push_back('\n');
    return lines;
}

inline Vec2d from_c(const sward_vec2& point) { return {point.x, point.z}; }
inline Vec3d from_c(const sward_vec3& point) { return {point.x, point.y, point.z}; }
inline Rect from_c(const sward_rect& rect) { return {from_c(rect.min), from_c(rect.max)}; }

}  // namespace sward::c
