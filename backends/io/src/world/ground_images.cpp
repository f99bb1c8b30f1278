#include "world/ground_images.hpp"

#include <algorithm>
#include <cmath>

#include "image/plane.hpp"
#include "plant/textures.hpp"
#include "sward/io/limits.hpp"
#include "world/scenery_keys.hpp"

namespace sward::io {
namespace {

/// Unlike a plant's texture, it may be as large as any map, and floats are linear light.
class ColourSink final : public ImageSink {
public:
    explicit ColourSink(std::uint64_t most_bytes) : most_bytes_(most_bytes) {}

    bool begin(const ImageHeader& image) override {
        const std::uint64_t bytes = std::uint64_t{4} * image.width * image.height;
        if (bytes > most_bytes_)
            fail("it needs ", bytes, " bytes, and the limit on the ground's textures leaves ", most_bytes_);
        header = image;
        texture = {image.width, image.height, std::vector<std::uint8_t>(bytes, 255)};
        return true;
    }

    void write(const Run& run) override {
        std::uint8_t* const row = pixel(run.x, run.y);
        const bool grey = header.channels < 3;
        const std::size_t stride = std::size_t{4} * run.step;
        for (std::size_t i = 0; header.gaps == Gaps::unwritten && run.first_channel == 0 && i < run.count; ++i)
            row[i * stride + 3] = 255;
        with_type(header.type, [&]<class From>(From) {
            for (int c = 0; c < run.channels && run.first_channel + c < 4; ++c) {
                const int channel = grey && run.first_channel + c == 1 ? 3 : run.first_channel + c;
                const int copies = grey && channel == 0 ? 3 : 1;
                for (std::size_t i = 0; i < run.count; ++i)
                    std::fill_n(row + i * stride + channel, copies, encoded(sample_of<From>(run, i, c), channel == 3));
            }
        });
    }

    void blank(const Gap& gap) override { std::fill_n(pixel(gap.x, gap.y), std::size_t{4} * gap.count, 0); }

    ImageHeader header;
    MeshTexture texture;

private:
    std::uint8_t* pixel(std::uint32_t x, std::uint32_t y) {
        return &texture.pixels[4 * (std::size_t{y} * texture.width + x)];
    }

    template <class From>
    static std::uint8_t encoded(From value, bool is_alpha) {
        if constexpr (std::is_same_v<From, std::uint8_t>) return value;
        auto share = static_cast<double>(value);
        if constexpr (std::is_integral_v<From>) {
            share /= static_cast<double>(std::numeric_limits<From>::max());
        } else if (!is_alpha) {
            share = share <= 0.0031308 ? 12.92 * share : 1.055 * std::pow(share, 1 / 2.4) - 0.055;
        }
        return share > 0 ? static_cast<std::uint8_t>(std::lround(std::min(share, 1.0) * 255)) : std::uint8_t{0};
    }

    std::uint64_t most_bytes_;
};

void turn_upside_down(MeshTexture& texture) {
    const std::ptrdiff_t row = std::ptrdiff_t{4} * texture.width;
    for (auto top = texture.pixels.begin(), bottom = texture.pixels.end() - row; top < bottom;
         top += row, bottom -= row)
        std::swap_ranges(top, top + row, bottom);
}

void note_on_colour_map(World& world, const ColourMap& map, const std::optional<Rect>& terrain) {
    const auto note = [&](const auto&... parts) { world.notes.push_back(text(map.image.path, ": ", parts...)); };
    if (map.region && terrain && !terrain->overlaps(*map.region)) note("its region is off the terrain");
    if (const std::optional<Rect> rect = map.region ? map.region : terrain) {
        const double stretch = (rect->max.x - rect->min.x) * map.image.pixels->height /
                               ((rect->max.z - rect->min.z) * map.image.pixels->width);
        if (stretch > 1.1 || stretch < 1 / 1.1) note("it has another shape than the ground under it, and is stretched");
    }
    const auto blends = [](const Appearance& appearance) { return appearance.look.ground_blend > 0; };
    if (const auto& all = world.description.appearances; !all.empty() && std::ranges::none_of(all, blends))
        note("no look has a ground_blend, so the grass keeps its own colour and hides the map");
}

}  // namespace

void load_ground_images(World& world, const std::optional<Rect>& terrain,
                        const std::function<void(const std::filesystem::path&)>& depend_on) {
    GroundColours& colours = world.description.ground;
    const std::vector<GroundImage*> images = ground_images(colours);
    std::uint64_t bytes_left = limits::max_ground_texture_bytes;
    for (auto one = images.begin(); one != images.end(); ++one) {
        GroundImage& image = **one;
        const auto same = std::find_if(images.begin(), one, [&](const GroundImage* other) {
            return other->path == image.path && other->image == image.image;
        });
        if (same != one) {
            image.pixels = (*same)->pixels;
            continue;
        }
        // The limit on an image's sides bounds the map.
        const bool is_map = colours.map && &image == &colours.map->image;
        depend_on(image.path);
        within(image.path, [&] {
            Input input(image.path);
            ColourSink sink(is_map ? UINT64_MAX : bytes_left);
            if (extension_of(image.path) == ".webp" && !image.image.tiles) {
                sink.texture = read_plant_texture(input, bytes_left);
                sink.header = {.format = "WebP", .width = sink.texture.width, .height = sink.texture.height};
            } else {
                decode_image(input, extension_of(image.path), image.image, sink);
            }
            if (image.image.flip_rows) turn_upside_down(sink.texture);
            if (!is_map) bytes_left -= sink.texture.pixels.size();
            for (const std::filesystem::path& file : sink.header.files) depend_on(file);
            world.findings.push_back(text(image.path, ": ", describe(sink.header),
                                          is_map ? ", the ground's colour map" : ", a texture of the ground"));
            image.pixels = std::make_shared<const MeshTexture>(std::move(sink.texture));
        });
    }
    if (colours.map) note_on_colour_map(world, *colours.map, terrain);
}

}  // namespace sward::io
