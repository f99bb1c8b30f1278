// Times opening a large heightmap against its format's own library decoding it into one array, and times refusals.
// Each run is a process of its own, which gives its processor time and its peak memory.
//
// Usage: open_benchmark [POSTS_A_SIDE [PART_OF_A_FILE_NAME]]
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <png.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <tiffio.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>

#include "io/fixtures/files.hpp"
#include "io/fixtures/images.hpp"
#include "sward/io/world.hpp"

namespace sward::test {
namespace {
namespace fs = std::filesystem;

struct Cost {
    double seconds = 0;
    double mebibytes = 0;
};

Cost cost_of(const std::function<bool()>& work, int runs = 5) {
    std::vector<Cost> costs;
    for (int run = 0; run < runs; ++run) {
        const pid_t child = fork();
        if (child == 0) _exit(work() ? 0 : 1);
        int status = 1;
        rusage usage{};
        wait4(child, &status, 0, &usage);
        if (status != 0) throw std::runtime_error("a run did not end as it should");
        const auto seconds = [](timeval time) {
            return static_cast<double>(time.tv_sec * 1'000'000 + time.tv_usec) / 1e6;
        };
        costs.push_back(
            {seconds(usage.ru_utime) + seconds(usage.ru_stime), static_cast<double>(usage.ru_maxrss) / 1024});
    }
    std::sort(costs.begin(), costs.end(), [](const Cost& a, const Cost& b) { return a.seconds < b.seconds; });
    return costs[costs.size() / 2];
}

bool decode_png(const fs::path& path, char* out) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, std::fopen(path.c_str(), "rb"));
    png_read_info(png, info);
    png_set_swap(png);
    for (std::size_t y = 0; y < png_get_image_height(png, info); ++y) {
        png_read_row(png, reinterpret_cast<png_bytep>(out) + y * png_get_rowbytes(png, info), nullptr);
    }
    return true;
}

bool decode_tiff(const fs::path& path, char* out) {
    TIFF* tiff = TIFFOpen(path.c_str(), "rm");
    const bool tiled = TIFFIsTiled(tiff) != 0;
    for (std::uint32_t n = 0; n < (tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff)); ++n) {
        const tmsize_t count = tiled ? TIFFReadEncodedTile(tiff, n, out, -1) : TIFFReadEncodedStrip(tiff, n, out, -1);
        if (count < 0) return false;
        out += count;
    }
    return true;
}

bool decode_exr(const fs::path& path, char* out) {
    Imf::InputFile file(path.c_str(), 0);
    Imf::FrameBuffer buffer;
    buffer.insert("Y", Imf::Slice::Make(Imf::FLOAT, out, file.header().dataWindow()));
    file.setFrameBuffer(buffer);
    file.readPixels(0, file.header().dataWindow().max.y);
    return true;
}

bool decode_raw(const fs::path& path, char* out) {
    return !std::ifstream(path, std::ios::binary).read(out, static_cast<std::streamsize>(fs::file_size(path))).fail();
}

struct Format {
    std::string name;
    std::size_t sample_bytes;
    std::function<std::string(const Pixels&)> encode;
    bool (*decode)(const fs::path&, char*);
};

std::vector<Format> formats(std::uint32_t side) {
    using enum TiffPacking;
    const auto tiff = [](const TiffStyle& style) {
        return [=](const Pixels& pixels) { return tiff_of(pixels, style); };
    };
    return {{"16-bit.png", 2, [](const Pixels& pixels) { return png_of(pixels); }, decode_png},
            {"16-bit.r16", 2, [](const Pixels& pixels) { return raw_of(pixels); }, decode_raw},
            {"big-endian.r16", 2, [](const Pixels& pixels) { return raw_of(pixels, Number::u16, true); }, decode_raw},
            {"float.r32", 4, [](const Pixels& pixels) { return raw_of(pixels, Number::f32); }, decode_raw},
            {"16-bit.tif", 2, tiff({}), decode_tiff},
            {"one-strip.tif", 2, tiff({.packing = lzw, .strip_rows = side}), decode_tiff},
            {"float-tiles.tif", 4, tiff({.number = Number::f32, .packing = deflate_with_predictor, .tile = 256}),
             decode_tiff},
            {"float.exr", 4, [](const Pixels& pixels) { return exr_of(pixels); }, decode_exr}};
}

/// Hills with some roughness, so that they pack no better than a real terrain.
Pixels rough_hills(std::uint32_t side) {
    std::vector<double> wave(side);
    for (std::uint32_t n = 0; n < side; ++n) wave[n] = std::sin(n / 300.0) + 0.2 * std::sin(n / 37.0);
    return {side, side, 1, [wave](std::uint32_t x, std::uint32_t y, int) {
                const std::uint32_t noise = (x * 7919 + y * y * 31 + x * y) * 2654435761U;
                return 15000 + 9000 * wave[x] * wave[y] + (noise >> 16) / 8192.0;
            }};
}

void measure(const Format& format, std::uint32_t side) {
    const Folder folder;
    const fs::path path = folder.path() / format.name;
    cost_of([&] { return !folder.write(format.name, format.encode(rough_hills(side))).empty(); }, 1);

    const std::size_t bytes = format.sample_bytes * side * side;
    const Cost idle = cost_of([] { return true; });
    // Tiles reach past the image's edge, so the array has room to spare.
    const Cost decoding =
        cost_of([&] { return format.decode(path, std::make_unique_for_overwrite<char[]>(2 * bytes).get()); });
    const Cost opening = cost_of([&] { return static_cast<bool>(io::open_world(path)); });

    // Damage just before the end is the last that a decoder meets. In a file that isn't packed, nothing can notice it.
    const std::uintmax_t size = fs::file_size(path);
    std::fstream(path, std::ios::in | std::ios::out | std::ios::binary)
            .seekp(static_cast<std::streamoff>(size - size / 100))
        << std::string(4096, '\xFF');
    const Cost damaged = cost_of([&] { return !io::open_world(path) || size >= bytes; });
    fs::resize_file(path, size - size / 100);
    const Cost truncated = cost_of([&] { return !io::open_world(path); });

    std::printf("%-16s %8.3f %8.3f %8.2f %8.2f %8.3f %9.3f\n", format.name.c_str(), decoding.seconds, opening.seconds,
                opening.seconds / decoding.seconds,
                (opening.mebibytes - idle.mebibytes) * (1 << 20) / static_cast<double>(bytes), damaged.seconds,
                truncated.seconds);
}

}  // namespace
}  // namespace sward::test

int main(int count, char** arguments) {
    const auto side = static_cast<std::uint32_t>(count > 1 ? std::stoul(arguments[1]) : 8193);
    std::printf("%-16s %8s %8s %8s %8s %8s %9s\n", "file", "decode s", "open s", "time x", "memory x", "damaged",
                "truncated");
    for (const auto& format : sward::test::formats(side)) {
        if (count <= 2 || format.name.find(arguments[2]) != std::string::npos) sward::test::measure(format, side);
    }
}
