// What reading, loading, writing and making the marks share.
#pragma once

#include "sward/io/condition.hpp"
#include "text.hpp"
#include "world/names.hpp"

namespace sward::io {

inline constexpr std::string_view oldest_first =
    "age is more than an age above it; tables act in order, so put the oldest first";

inline std::string mark_header(MarkKind kind) {
    return text("[[", names::marks.at(static_cast<std::size_t>(kind)), "]]");
}

/// The key that holds a kind of mark's amount. Empty for one that has none.
inline std::string_view amount_key(MarkKind kind) {
    return names::list("height", "amount", "amount", "amount", "scale", "").at(static_cast<std::size_t>(kind));
}

inline bool takes_age(MarkKind kind) { return kind == MarkKind::cut || kind == MarkKind::burn; }

}  // namespace sward::io
