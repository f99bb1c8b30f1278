// A tiled set, decoded as one image.
#include <algorithm>
#include <bit>
#include <cmath>
#include <set>
#include <utility>

#include "failure.hpp"
#include "image/plane.hpp"
#include "image/tile_names.hpp"
#include "sward/io/limits.hpp"

namespace sward::io {
namespace {

/// A tile's outermost pixels on one side and those next to them, each as one number made of all its channels.
struct Edge {
    std::vector<double> outer;
    std::vector<double> inner;

    void add(std::size_t depth, std::size_t along, double value) {
        if (depth < 2) (depth == 0 ? outer : inner)[along] += value;
    }
};

struct EdgeSink final : ImageSink {
    bool begin(const ImageHeader& header) override {
        type = header.type;
        top = bottom = {std::vector<double>(header.width), std::vector<double>(header.width)};
        left = right = {std::vector<double>(header.height), std::vector<double>(header.height)};
        return true;
    }

    void write(const Run& run) override {
        const std::size_t rows_below = left.outer.size() - 1 - run.y;
        const bool whole = run.y < 2 || rows_below < 2;
        for (std::size_t pixel = 0; pixel < run.count; ++pixel) {
            if (!whole && pixel == 2 && run.count > 4) pixel = run.count - 2;
            const double value = value_of(run, pixel);
            const std::size_t x = run.x + pixel * run.step;
            top.add(run.y, x, value);
            bottom.add(rows_below, x, value);
            left.add(x, run.y, value);
            right.add(top.outer.size() - 1 - x, run.y, value);
        }
    }

    double value_of(const Run& run, std::size_t pixel) const {
        return with_type(type, [&]<class T>(T) {
            double sum = 0;
            for (int c = 0; c < run.channels; ++c) {
                const auto sample = static_cast<double>(sample_of<T>(run, pixel, c));
                if (std::abs(sample) < 1e30) sum += sample / (1 + run.first_channel + c);
            }
            return sum;
        });
    }

    SampleType type{};
    Edge top, bottom, left, right;
};

/// How well the edges that would touch agree.
struct Seams {
    double difference = 0;
    bool varied = false;  ///< On flat ground, edges are equal whether or not they are shared.

    void add(const Edge& a, const Edge& b) {
        for (std::size_t i = 0; i < a.outer.size(); ++i) {
            difference += std::abs(a.outer[i] - b.outer[i]);
            varied |= a.outer[i] != a.outer[0] || a.outer[i] != a.inner[i] || b.outer[i] != b.inner[i];
        }
    }
};

/// Moves a tile's pixels to their place in the whole.
struct PlacedSink final : ImageSink {
    PlacedSink(ImageSink& to, const ImageHeader& inspected, std::uint32_t left, std::uint32_t top)
        : whole(to), expected(inspected), x(left), y(top) {}

    bool begin(const ImageHeader& header) override {
        if (header.width != expected.width || header.height != expected.height || header.type != expected.type ||
            header.channels != expected.channels || header.gaps != expected.gaps) {
            fail("the file changed while it was being read");
        }
        return true;
    }
    void write(const Run& run) override {
        Run moved = run;
        moved.x += x;
        moved.y += y;
        whole.write(moved);
    }
    void blank(const Gap& gap) override { whole.blank({gap.x + x, gap.y + y, gap.count}); }

    ImageSink& whole;
    const ImageHeader& expected;
    std::uint32_t x;
    std::uint32_t y;
};

/// The columns, or the rows, of a set.
class TileAxis {
public:
    void add(std::int32_t index, std::uint32_t pixels, const char* side) {
        const std::uint32_t others = pixels_.try_emplace(index, pixels).first->second;
        if (others != pixels) fail("it is ", pixels, " pixels ", side, ", and the tiles in line with it ", others);
    }

    std::int32_t first() const { return pixels_.begin()->first; }
    std::int32_t last() const { return pixels_.rbegin()->first; }
    /// A line with no tile at all is as large as the first.
    std::uint32_t pixels(std::int32_t index) const {
        return pixels_.contains(index) ? pixels_.at(index) : pixels_.begin()->second;
    }
    std::int64_t count() const { return std::int64_t{last()} - first() + 1; }

    std::int64_t start(std::int64_t index, int overlap) const {
        std::int64_t sum = 0;
        for (std::int64_t n = first(); n < index; ++n)
            sum += std::int64_t{pixels(static_cast<std::int32_t>(n))} - overlap;
        return sum;
    }
    std::int64_t length(int overlap) const { return start(last(), overlap) + pixels(last()); }

private:
    std::map<std::int32_t, std::uint32_t> pixels_;
};

bool same_samples(const ImageHeader& a, const ImageHeader& b) {
    const auto meaning = [](const ImageHeader& header) {
        const Georeference georeference = header.georeference.value_or(Georeference{});
        return std::tuple(header.type, header.channels, georeference.scale, georeference.offset,
                          header.no_data ? text(*header.no_data) : "");
    };
    return meaning(a) == meaning(b);
}

bool same_pixel_size(const ImageHeader& a, const ImageHeader& b) {
    const auto size = [](const ImageHeader& header) { return header.georeference.value_or(Georeference{}).pixel_size; };
    return std::ranges::equal(size(a), size(b),
                              [](double x, double y) { return !(std::abs(x - y) > 1e-3 * std::abs(x)); });
}

class TiledImage {
public:
    TiledImage(const std::filesystem::path& path, std::string_view extension, const ImageOptions& options)
        : paths_(find_tiles(path)), extension_(extension), options_(options), layout_(*options.tiles) {
        if (paths_.empty()) fail("tiles is for files named like NAME_x0_y0", extension);
        check_count(static_cast<double>(paths_.size()));
        options_.tiles.reset();
        inspect();
        // A flat RAW tile cannot tell its byte order, and its neighbours can.
        for (const auto& [place, header] : headers_) {
            if (!options_.byte_order) options_.byte_order = header.byte_order;
        }
        if (options_.byte_order != options.byte_order) inspect();
        check_count(static_cast<double>(columns_.count()) * static_cast<double>(rows_.count()));
        const int most_overlap = layout_.overlap.value_or(1);
        for (const auto& [place, header] : headers_) {
            if (most_overlap < 0 || std::cmp_greater_equal(most_overlap, std::min(header.width, header.height)))
                fail(paths_.at(place).filename(), " is too small for an overlap of ", most_overlap);
        }
        check_image_size(columns_.length(most_overlap), rows_.length(most_overlap));
        if (layout_.overlap && paths_.size() == 1)
            notes_.emplace_back("tile_overlap has no effect on a set of one tile");
        if (layout_.flipped && rows_.count() == 1) notes_.emplace_back("flip_tiles has no effect on one row of tiles");
        if (!layout_.overlap || (!layout_.flipped && rows_.count() > 1)) compare_edges();
    }

    void decode(ImageSink& sink) {
        const ImageHeader whole = joined_header();
        if (!sink.begin(whole)) return;
        if (missing() > 0) {
            for (std::uint32_t y = 0; y < whole.height; ++y) sink.blank({0, y, whole.width});
        }
        for (const auto& [place, header] : headers_) {
            const auto left = static_cast<std::uint32_t>(columns_.start(place.x, *layout_.overlap));
            const auto top = static_cast<std::uint32_t>(rows_.start(place.z, *layout_.overlap));
            PlacedSink placed(sink, header, left, layout_.flipped == true ? whole.height - top - header.height : top);
            decode_tile(place, placed);
        }
    }

private:
    static void check_count(double tiles) {
        if (tiles > limits::max_image_tiles)
            fail("the set spans ", tiles, " tiles, and the limit is ", limits::max_image_tiles);
    }

    std::int64_t missing() const { return columns_.count() * rows_.count() - std::ssize(paths_); }

    void decode_tile(TileKey place, ImageSink& sink) const {
        within(paths_.at(place).filename(), [&] {
            Input input(paths_.at(place));
            decode_image(input, extension_, options_, sink);
        });
    }

    void inspect() {
        for (const auto& tile : paths_) {
            within(tile.second.filename(), [&] {
                Input input(tile.second);
                const ImageHeader& header = headers_[tile.first] = inspect_image(input, extension_, options_);
                if (!same_samples(header, headers_.begin()->second))
                    fail("its samples, channels, scale or no-data value differ from ",
                         paths_.begin()->second.filename());
                if (!same_pixel_size(header, headers_.begin()->second))
                    fail("its spacing differs from that of ", paths_.begin()->second.filename(),
                         ": resample the tiles to one");
                columns_.add(tile.first.x, header.width, "wide");
                rows_.add(tile.first.z, header.height, "high");
            });
        }
    }

    void compare_edges() {
        std::map<TileKey, EdgeSink> edges;
        for (const auto& [place, header] : headers_) {
            edges[place].begin(header);
            PlacedSink checked(edges[place], header, 0, 0);
            decode_tile(place, checked);
        }
        Seams downward;
        Seams upward;
        Seams across;
        for (const auto& [place, tile] : edges) {
            if (place.x < columns_.last() && edges.contains({place.x + 1, place.z}))
                across.add(tile.right, edges.at({place.x + 1, place.z}).left);
            if (place.z == rows_.last() || !edges.contains({place.x, place.z + 1})) continue;
            downward.add(tile.bottom, edges.at({place.x, place.z + 1}).top);
            upward.add(tile.top, edges.at({place.x, place.z + 1}).bottom);
        }
        if (!layout_.flipped) layout_.flipped = upward.difference * 2 < downward.difference;
        const Seams& along = *layout_.flipped ? upward : downward;
        const bool equal = across.difference + along.difference == 0 && (across.varied || along.varied);
        // Tiles of 2^n + 1 pixels are made to share their edges, even if those were blended apart.
        const std::uint32_t width = headers_.begin()->second.width;
        if (!layout_.overlap) layout_.overlap = equal || std::has_single_bit(width - 1) ? 1 : 0;
    }

    /// Adds what only other tiles say, each under the name of the first that does.
    void add_notes_of_tiles(ImageHeader& whole, std::vector<std::string> ImageHeader::* list) const {
        std::vector<std::string>& notes = whole.*list;
        constexpr int most_shown = 8;
        std::set<std::string> seen(notes.begin(), notes.end());
        int count = 0;
        for (const auto& [place, header] : headers_) {
            for (const std::string& note : header.*list) {
                if (seen.insert(note).second && ++count <= most_shown)
                    notes.push_back(text(paths_.at(place).filename(), ": ", note));
            }
        }
        if (count > most_shown) notes.push_back(text("its tiles have ", count - most_shown, " more notes"));
    }

    /// A tile has the spacing of its own latitude, so the whole's lies between those of the rows around its centre.
    std::array<double, 2> spacing_at_centre() const {
        std::map<double, std::array<double, 2>> by_row;  // By the row of pixels at a tile's centre.
        for (const auto& [place, header] : headers_) {
            if (!header.georeference || !header.georeference->spacing) continue;
            by_row.emplace(static_cast<double>(rows_.start(place.z, *layout_.overlap)) + header.height / 2.0,
                           *header.georeference->spacing);
        }
        const double centre = static_cast<double>(rows_.length(*layout_.overlap)) / 2;
        const auto after = by_row.lower_bound(centre);
        if (after == by_row.begin()) return after->second;
        const auto before = std::prev(after);
        if (after == by_row.end()) return before->second;
        const double share = (centre - before->first) / (after->first - before->first);
        const auto between = [share](double a, double b) { return to_tenth_millimetre(a + (b - a) * share); };
        return {between(before->second[0], after->second[0]), between(before->second[1], after->second[1])};
    }

    ImageHeader joined_header() const {
        const std::int64_t width = columns_.length(*layout_.overlap);
        const std::int64_t height = rows_.length(*layout_.overlap);
        check_image_size(width, height);
        ImageHeader whole = std::next(headers_.begin(), std::ssize(headers_) / 2)->second;
        if (whole.georeference && whole.georeference->spacing) whole.georeference->spacing = spacing_at_centre();
        whole.width = static_cast<std::uint32_t>(width);
        whole.height = static_cast<std::uint32_t>(height);
        whole.format += text(" in ", paths_.size(), " tiles");
        whole.first_reading.reset();
        for (const auto list : {&ImageHeader::notes, &ImageHeader::height_notes}) add_notes_of_tiles(whole, list);
        whole.notes.insert(whole.notes.end(), notes_.begin(), notes_.end());
        whole.notes.push_back(text("joined ", columns_.count(), " x ", rows_.count(),
                                   " tiles, with tile_overlap = ", *layout_.overlap,
                                   rows_.count() == 1        ? ""
                                   : layout_.flipped == true ? " and flip_tiles = true"
                                                             : " and flip_tiles = false"));
        if (missing() > 0) whole.notes.push_back(text(missing(), " of its tiles are missing, and hold no data"));
        whole.gaps = missing() > 0 ? Gaps::unwritten : Gaps::none;
        for (const auto& [place, header] : headers_) {
            if (header.gaps != Gaps::none) whole.gaps = Gaps::unwritten;
            whole.files.push_back(paths_.at(place));
            whole.files.insert(whole.files.end(), header.files.begin(), header.files.end());
        }
        return whole;
    }

    std::map<TileKey, std::filesystem::path> paths_;
    std::string_view extension_;
    ImageOptions options_;  ///< For one tile.
    TileSet layout_;
    std::map<TileKey, ImageHeader> headers_;
    TileAxis columns_;
    TileAxis rows_;
    std::vector<std::string> notes_;  ///< On keys that do nothing.
};

}  // namespace

void decode_tiles(Input& input, std::string_view extension, const ImageOptions& options, ImageSink& sink) {
    TiledImage(input.path(), extension, options).decode(sink);
}

}  // namespace sward::io
