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

#include "sward/geometry.hpp"
#include "sward/hooks.hpp"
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

constexpr Rect grown(const Rect& rect, double by) {
    return {{rect.min.x - by, rect.min.z - by}, {rect.max.x + by, rect.max.z + by}};
}

constexpr Rect enclosing(const Rect& a, const Rect& b) {
    return {{std::min(a.min.x, b.min.x), std::min(a.min.z, b.min.z)},
            {std::max(a.max.x, b.max.x), std::max(a.max.z, b.max.z)}};
}

constexpr Rect common(const Rect& a, const Rect& b) {
    return {{std::max(a.min.x, b.min.x), std::max(a.min.z, b.min.z)},
            {std::min(a.max.x, b.max.x), std::min(a.max.z, b.max.z)}};
}

constexpr CellRange common(const CellRange& a, const CellRange& b) {
    return {{std::max(a.min.x, b.min.x), std::max(a.min.z, b.min.z)},
            {std::min(a.max.x, b.max.x), std::min(a.max.z, b.max.z)}};
}

constexpr bool is_empty(const CellRange& range) { return range.min.x >= range.max.x || range.min.z >= range.max.z; }

template <class Visit>
void for_each_cell(const CellRange& range, Visit&& visit) {
    for (std::int32_t z = range.min.z; z < range.max.z; ++z) {
        for (std::int32_t x = range.min.x; x < range.max.x; ++x) visit(Cell{x, z});
    }
}

/// A cell's place in a range, row by row.
constexpr std::size_t index_in(const CellRange& range, Cell cell) {
    const std::int32_t index = (cell.z - range.min.z) * (range.max.x - range.min.x) + (cell.x - range.min.x);
    return static_cast<std::size_t>(index);
}

constexpr Cell cell_in(const CellRange& range, std::size_t index) {
    const std::int32_t width = range.max.x - range.min.x;
    const auto place = static_cast<std::int32_t>(index);
    return {range.min.x + place % width, range.min.z + place / width};
}

}  // namespace sward::detail
