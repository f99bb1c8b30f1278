#include "image/geotiff.hpp"

#include <cmath>
#include <cstring>
#include <numbers>
#include <span>

#include "exact_math.hpp"
#include "text.hpp"

namespace sward::io {
namespace {

enum class Tag : std::uint32_t {
    pixel_scale = 33550,
    tie_points = 33922,
    transformation = 34264,
    key_directory = 34735,
    gdal_metadata = 42112,
    gdal_no_data = 42113,
};

enum class GeoKey : std::uint16_t { model_type = 1024, projection = 3072, linear_unit = 3076, vertical_unit = 4099 };

constexpr int geographic_model = 2;
constexpr int web_mercator = 3857;
constexpr double equator_radius = 6378137.0;  // WGS 84
constexpr double eccentricity_squared = 0.00669437999014;

/// libtiff knows some of these tags in some versions, and how it returns one depends on that.
template <class Item>
std::span<const Item> items_of(TIFF* tiff, Tag tag, TIFFDataType type) {
    const auto id = static_cast<std::uint32_t>(tag);
    const TIFFField* field = TIFFFindField(tiff, id, TIFF_ANY);
    if (field == nullptr || TIFFFieldDataType(field) != type) return {};
    Item* items = nullptr;
    std::size_t count = 0;
    if (TIFFFieldPassCount(field) == 0) {
        if constexpr (std::is_same_v<Item, char>) {
            if (TIFFGetField(tiff, id, &items) == 1 && items != nullptr) count = std::strlen(items);
        }
    } else if (TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
        if (std::uint32_t wide = 0; TIFFGetField(tiff, id, &wide, &items) == 1) count = wide;
    } else if (std::uint16_t narrow = 0; TIFFGetField(tiff, id, &narrow, &items) == 1) {
        count = narrow;
    }
    return {items, items == nullptr ? 0 : count};
}

std::string_view string_of(TIFF* tiff, Tag tag) {
    const auto letters = items_of<char>(tiff, tag, TIFF_ASCII);
    return {letters.data(), letters.size()};
}

/// The directory is rows of (key, where its value is, count, value) after a header row. 0 if the key is absent.
int key_value(std::span<const std::uint16_t> directory, GeoKey key) {
    for (std::size_t row = 4; row + 4 <= directory.size(); row += 4) {
        if (directory[row] == static_cast<std::uint16_t>(key) && directory[row + 1] == 0) return directory[row + 3];
    }
    return 0;
}

std::optional<double> metres_per_unit(int unit) {
    constexpr int metre = 9001;
    constexpr int foot = 9002;
    constexpr int us_survey_foot = 9003;
    if (unit == metre) return 1.0;
    if (unit == foot) return 0.3048;
    return unit == us_survey_foot ? std::optional(1200.0 / 3937.0) : std::nullopt;
}

/// The number in GDAL's <Item ... role="ROLE">number</Item>.
std::optional<double> gdal_item(std::string_view xml, std::string_view role) {
    const std::size_t end = xml.find('>', xml.find(text("role=\"", role, '"')));
    return end == std::string_view::npos ? std::nullopt : parse_number(xml.substr(end + 1));
}

/// In the file's own units.
struct PixelGrid {
    std::array<double, 2> size{};
    double centre_northing = 0;
    bool rows_run_north = false;
};

std::optional<PixelGrid> pixel_grid(TIFF* tiff, const ImageHeader& header) {
    const double middle_row = header.height / 2.0;
    if (const auto scale = items_of<double>(tiff, Tag::pixel_scale, TIFF_DOUBLE); scale.size() >= 2) {
        const auto tie = items_of<double>(tiff, Tag::tie_points, TIFF_DOUBLE);
        const double northing = tie.size() >= 6 ? tie[4] - (middle_row - tie[1]) * scale[1] : 0.0;
        return PixelGrid{{std::abs(scale[0]), std::abs(scale[1])}, northing, scale[1] < 0};
    }
    if (const auto m = items_of<double>(tiff, Tag::transformation, TIFF_DOUBLE); m.size() >= 16) {
        return PixelGrid{{std::sqrt(m[0] * m[0] + m[4] * m[4]), std::sqrt(m[1] * m[1] + m[5] * m[5])},
                         m[7] + m[4] * header.width / 2.0 + m[5] * middle_row,
                         m[5] > 0};
    }
    return std::nullopt;
}

/// Along the parallel and along the meridian.
std::array<double, 2> metres_per_degree(double latitude) {
    constexpr double radians_per_degree = std::numbers::pi / 180.0;
    const double cosine = exact_cos(latitude * radians_per_degree);
    const double w = 1.0 - eccentricity_squared * (1.0 - cosine * cosine);
    const double across = equator_radius / std::sqrt(w) * radians_per_degree;
    return {across * cosine, across * (1.0 - eccentricity_squared) / w};
}

}  // namespace

void read_geotiff_tags(TIFF* tiff, ImageHeader& header) {
    header.no_data = parse_number(string_of(tiff, Tag::gdal_no_data));
    const auto keys = items_of<std::uint16_t>(tiff, Tag::key_directory, TIFF_SHORT);
    const std::optional<PixelGrid> grid = pixel_grid(tiff, header);
    if (!grid && keys.empty()) return;

    Georeference& georeference = header.georeference.emplace();
    header.format = "GeoTIFF";
    const std::string_view metadata = string_of(tiff, Tag::gdal_metadata);
    const std::optional<double> across = metres_per_unit(key_value(keys, GeoKey::linear_unit));
    const std::optional<double> up = metres_per_unit(key_value(keys, GeoKey::vertical_unit));
    if (!up && across.value_or(1) != 1) {
        header.notes.emplace_back("its plan is in feet and its heights have no unit; assumed metres");
    }
    const double vertical = up.value_or(1);
    georeference.scale = gdal_item(metadata, "scale").value_or(1.0) * vertical;
    georeference.offset = gdal_item(metadata, "offset").value_or(0.0) * vertical;
    if (!grid) return;
    georeference.rows_run_north = grid->rows_run_north;

    std::array<double, 2> unit{};
    if (key_value(keys, GeoKey::model_type) == geographic_model) {
        unit = metres_per_degree(grid->centre_northing);
        georeference.spacing_remark = ", converted from degrees";
    } else if (key_value(keys, GeoKey::projection) == web_mercator) {
        unit.fill(1.0 / exact_cosh(grid->centre_northing / equator_radius));
    } else {
        unit.fill(across.value_or(1));
        if (!across) georeference.spacing_remark = ", assuming that its unit is the metre";
    }
    const auto to_tenth_millimetre = [](double metres) { return std::round(metres * 1e4) / 1e4; };
    georeference.spacing = {to_tenth_millimetre(grid->size[0] * unit[0]), to_tenth_millimetre(grid->size[1] * unit[1])};
}

}  // namespace sward::io
