#include "world/edits_file.hpp"

#include <zlib.h>

#include <algorithm>
#include <cmath>

#include "bytes.hpp"
#include "failure.hpp"
#include "sward/geometry.hpp"
#include "sward/io/limits.hpp"

namespace sward::io {
namespace {

constexpr std::string_view magic = "SWRDEDIT";
constexpr std::uint32_t version = 1;
constexpr std::size_t tile_size = SparseGrid<float>::tile_size;
constexpr std::size_t mask_bytes = tile_size / 8;

const Bytef* data_of(std::string_view bytes) { return reinterpret_cast<const Bytef*>(bytes.data()); }
std::uint32_t checksum(std::string_view bytes) {
    return static_cast<std::uint32_t>(crc32_z(0, data_of(bytes), bytes.size()));
}

void check_sample(std::uint8_t) {}
void check_sample(float height) {
    if (!(std::abs(height) <= limits::max_height)) {
        fail("a sculpted height is ", height, " m, and the limit is ", limits::max_height, " m either way");
    }
}

void count_tiles(std::uint64_t& total, std::uint64_t more) {
    total += more;
    if (total > limits::max_edit_tiles)
        fail("the edits cover more than the limit of ", limits::max_edit_tiles, " tiles");
}

void put_block(std::string& out, std::string_view bytes) {
    put(out, static_cast<std::uint32_t>(bytes.size()));
    out += bytes;
}

template <class T>
void put_grid(std::string& out, const SparseGrid<T>& grid, std::uint64_t& tiles) {
    count_tiles(tiles, grid.tiles().size());
    put(out, static_cast<std::uint32_t>(grid.tiles().size()));
    for (const auto& [key, tile] : grid.tiles()) {
        std::string plain(mask_bytes, '\0');
        for (std::size_t i = 0; i < tile_size; ++i) {
            if (!tile->replaced[i]) continue;
            check_sample(tile->values[i]);
            plain[i / 8] = static_cast<char>(plain[i / 8] | 1 << i % 8);
            put(plain, tile->values[i]);
        }
        uLongf size = compressBound(plain.size());
        std::string packed(size, '\0');
        if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size, data_of(plain), plain.size(), Z_BEST_SPEED) !=
            Z_OK) {
            throw std::bad_alloc();
        }
        put(out, key.x);
        put(out, key.z);
        put_block(out, std::string_view(packed).substr(0, size));
    }
}

class Cursor {
public:
    explicit Cursor(std::string_view bytes) : bytes_(bytes) {}

    std::string_view take(std::size_t count) {
        if (count > bytes_.size()) fail("the file is truncated or corrupt: a part of it ends too soon");
        const std::string_view taken = bytes_.substr(0, count);
        bytes_.remove_prefix(count);
        return taken;
    }

    template <class T>
    T get() {
        const Bytef* bytes = data_of(take(sizeof(T)));
        if constexpr (sizeof(T) == 1) {
            return bytes[0];
        } else {
            return std::bit_cast<T>(bytes[0] | bytes[1] << 8 | bytes[2] << 16 | std::uint32_t{bytes[3]} << 24);
        }
    }

    std::string_view block() { return take(get<std::uint32_t>()); }

    void expect_end() const {
        if (!bytes_.empty()) fail("the file is corrupt: a part of it has ", bytes_.size(), " bytes too many");
    }

private:
    std::string_view bytes_;
};

template <class T>
SparseGrid<T> get_grid(Cursor& file, std::uint64_t& tiles) {
    SparseGrid<T> grid;
    const auto count = file.get<std::uint32_t>();
    count_tiles(tiles, count);
    std::string plain(mask_bytes + tile_size * sizeof(T), '\0');
    for (std::uint32_t n = 0; n < count; ++n) {
        const TileKey key{file.get<std::int32_t>(), file.get<std::int32_t>()};
        const std::string_view packed = file.block();
        uLongf size = plain.size();
        if (uncompress(reinterpret_cast<Bytef*>(plain.data()), &size, data_of(packed), packed.size()) != Z_OK) {
            fail("the file is corrupt: tile ", key.x, ", ", key.z, " cannot be unpacked");
        }
        Cursor samples(std::string_view(plain).substr(0, size));
        const Bytef* mask = data_of(samples.take(mask_bytes));
        typename SparseGrid<T>::Tile tile;
        for (std::size_t i = 0; i < tile_size; ++i) {
            if ((mask[i / 8] >> i % 8 & 1) == 0) continue;
            tile.replaced[i] = true;
            tile.values[i] = samples.get<T>();
            check_sample(tile.values[i]);
        }
        samples.expect_end();
        grid.set_tile(key, tile);
    }
    return grid;
}

std::uint32_t painted_layers(const TerrainEdits& edits) {
    const auto painted = [](const auto& layer) { return !layer.second.empty(); };
    return static_cast<std::uint32_t>(std::count_if(edits.paint.begin(), edits.paint.end(), painted));
}

}  // namespace

bool is_empty(const TerrainEdits& edits) {
    return edits.heights.empty() && edits.holes.empty() && painted_layers(edits) == 0;
}

std::string encode_edits(const TerrainEdits& edits) {
    std::string out(magic);
    put(out, version);
    std::uint64_t tiles = 0;
    put_grid(out, edits.heights, tiles);
    put_grid(out, edits.holes, tiles);
    put(out, painted_layers(edits));
    for (const auto& [name, grid] : edits.paint) {
        if (grid.empty()) continue;
        put_block(out, name);
        put_grid(out, grid, tiles);
    }
    put(out, checksum(out));
    if (out.size() > limits::max_edits_file_bytes)
        fail("the edits take more than ", limits::max_edits_file_bytes, " bytes");
    return out;
}

TerrainEdits decode_edits(std::string_view bytes) {
    if (!bytes.starts_with(magic)) fail("not a file of Sward's terrain edits");
    const std::string_view body = bytes.substr(0, bytes.size() - sizeof(std::uint32_t));
    Cursor file(body);
    file.take(magic.size());
    if (const auto found = file.get<std::uint32_t>(); found > version) {
        fail("format ", found, " is newer than this version of Sward, which reads format ", version);
    }
    if (Cursor(bytes.substr(body.size())).get<std::uint32_t>() != checksum(body)) {
        fail("the file is truncated or corrupt: bad checksum");
    }

    TerrainEdits edits;
    std::uint64_t tiles = 0;
    edits.heights = get_grid<float>(file, tiles);
    edits.holes = get_grid<std::uint8_t>(file, tiles);
    for (auto layers = file.get<std::uint32_t>(); layers > 0; --layers) {
        const std::string name(file.block());
        SparseGrid<std::uint8_t> grid = get_grid<std::uint8_t>(file, tiles);
        if (!grid.empty()) edits.paint[name] = std::move(grid);
    }
    file.expect_end();
    return edits;
}

}  // namespace sward::io
