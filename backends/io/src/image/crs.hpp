#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// What a coordinate reference system is, and its units, as libgeotiff and PROJ's database know them.
namespace sward::io {

inline constexpr double metres_per_foot = 0.3048;
inline constexpr double metres_per_survey_foot = 1200.0 / 3937.0;

struct Ellipsoid {
    double radius = 6378137.0;  ///< At the equator. WGS 84's.
    double eccentricity_squared = 0.00669437999014;
};

/// The defaults are Web Mercator's.
struct Mercator {
    Ellipsoid body{.eccentricity_squared = 0};
    double scale = 1;           ///< On the equator, unless there is a standard parallel.
    double parallel = 0;        ///< Degrees.
    double false_northing = 0;  ///< Metres.
};

struct Crs {
    std::optional<Ellipsoid> geographic;  ///< Its coordinates are angles on this.
    std::optional<Mercator> mercator;
    std::optional<double> unit;            ///< Of x and y, in metres; in degrees if it is geographic.
    std::optional<double> height_unit;     ///< In metres.
    bool has_vertical = false;             ///< It says what heights are measured from.
    std::string projection;                ///< In PROJ's words; empty if unknown.
    bool height_unit_is_doubtful = false;  ///< A key says metres, and the vertical CRS does not.
};

/// A GeoTIFF's three tags of keys.
struct GeoKeys {
    std::span<const std::uint16_t> directory;
    std::span<const double> numbers;
    std::string_view texts;
};

/// None if they are damaged.
std::optional<Crs> crs_of_keys(const GeoKeys& keys);
/// Only what a few keys say outright, with no database: the first reading.
Crs crs_of_plain_keys(const GeoKeys& keys);
/// From the well-known text of a .prj file.
std::optional<Crs> crs_of_text(const std::string& wkt);

/// For "ft", "US survey foot", "centimeters" and the like.
std::optional<double> metres_per_unit(std::string_view name);

struct Stretch {
    double east = 1;
    double north = 1;
};
/// How much longer than the ground the map is at a point. Good for advice only: its last bits differ between machines.
std::optional<Stretch> stretch_at(const Crs& crs, double easting, double northing);

}  // namespace sward::io
