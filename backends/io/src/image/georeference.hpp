#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "image/crs.hpp"

namespace sward::io {

/// What a survey file says about its ground.
struct Georeference {
    std::optional<std::array<double, 2>> spacing;  ///< Metres.
    std::string spacing_source;                    ///< "the GeoTIFF, converted from degrees"
    std::string spacing_advice;                    ///< A note for when that spacing is used; often empty.
    bool rows_run_north = false;
    double scale = 1.0;  ///< metres = offset + scale * sample
    double offset = 0.0;
    std::array<double, 2> pixel_size{};  ///< On the map, in metres or degrees, so the same at every latitude.
};

/// In the units of the file's CRS.
struct PixelGrid {
    std::array<double, 2> size{};
    double centre_easting = 0;
    double centre_northing = 0;
    bool rows_run_north = false;
};

/// Every spacing that is worked out is rounded so.
double to_tenth_millimetre(double metres);

/// Gives a grid its spacing on the ground, at its centre and to the same bit on every machine. `source` is what gave
/// the grid.
Georeference georeference_of(const PixelGrid& grid, const Crs& crs, std::string_view source);

/// Adds a note if the horizontal unit casts doubt on heights that name none.
void note_unit_of_heights(const Crs& crs, std::vector<std::string>& notes);

}  // namespace sward::io
