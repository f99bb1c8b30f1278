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
    if (terrain.image.encoding && (terrain.image.channel || terrain.height || terrain.no_data))
        fail("encoding says what the colours mean, so leave out channel, height and no_data");
    Heightmap map{.plane = read_height_plane(input, extension_of(terrain.heightmap), terrain.image)};
    ImageHeader& header = map.plane.header;
    if (header.width < 2 || header.height < 2) fail("a heightmap needs 2 x 2 pixels, and this is ", describe(header));
    header.notes.insert(header.notes.end(), header.height_notes.begin(), header.height_notes.end());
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

}  // namespace sward::io
