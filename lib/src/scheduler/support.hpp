#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <exception>
#include <memory>
#include <memory_resource>
#include <new>
#include <string>
#include <utility>

#include "support/errors.hpp"
#include "support/rectangles.hpp"
#include "sward/hooks.hpp"
#include "sward/result.hpp"

namespace sward::detail {

class ProfilerZone {
public:
    ProfilerZone(Profiler* profiler, const char* name) : profiler_(profiler) {
        if (profiler_) profiler_->begin_zone(name);
    }
    ProfilerZone(const ProfilerZone&) = delete;
    ProfilerZone& operator=(const ProfilerZone&) = delete;
    ~ProfilerZone() {
        if (profiler_) profiler_->end_zone();
    }

private:
    Profiler* profiler_;
};

struct ResourceDeleter {
    std::pmr::memory_resource* memory = nullptr;

    template <class T>
    void operator()(T* object) const {
        std::pmr::polymorphic_allocator<>(memory).delete_object(object);
    }
};

template <class T>
using Owned = std::unique_ptr<T, ResourceDeleter>;

template <class T, class... Args>
Owned<T> make_owned(std::pmr::memory_resource* memory, Args&&... args) {
    return Owned<T>(std::pmr::polymorphic_allocator<>(memory).new_object<T>(std::forward<Args>(args)...), {memory});
}

/// Makes the next `extra` appends unable to fail, and still grows geometrically.
template <class Vector>
void make_room(Vector& vector, std::size_t extra) {
    const std::size_t needed = vector.size() + extra;
    if (needed > vector.capacity()) vector.reserve(std::max(needed, 2 * vector.capacity()));
}

template <class Id>
std::string id_text(Id id) {
    return std::to_string(static_cast<std::uint64_t>(id));
}

template <class Visit>
void for_each_bit(std::uint64_t bits, Visit&& visit) {
    for (; bits != 0; bits &= bits - 1) visit(static_cast<std::size_t>(std::countr_zero(bits)));
}

constexpr std::uint64_t bit(std::size_t index) { return std::uint64_t{1} << index; }

}  // namespace sward::detail
