#include "image/georeference.hpp"

#include <cmath>
#include <numbers>

#include "exact_math.hpp"
#include "text.hpp"

namespace sward::io {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180.0;

/// Along the parallel and along the meridian.
std::array<double, 2> metres_per_degree(const Ellipsoid& body, double latitude) {
    const double cosine = exact_cos(latitude * radians_per_degree);
    const double w = 1.0 - body.eccentricity_squared * (1.0 - cosine * cosine);
    const double across = body.radius / std::sqrt(w) * radians_per_degree;
    return {across * cosine, across * (1.0 - body.eccentricity_squared) / w};
}

/// A parallel's length as a share of the equator's.
double share_of_equator(const Ellipsoid& body, double cosine_of_latitude) {
    const double sine_squared = 1.0 - cosine_of_latitude * cosine_of_latitude;
    return cosine_of_latitude / std::sqrt(1.0 - body.eccentricity_squared * sine_squared);
}

/// Metres on the ground to a metre on the map.
double mercator_shrink(const Mercator& map, double northing) {
    const double scale = map.scale * share_of_equator(map.body, exact_cos(map.parallel * radians_per_degree));
    const double isometric = std::abs(northing - map.false_northing) / (map.body.radius * scale);
    // cos(latitude) = 1 / cosh(isometric + e atanh(e sin(latitude))), and the last term is small: on a sphere, 0.
    const double e2 = map.body.eccentricity_squared;
    double cosine = 1.0 / exact_cosh(isometric);
    for (int round = 0; round < 4; ++round) {
        const double sine = std::sqrt(1.0 - cosine * cosine);
        cosine = 1.0 / exact_cosh(isometric + e2 * sine * (1.0 + e2 * sine * sine / 3.0));
    }
    return share_of_equator(map.body, cosine) / scale;
}

std::string advice_on_stretch(const PixelGrid& grid, const Crs& crs, const std::array<double, 2>& spacing) {
    const std::optional<Stretch> stretch = stretch_at(crs, grid.centre_easting, grid.centre_northing);
    if (!stretch || std::max(std::abs(stretch->east - 1), std::abs(stretch->north - 1)) < 0.02) return {};
    return text("its projection distorts distances here: on the ground it is about spacing = [",
                to_tenth_millimetre(spacing[0] / stretch->east), ", ", to_tenth_millimetre(spacing[1] / stretch->north),
                ']');
}

}  // namespace

double to_tenth_millimetre(double metres) { return std::round(metres * 1e4) / 1e4; }

Georeference georeference_of(const PixelGrid& grid, const Crs& crs, std::string_view source) {
    Georeference georeference{.spacing_source = std::string(source), .rows_run_north = grid.rows_run_north};
    const double unit = crs.unit.value_or(1);
    georeference.pixel_size = {grid.size[0] * unit, grid.size[1] * unit};
    std::array<double, 2> shrink{1, 1};
    if (crs.geographic) {
        shrink = metres_per_degree(*crs.geographic, grid.centre_northing * unit);
        georeference.spacing_source += ", converted from degrees";
    } else if (crs.mercator) {
        shrink.fill(mercator_shrink(*crs.mercator, grid.centre_northing * unit));
        georeference.spacing_source += ", less Mercator's stretch";
    } else if (!crs.unit) {
        georeference.spacing_source += ", assuming that its unit is the metre";
    }
    const std::array spacing{to_tenth_millimetre(grid.size[0] * unit * shrink[0]),
                             to_tenth_millimetre(grid.size[1] * unit * shrink[1])};
    georeference.spacing = spacing;
    if (!crs.mercator) georeference.spacing_advice = advice_on_stretch(grid, crs, spacing);
    return georeference;
}

void note_unit_of_heights(const Crs& crs, std::vector<std::string>& notes) {
    if (crs.height_unit || crs.geographic || crs.unit.value_or(1) == 1) return;
    const bool feet = std::abs(*crs.unit - metres_per_foot) < 1e-3;
    notes.push_back(text("its plan is ", feet ? "in feet" : "not in metres",
                         " and its heights have no unit; assumed metres, unless height says otherwise"));
}

}  // namespace sward::io
