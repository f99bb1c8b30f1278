#pragma once

#include <array>
#include <string>
#include <string_view>

#include "sward/detail/names.hpp"
#include "sward/result.hpp"

namespace sward::detail {

template <class Row, std::size_t count>
constexpr std::array<std::string_view, count> names_in(const Row (&table)[count]) {
    std::array<std::string_view, count> names;
    for (std::size_t row = 0; row < count; ++row) names[row] = table[row].name;
    return names;
}

inline Error unknown_name(std::string_view what, std::string_view name, std::span<const std::string_view> known) {
    return {"unknown " + std::string(what) + " \"" + std::string(name) + "\"; " + advice_on(name, known)};
}

}  // namespace sward::detail
