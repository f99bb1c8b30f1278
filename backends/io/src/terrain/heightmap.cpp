#include "terrain/heightmap.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "failure.hpp"
#include "sward/detail/finite.hpp"

namespace sward::io {
namespace {

/// Floats and these integers sort alike, with NaN at the ends, and only the integers' loop vectorises. Its own inverse.
std::int32_t sortable(std::int32_t bits) { return bits ^ ((bits >> 31) & INT32_MAX); }

template <class T>
std::pair<float, float> extremes(std::span<const T> row) {
    using Key = std::conditional_t<std::is_same_v<T, float>, std::int32_t, T>;
    Key low = std::numeric_limits<Key>::max();
    Key high = std::numeric_limits<Key>::min();
    for (const T sample : row) {
        Key key = std::bit_cast<Key>(sample);
        if constexpr (std::is_same_v<T, float>) key = sortable(key);
        low = std::min(low, key);
        high = std::max(high, key);
    }
    if constexpr (std::is_same_v<T, float>) {
        return {std::bit_cast<float>(sortable(low)), std::bit_cast<float>(sortable(high))};
    } else {
        return {low, high};
    }
}

template <class T>
void scan_samples(Heightmap& map, const T* samples) {
    float least = std::numeric_limits<float>::infinity();
    float most = -least;
    const std::size_t width = map.plane.header.width;
    for (std::size_t start = 0; start < map.plane.size(); start += width) {
        const std::span<const T> row(samples + start, width);
        const auto [low, high] = extremes(row);
        if (low > -32767 && high < 1e30F && (map.voids.tagged < low || map.voids.tagged > high)) {
            least = std::min(least, low);
            most = std::max(most, high);
            continue;
        }
        for (const float sample : row) {
            if (map.voids.holds(sample)) {
                ++map.void_count;
            } else {
                least = std::min(least, sample);
                most = std::max(most, sample);
            }
        }
    }
    map.samples = {least, most};
}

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

/// GIS programs keep beside a file what its format has no room for, or what was changed without rewriting it.
void note_unread_sidecars(const std::filesystem::path& path, const TerrainDescription& terrain, ImageHeader& header) {
    if (path.empty()) return;
    const auto start_of = [](const std::filesystem::path& file) {
        std::error_code error;
        return std::filesystem::is_regular_file(file, error) && std::ifstream(file) ? Input(file).start(1 << 20) : "";
    };
    const std::filesystem::path auxiliary = from_utf8(text(path, ".aux.xml"));
    const std::string xml = start_of(auxiliary);
    const auto has = [&](const char* tag) { return xml.find(tag) != std::string::npos; };
    if (!terrain.height && (has("<Scale>") || has("<Offset>") || has("<UnitType>")))
        header.notes.push_back(text("the scale, offset or unit in ", auxiliary.filename(), " is not read: set height"));
    if (!terrain.no_data && !header.no_data && has("<NoDataValue"))
        header.notes.push_back(text("the no-data value in ", auxiliary.filename(), " is not read: set no_data"));

    if (terrain.spacing || (header.georeference && header.georeference->spacing)) return;
    for (const char* extension : {".tfw", ".pgw", ".jgw", ".wld"}) {
        const std::filesystem::path file = std::filesystem::path(path).replace_extension(extension);
        if (!start_of(file).empty())
            header.notes.push_back(text("the pixel size in ", file.filename(), " is not read: set spacing"));
    }
}

void note_idle_no_data(double no_data, ImageHeader& header) {
    with_type(header.type, [&]<class T>(T) {
        if constexpr (std::is_integral_v<T>) {
            const std::int64_t least = std::numeric_limits<T>::min() + 0;
            const std::int64_t most = std::numeric_limits<T>::max() + 0;
            // Samples are compared with it as floats.
            const auto value = static_cast<float>(std::clamp(no_data, -1e38, 1e38));
            if (value >= static_cast<float>(least) && value <= static_cast<float>(most) && value == std::floor(value))
                return;
            header.notes.push_back(
                text("no_data has no effect, since the samples are whole numbers from ", least, " to ", most));
        }
    });
}

}  // namespace

Range Heightmap::heights() const {
    const double a = offset + scale * samples.min;
    const double b = offset + scale * samples.max;
    return {std::min(a, b), std::max(a, b)};
}

Heightmap read_heightmap(Input& input, const TerrainDescription& terrain) {
    Heightmap map{.plane = read_height_plane(input, extension_of(terrain.heightmap), terrain.image)};
    ImageHeader& header = map.plane.header;
    if (header.width < 2 || header.height < 2) fail("a heightmap needs 2 x 2 pixels, and this is ", describe(header));
    note_unread_sidecars(input.path(), terrain, header);
    if (terrain.no_data) note_idle_no_data(*terrain.no_data, header);
    const std::optional<double> tagged = terrain.no_data ? terrain.no_data : header.no_data;
    if (tagged)
        map.voids.tagged = static_cast<float>(sward::detail::is_nan(*tagged) ? 1e38 : std::clamp(*tagged, -1e38, 1e38));

    std::visit([&](const auto& samples) { scan_samples(map, samples.get()); }, map.plane.samples);
    if (map.void_count == map.plane.size()) fail("every pixel is a no-data value");
    if (map.void_count > 0) header.notes.push_back(text(map.void_count, " no-data pixels became holes"));
    return map;
}

void assume_scale(Heightmap& map, TerrainDescription& terrain) {
    ImageHeader& header = map.plane.header;
    const bool normalised = looks_normalised(map);
    if (header.georeference && header.georeference->spacing) {
        map.spacing = {(*header.georeference->spacing)[0], (*header.georeference->spacing)[1]};
    } else {
        // Heights in metres with nothing to say how wide the map is: wide enough that they aren't all cliffs.
        const double step = terrain.image.encoding ? header.georeference->scale : 1;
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
