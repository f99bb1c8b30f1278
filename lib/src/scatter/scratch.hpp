#pragma once

#include <cstddef>
#include <memory_resource>
#include <type_traits>

namespace sward::detail {

/// Room for plain values that, unlike a vector's, is not filled first.
template <class T>
class Scratch {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    Scratch(std::size_t count, std::pmr::memory_resource* memory)
        : allocator_(memory), count_(count), data_(allocator_.allocate(count)) {}
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { allocator_.deallocate(data_, count_); }

    T* data() const { return data_; }

private:
    std::pmr::polymorphic_allocator<T> allocator_;
    std::size_t count_;
    T* data_;
};

}  // namespace sward::detail
