// SRTM's .hgt: one degree square of big-endian 16-bit metres, from north to south. Only its name says where it is.
#include <cmath>

#include "failure.hpp"
#include "image/decoder.hpp"

namespace sward::io {
namespace {

/// Of the south-west corner, from a name with N52E004 in it.
std::optional<int> latitude_in(const std::string& name) {
    std::string shape = name;
    for (char& letter : shape) {
        if (letter >= '0' && letter <= '9') letter = '0';
        if (letter == 's') letter = 'n';
        if (letter == 'w') letter = 'e';
    }
    const std::size_t at = std::min(shape.find("n00e000"), shape.find("n00_e000"));
    if (at == std::string::npos) return std::nullopt;
    const int degrees = ((name[at + 1] - '0') * 10 + name[at + 2] - '0') * (name[at] == 's' ? -1 : 1);
    return degrees >= -90 && degrees < 90 ? std::optional(degrees) : std::nullopt;
}

}  // namespace

void decode_srtm(Input& input, const ImageOptions&, ImageSink& sink) {
    // Beyond 50 degrees, some tiles have every other column.
    const bool narrow = input.size() == std::uint64_t{2} * 1801 * 3601;
    const std::int64_t rows = narrow ? 3601 : std::llround(std::sqrt(static_cast<double>(input.size()) / 2));
    const std::int64_t columns = narrow ? 1801 : rows;
    if (rows < 2 || static_cast<std::uint64_t>(2 * columns * rows) != input.size()) {
        fail("an SRTM tile has 2884802 bytes (1201 x 1201) or 25934402 (3601 x 3601), and this file has ", input.size(),
             ": it may be truncated");
    }
    check_image_size(columns, rows);

    ImageHeader header{.format = "SRTM tile",
                       .width = static_cast<std::uint32_t>(columns),
                       .height = static_cast<std::uint32_t>(rows),
                       .type = SampleType::i16,
                       .no_data = -32768};
    const std::optional<int> south = latitude_in(lower_case(to_utf8(input.path().filename())));
    const PixelGrid grid{.size = {1.0 / (header.width - 1), 1.0 / (header.height - 1)},
                         .centre_northing = south ? *south + 0.5 : 0};
    header.georeference = georeference_of(grid, {.geographic = Ellipsoid{}}, south ? "its name" : "its size");
    if (!south) {
        header.georeference->spacing_advice =
            "its name does not say where it is, as N52E004.hgt does, so it was taken to be on the equator";
    }
    if (!sink.begin(header)) return;

    std::vector<std::uint8_t> bytes(std::size_t{2} * header.width);
    std::vector<std::int16_t> row(header.width);
    for (std::uint32_t y = 0; y < header.height; ++y) {
        input.read(bytes.data(), bytes.size());
        for (std::size_t x = 0; x < row.size(); ++x)
            row[x] = static_cast<std::int16_t>(bytes[2 * x] << 8 | bytes[2 * x + 1]);
        sink.write({.samples = row.data(), .y = y, .count = header.width});
    }
}

}  // namespace sward::io
