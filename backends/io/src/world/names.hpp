#pragma once

#include <array>
#include <string_view>

// How a world file spells the values of enumerations, in their order.
namespace sward::io::names {

template <class... Names>
constexpr auto list(Names... names) {
    return std::array{std::string_view(names)...};
}

inline constexpr auto channels = list("r", "g", "b", "a", "red", "green", "blue", "alpha");
inline constexpr auto byte_orders = list("little", "big");
inline constexpr auto encodings = list("mapbox", "terrarium");
inline constexpr auto alignments = list("posts", "texels");
inline constexpr auto triangulations =
    list("main_diagonal", "anti_diagonal", "alternating", "alternating_anti", "bilinear", "alternating_rows",
         "alternating_rows_anti", "alternating_columns", "alternating_columns_anti");
inline constexpr auto seasons = list("spring", "summer", "autumn", "frost");
inline constexpr auto shapes = list("box", "circle", "polyline", "polygon");
inline constexpr auto marks = list("cuts", "burns", "dryness", "tints", "height_scales", "clears");
inline constexpr auto stroke_tools = list("raise", "lower", "cut", "burn");
inline constexpr std::string_view builtin_prefix = "builtin:";

}  // namespace sward::io::names
