// The members of a glTF's JSON. Nothing in a file is trusted, so each type, index and range is checked as it is read.
#pragma once

#include <array>
#include <cmath>
#include <optional>

#include "failure.hpp"
#include "json.hpp"

namespace sward::io {

template <class... Parts>
[[noreturn]] void corrupt(const Parts&... parts) {
    fail("the glTF is corrupt: ", parts...);
}

/// Null if there is none.
inline const Json& member_of(const Json& object, std::string_view key) {
    static const Json none;
    const auto found = object.find(key);
    return found == object.end() ? none : *found;
}

inline const Json& extension_in(const Json& object, std::string_view name) {
    return member_of(member_of(object, "extensions"), name);
}

/// Empty if there is none.
inline const Json::array_t& list_in(const Json& object, std::string_view key) {
    static const Json::array_t none;
    const Json& list = member_of(object, key);
    if (!list.is_null() && !list.is_array()) corrupt(key, " is not a list");
    return list.is_array() ? list.get_ref<const Json::array_t&>() : none;
}

inline std::string_view string_in(const Json& object, std::string_view key) {
    const Json& value = member_of(object, key);
    return value.is_string() ? std::string_view(value.get_ref<const std::string&>()) : std::string_view();
}

inline std::size_t to_uint(const Json& value, std::string_view what) {
    const double number = value.is_number() ? value.get<double>() : -1;
    if (!(number >= 0 && number <= UINT32_MAX) || std::floor(number) != number)
        corrupt(what, " is not a whole number from 0 to ", UINT32_MAX);
    return static_cast<std::size_t>(number);
}

/// Some exporters write -1 for none.
inline std::optional<std::size_t> uint_in(const Json& object, std::string_view key) {
    const Json& value = member_of(object, key);
    if (value.is_null() || (value.is_number() && value.get<double>() == -1)) return std::nullopt;
    return to_uint(value, key);
}

inline std::size_t required_uint_in(const Json& object, std::string_view key) {
    const std::optional<std::size_t> value = uint_in(object, key);
    if (!value) corrupt(key, " is missing");
    return *value;
}

/// The first numbers of a list, or a lone one; `otherwise` for those that it lacks.
template <std::size_t count>
std::array<float, count> numbers_in(const Json& object, std::string_view key, std::array<float, count> otherwise) {
    const Json& value = member_of(object, key);
    for (std::size_t i = 0; i < std::min(count, value.size()); ++i) {
        const Json& item = value.is_array() ? value[i] : value;
        if (!item.is_number() || !(std::abs(item.get<double>()) < 1e38)) corrupt(key, " must hold numbers");
        otherwise.at(i) = item.get<float>();
    }
    return otherwise;
}

}  // namespace sward::io
