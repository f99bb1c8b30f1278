#include "image/geotiff.hpp"

#include <xtiffio.h>

#include <cmath>
#include <cstring>
#include <span>

#include "text.hpp"

namespace sward::io {
namespace {

/// libtiff knows some of these tags in some versions, and how it returns one depends on that.
template <class Item>
std::span<const Item> items_of(TIFF* tiff, std::uint32_t tag, TIFFDataType type) {
    const TIFFField* field = TIFFFindField(tiff, tag, TIFF_ANY);
    if (field == nullptr || TIFFFieldDataType(field) != type) return {};
    Item* items = nullptr;
    std::size_t count = 0;
    if (TIFFFieldPassCount(field) == 0) {
        if constexpr (std::is_same_v<Item, char>) {
            if (TIFFGetField(tiff, tag, &items) == 1 && items != nullptr) count = std::strlen(items);
        }
    } else if (TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
        if (std::uint32_t wide = 0; TIFFGetField(tiff, tag, &wide, &items) == 1) count = wide;
    } else if (std::uint16_t narrow = 0; TIFFGetField(tiff, tag, &narrow, &items) == 1) {
        count = narrow;
    }
    return {items, items == nullptr ? 0 : count};
}

std::string_view string_of(TIFF* tiff, std::uint32_t tag) {
    const auto letters = items_of<char>(tiff, tag, TIFF_ASCII);
    return {letters.data(), letters.size()};
}

/// The text in GDAL's <Item sample="BAND" ATTRIBUTE="VALUE">text</Item>; of any band, if none is asked for.
std::optional<std::string_view> gdal_item(std::string_view xml, std::string_view attribute, std::string_view value,
                                          std::optional<int> band) {
    const std::string mark = text(attribute, "=\"", value, '"');
    for (std::size_t at = xml.find(mark); at != std::string_view::npos; at = xml.find(mark, at)) {
        const std::size_t end = xml.find('>', at);
        if (end == std::string_view::npos) break;
        const std::string_view before = xml.substr(0, end);
        const std::string_view tag = before.substr(before.rfind('<') + 1);
        constexpr std::string_view sample = "sample=\"";
        const std::size_t number = tag.find(sample);
        if (!band || number == std::string_view::npos || parse_number(tag.substr(number + sample.size())) == *band)
            return xml.substr(end + 1, xml.find('<', end) - end - 1);
        at = end;
    }
    return std::nullopt;
}

std::optional<double> gdal_number(std::string_view xml, std::string_view role, std::optional<int> band) {
    return parse_number(gdal_item(xml, "role", role, band).value_or(""));
}

std::optional<PixelGrid> pixel_grid(TIFF* tiff, const ImageHeader& header) {
    const double middle_column = header.width / 2.0;
    const double middle_row = header.height / 2.0;
    if (const auto scale = items_of<double>(tiff, TIFFTAG_GEOPIXELSCALE, TIFF_DOUBLE); scale.size() >= 2) {
        PixelGrid grid{.size = {std::abs(scale[0]), std::abs(scale[1])}, .rows_run_north = scale[1] < 0};
        if (const auto tie = items_of<double>(tiff, TIFFTAG_GEOTIEPOINTS, TIFF_DOUBLE); tie.size() >= 6) {
            grid.centre_easting = tie[3] + (middle_column - tie[0]) * scale[0];
            grid.centre_northing = tie[4] - (middle_row - tie[1]) * scale[1];
        }
        return grid;
    }
    if (const auto m = items_of<double>(tiff, TIFFTAG_GEOTRANSMATRIX, TIFF_DOUBLE); m.size() >= 16) {
        return PixelGrid{{std::sqrt(m[0] * m[0] + m[4] * m[4]), std::sqrt(m[1] * m[1] + m[5] * m[5])},
                         m[3] + m[0] * middle_column + m[1] * middle_row,
                         m[7] + m[4] * header.width / 2.0 + m[5] * middle_row,
                         m[5] > 0};
    }
    return std::nullopt;
}

/// height = offset + scale * sample, in the unit of the heights.
struct HeightRule {
    double scale = 1;
    double offset = 0;
    bool operator==(const HeightRule&) const = default;
};

/// What the third axis of the pixel scale and the tie point says, or of the transformation.
HeightRule rule_of_model(TIFF* tiff) {
    if (const auto scale = items_of<double>(tiff, TIFFTAG_GEOPIXELSCALE, TIFF_DOUBLE); scale.size() >= 3) {
        const auto tie = items_of<double>(tiff, TIFFTAG_GEOTIEPOINTS, TIFF_DOUBLE);
        return scale[2] != 0 && tie.size() >= 6 ? HeightRule{scale[2], tie[5] - tie[2] * scale[2]} : HeightRule{};
    }
    const auto m = items_of<double>(tiff, TIFFTAG_GEOTRANSMATRIX, TIFF_DOUBLE);
    return m.size() >= 16 && m[10] != 0 ? HeightRule{m[10], m[11]} : HeightRule{};
}

class SurveyTags {
public:
    SurveyTags(TIFF* tiff, const ImageHeader& header)
        : keys_{items_of<std::uint16_t>(tiff, TIFFTAG_GEOKEYDIRECTORY, TIFF_SHORT),
                items_of<double>(tiff, TIFFTAG_GEODOUBLEPARAMS, TIFF_DOUBLE), string_of(tiff, TIFFTAG_GEOASCIIPARAMS)},
          grid_(pixel_grid(tiff, header)),
          model_(rule_of_model(tiff)),
          metadata_(string_of(tiff, TIFFTAG_GDAL_METADATA)) {}

    bool is_geotiff() const { return grid_ || !keys_.directory.empty(); }

    std::optional<Georeference> first_reading() const {
        if (!is_geotiff()) return std::nullopt;
        return georeference(crs_of_plain_keys(keys_), rule_of_band(std::nullopt).value_or(HeightRule{}));
    }

    std::optional<Georeference> read(int band, std::vector<std::string>& notes) const {
        const std::optional<Crs> found = crs_of_keys(keys_);
        if (!found) notes.emplace_back("its GeoTIFF keys are damaged, and only some were read");
        Crs crs = found.value_or(crs_of_plain_keys(keys_));
        if (const auto name = gdal_item(metadata_, "role", "unittype", band); name && !name->empty()) {
            const std::optional<double> unit = metres_per_unit(*name);
            if (unit) crs.height_unit = unit;
            if (!unit) notes.push_back(text("its unit, ", excerpt(*name), ", is not a known length, and is ignored"));
        } else if (crs.height_unit_is_doubtful) {
            notes.emplace_back(
                "its vertical CRS is not in metres, and its vertical unit is; assumed metres, unless height says "
                "otherwise");
        }
        note_unit_of_heights(crs, notes);
        note_plain_unit(band, crs, notes);

        std::optional<HeightRule> rule = rule_of_band(band);
        if (!rule && crs.has_vertical) rule = model_;
        if (!rule && model_ != HeightRule{}) {
            notes.push_back(text("its vertical scale of ", model_.scale, " and offset of ", model_.offset,
                                 " are ignored, since it names no vertical datum"));
        }
        if (!is_geotiff() && !crs.height_unit && rule.value_or(HeightRule{}) == HeightRule{}) return std::nullopt;
        return georeference(crs, rule.value_or(HeightRule{}));
    }

private:
    /// Files converted from netCDF and the like keep such an item. GDAL doesn't take it for the band's unit either.
    void note_plain_unit(int band, const Crs& crs, std::vector<std::string>& notes) const {
        for (const char* key : {"units", "UNITS", "Units"}) {
            const auto name = gdal_item(metadata_, "name", key, band);
            if (!name || name->empty()) continue;
            const std::optional<double> unit = metres_per_unit(*name);
            if (!unit || std::abs(*unit / crs.height_unit.value_or(1) - 1) > 1e-4) {
                notes.push_back(text("its metadata has ", key, " = ", excerpt(*name),
                                     ", which is not read: if that is the unit of its heights, set height"));
            }
            return;
        }
    }

    std::optional<HeightRule> rule_of_band(std::optional<int> band) const {
        const std::optional<double> scale = gdal_number(metadata_, "scale", band);
        const std::optional<double> offset = gdal_number(metadata_, "offset", band);
        return scale || offset ? std::optional(HeightRule{scale.value_or(1), offset.value_or(0)}) : std::nullopt;
    }

    Georeference georeference(const Crs& crs, const HeightRule& rule) const {
        Georeference made = grid_ ? georeference_of(*grid_, crs, "the GeoTIFF") : Georeference{};
        made.scale = rule.scale * crs.height_unit.value_or(1);
        made.offset = rule.offset * crs.height_unit.value_or(1);
        return made;
    }

    GeoKeys keys_;
    std::optional<PixelGrid> grid_;
    HeightRule model_;
    std::string_view metadata_;
};

}  // namespace

void read_geotiff_tags(TIFF* tiff, const ImageOptions& options, ImageHeader& header) {
    header.no_data = parse_number(string_of(tiff, TIFFTAG_GDAL_NODATA));
    const SurveyTags tags(tiff, header);
    if (tags.is_geotiff()) header.format = "GeoTIFF";
    if (options.reading == Reading::first) {
        header.georeference = tags.first_reading();
    } else {
        header.georeference =
            tags.read(channel_index(options.channel, header.channels).value_or(0), header.height_notes);
        header.first_reading = {tags.first_reading(), {}};
    }
}

}  // namespace sward::io
