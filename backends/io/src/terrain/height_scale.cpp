// How far apart a heightmap's posts are, and how high its samples, in metres.
#include <algorithm>
#include <limits>

#include "failure.hpp"
#include "sward/detail/finite.hpp"
#include "terrain/heightmap.hpp"

namespace sward::io {
namespace {

bool holds_metres(const ImageHeader& header) {
    return header.georeference || (header.type != SampleType::u8 && header.type != SampleType::u16);
}

bool looks_normalised(const Heightmap& map) {
    const bool is_float = full_scale(map.plane.header.type) == 1;
    return is_float && !map.plane.header.georeference && map.samples.min >= -1.1 && map.samples.max <= 1.1 &&
           map.samples.min < map.samples.max;
}

/// An eighth of the longer side makes hills that grass can stand on.
Range likely_height(const ImageHeader& header, Vec2d spacing) {
    const double side = std::max((header.width - 1) * spacing.x, (header.height - 1) * spacing.z);
    return {0, std::clamp(std::round(side / 8), 1.0, 4000.0)};
}

/// Puts `factor` quads along each side of every quad, on the bilinear surface.
void subdivide(Heightmap& map, std::uint32_t factor) {
    ImageHeader& header = map.plane.header;
    const std::size_t old_width = header.width;
    const std::size_t width = (old_width - 1) * factor + 1;
    const std::size_t height = (std::size_t{header.height} - 1) * factor + 1;
    check_image_size(static_cast<std::int64_t>(width), static_cast<std::int64_t>(height));
    const auto at = [&](std::size_t x, std::size_t z) {
        const float sample =
            std::visit([&](const auto& old) -> float { return old[z * old_width + x]; }, map.plane.samples);
        return map.voids.holds(sample) ? std::numeric_limits<double>::quiet_NaN() : sample;
    };
    const auto between = [factor](std::size_t position, const auto& value) {
        const double t = static_cast<double>(position % factor) / factor;
        return t == 0 ? value(position / factor)
                      : value(position / factor) * (1 - t) + value(position / factor + 1) * t;
    };
    auto fine = std::make_unique<float[]>(width * height);
    for (std::size_t z = 0; z < height; ++z) {
        for (std::size_t x = 0; x < width; ++x) {
            const auto along = [&](std::size_t row) { return between(x, [&](std::size_t i) { return at(i, row); }); };
            fine[z * width + x] = static_cast<float>(between(z, along));
        }
    }
    map.plane.samples = std::move(fine);
    map.voids = {std::numeric_limits<float>::infinity()};
    header.width = static_cast<std::uint32_t>(width);
    header.height = static_cast<std::uint32_t>(height);
    map.spacing = {map.spacing.x / factor, map.spacing.z / factor};
}

void use_georeferenced_spacing(Heightmap& map, const Georeference& georeference) {
    auto& notes = map.plane.header.notes;
    map.spacing = {(*georeference.spacing)[0], (*georeference.spacing)[1]};
    const std::string said = text("spacing = [", map.spacing.x, ", ", map.spacing.z, "] m");
    const auto usable = [](double metres) { return metres >= limits::spacing.min && metres <= limits::max_coordinate; };
    if (!usable(map.spacing.x) || !usable(map.spacing.z)) fail("it gives ", said, ": set spacing yourself");
    notes.push_back(text("took ", said, " from ", georeference.spacing_source));
    if (!georeference.spacing_advice.empty()) notes.push_back(georeference.spacing_advice);

    const double factor = std::ceil(std::max(map.spacing.x, map.spacing.z) / limits::spacing.max);
    if (factor > 1) {
        within("subdivided to bring its posts within 1000 m",
               [&] { subdivide(map, static_cast<std::uint32_t>(factor)); });
        notes.push_back(text("posts may be at most ", limits::spacing.max, " m apart, so each quad was divided into ",
                             factor, " x ", factor));
    }
}

void choose_heights(Heightmap& map, const TerrainDescription& terrain) {
    ImageHeader& header = map.plane.header;
    const double largest = full_scale(header.type);
    std::optional<Range> height = terrain.height;
    if (!height && !holds_metres(header)) {
        height = likely_height(header, map.spacing);
        header.notes.push_back(text("assumed height = [0, ", height->max, "] m for 0 to ", largest));
    } else if (!height && looks_normalised(map)) {
        header.notes.emplace_back("it is read as metres, but runs only to about 1: you may want height = [low, high]");
    } else if (height && largest == 1 && map.samples.max > 2 && height->max - height->min > 1) {
        header.notes.push_back(text("height says what 0 and 1.0 mean, but the file runs to ",
                                    static_cast<float>(map.samples.max), ": leave height out if it holds metres"));
    }
    if (height) {
        map.scale = (height->max - height->min) / largest;
        map.offset = height->min;
    } else if (header.georeference) {
        map.scale = header.georeference->scale;
        map.offset = header.georeference->offset;
    }
}

}  // namespace

void assume_scale(Heightmap& map, TerrainDescription& terrain) {
    ImageHeader& header = map.plane.header;
    const bool normalised = looks_normalised(map);
    if (header.georeference && header.georeference->spacing) {
        map.spacing = {(*header.georeference->spacing)[0], (*header.georeference->spacing)[1]};
    } else {
        // Heights in metres with nothing to say how wide the map is: wide enough that they aren't all cliffs.
        const double step = header.georeference ? std::abs(header.georeference->scale) : 1;
        const double relief = holds_metres(header) ? step * (map.samples.max - map.samples.min) : 0;
        const double spacing = std::clamp(std::ceil(4 * relief / std::max(header.width, header.height)), 1.0, 100.0);
        terrain.spacing = map.spacing = {spacing, spacing};
        header.notes.push_back(text("assumed spacing = ", spacing, " m between posts"));
    }
    if (normalised || !holds_metres(header)) {
        terrain.height = likely_height(header, map.spacing);
        header.notes.push_back(text("assumed height = [0, ", terrain.height->max, "] m for 0 to ",
                                    full_scale(header.type),
                                    normalised ? ", since a file that runs only to about 1 is not in metres" : ""));
    } else if (!header.georeference || (header.georeference->scale == 1 && header.georeference->offset == 0)) {
        header.notes.emplace_back("assumed that its values are metres");
    }
    terrain.origin = {-std::floor(map.extent().x / 2), -std::floor(map.extent().z / 2)};
}

void apply_scale(Heightmap& map, const TerrainDescription& terrain) {
    const std::optional<Georeference> georeference = map.plane.header.georeference;
    if (!terrain.spacing && georeference && georeference->spacing) {
        use_georeferenced_spacing(map, *georeference);
    } else {
        map.spacing = terrain.spacing.value_or(Vec2d{1, 1});
        for (const double metres : {map.spacing.x, map.spacing.z}) {
            if (metres >= limits::spacing.min && metres <= limits::spacing.max) continue;
            fail("spacing must be from ", limits::spacing.min, " to ", limits::spacing.max, ", not ", metres);
        }
    }
    if (georeference && georeference->rows_run_north && !terrain.image.flip_rows) {
        map.plane.header.notes.emplace_back(
            "its rows run from south to north, so it is mirrored without flip_rows = true");
    }
    choose_heights(map, terrain);

    const Range heights = map.heights();
    if (!(heights.min >= -limits::max_height && heights.max <= limits::max_height) ||
        !sward::detail::is_finite(map.scale)) {
        fail("its heights run from ", heights.min, " to ", heights.max, " m, and the limit is ", limits::max_height,
             " m either way: check height, no_data and byte_order");
    }
    const Vec2d near = terrain.origin.value_or(Vec2d{});
    const Vec2d far{near.x + map.extent().x, near.z + map.extent().z};
    for (const double coordinate : {near.x, near.z, far.x, far.z}) {
        if (std::abs(coordinate) <= limits::max_coordinate) continue;
        fail("the terrain reaches ", coordinate, " m from the origin, and the limit is ", limits::max_coordinate,
             ": check spacing and origin");
    }
}

}  // namespace sward::io
