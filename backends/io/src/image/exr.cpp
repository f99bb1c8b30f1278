#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfTileDescription.h>
#include <ImfVersion.h>

#include <algorithm>
#include <cmath>

#include "failure.hpp"
#include "image/decoder.hpp"

namespace sward::io {
namespace {

class ExrStream : public Imf::IStream {
public:
    explicit ExrStream(Input& input) : Imf::IStream("EXR"), input_(input) {}

    bool read(char* out, int count) override {
        const auto wanted = static_cast<std::size_t>(count);
        if (count < 0 || input_.read_some(out, wanted) != wanted) throw Iex::InputExc("The file is truncated.");
        return input_.position() < input_.size();
    }
    std::uint64_t tellg() override { return input_.position(); }
    void seekg(std::uint64_t position) override { input_.seek(position); }
    std::uint64_t bytes() const { return input_.size(); }

private:
    Input& input_;
};

void check_size(const Imath::Box2i& window) {
    check_image_size(std::int64_t{window.max.x} - window.min.x + 1, std::int64_t{window.max.y} - window.min.y + 1);
}

/// OpenEXR unpacks a whole row of tiles, or up to 256 scan lines, in every channel at once. A small image may have a
/// tile of a usual size. Past that the file must be long enough to hold them at zlib's tightest, and a tile may only be
/// its image rounded up.
void check_blocks(const Imf::Header& header, std::uint64_t file_bytes) {
    const Imath::V2i image = header.dataWindow().size() + Imath::V2i(1, 1);
    double width = image.x;
    double rows = std::min(image.y, 256);
    if (header.hasTileDescription()) {
        width = std::max<double>(width, header.tileDescription().xSize);
        rows = header.tileDescription().ySize;
    }
    int channels = 0;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) ++channels;
    constexpr double usual_side = 4096;
    const double samples = width * rows * channels;
    if (samples <= 4 * usual_side * usual_side) return;
    const bool fits_image = width <= std::max(2.0 * image.x, usual_side) && rows <= std::max(2.0 * image.y, usual_side);
    const bool fits_file = samples <= 2048 * static_cast<double>(file_bytes);
    if (fits_image && fits_file) return;
    fail("the EXR's blocks of ", std::llround(width), " x ", std::llround(rows), " pixels in ", channels,
         " channels are far larger than ", fits_file ? "its image" : "the file");
}

/// Opening a file sizes buffers by its header, so that is checked on its own first.
void check_header(ExrStream& stream) {
    unsigned char start[8];
    stream.read(reinterpret_cast<char*>(start), sizeof start);
    int version = start[4] | start[5] << 8;
    Imf::Header header;
    header.readFrom(stream, version);
    check_size(header.dataWindow());
    check_blocks(header, stream.bytes());
    stream.seekg(0);
}

std::string listed(const std::vector<std::string>& names) {
    std::string all;
    for (const std::string& name : names) all += text(all.empty() ? "" : ", ", name);
    return all;
}

/// The file's channels in the order of ImageHeader::channels.
std::vector<std::string> pick_channels(const std::vector<std::string>& names, const ImageOptions& options) {
    const auto has = [&](const std::string& name) { return std::ranges::find(names, name) != names.end(); };
    if (!options.channel_name.empty()) {
        if (!has(options.channel_name))
            fail("the EXR has no channel ", excerpt(options.channel_name), ", only: ", listed(names));
        return {options.channel_name};
    }
    if (names.size() == 1) return names;

    std::vector<std::string> picked;
    if (has("R")) picked = {"R", "G", "B"};  // OpenEXR reads a missing channel as zeros.
    if (picked.empty() && has("Y")) picked = {"Y"};
    if (!picked.empty()) {
        if (has("A")) picked.emplace_back("A");
        return picked;
    }
    // A world file takes "red", "G" and the like for colours, though here they are only names.
    constexpr std::array<std::string_view, 4> colours{"red", "green", "blue", "alpha"};
    const std::string_view word = options.channel ? colours.at(static_cast<std::size_t>(*options.channel)) : "";
    for (const std::string& name : names) {
        if (word.empty() || (lower_case(name) != word && lower_case(name) != word.substr(0, 1))) continue;
        if (options.channel != Channel::a) return {name};
        return {name == names[0] ? names[1] : names[0], name};
    }
    fail("say which of its channels to use with channel = \"NAME\"; it has: ", listed(names));
}

/// The image is the display window. The file stores the data window, which may be cropped from it or reach beyond.
Imath::Box2i frame_of(const Imf::Header& file, const ImageOptions& options, ImageHeader& header) {
    const Imath::Box2i& data = file.dataWindow();
    const Imath::Box2i& frame = options.reading == Reading::first ? data : file.displayWindow();
    check_size(frame);
    header.width = static_cast<std::uint32_t>(frame.max.x - frame.min.x + 1);
    header.height = static_cast<std::uint32_t>(frame.max.y - frame.min.y + 1);
    if (frame == data) return frame;
    if (!frame.intersects(data))
        fail("none of the EXR's pixels is inside its display window; reading = 1 ignores that window");
    const std::string stored = text(data.size().x + 1, " x ", data.size().y + 1, " stored pixels");
    header.first_reading = {{}, text("its ", stored, " were taken for the whole image")};
    if (!data.intersects(frame.min) || !data.intersects(frame.max)) {
        header.gaps = Gaps::unwritten;
        header.notes.push_back(text("its ", stored, " fill only a part of its display window; the rest has no data"));
    }
    return frame;
}

void decode(ExrStream& stream, const ImageOptions& options, ImageSink& sink) {
    check_header(stream);
    Imf::InputFile file(stream, 0);
    if (!file.isComplete()) fail("the file is truncated: some of its rows are missing");
    std::vector<std::string> others;
    const Imf::ChannelList& list = file.header().channels();
    for (auto channel = list.begin(); channel != list.end(); ++channel) others.emplace_back(channel.name());
    const std::vector<std::string> names = pick_channels(others, options);
    for (const std::string& name : names) std::erase(others, name);

    ImageHeader header{.format = "EXR", .channels = static_cast<int>(names.size()), .type = SampleType::f32};
    if (!others.empty() && !options.channel && options.channel_name.empty())
        header.notes.push_back(text("it also has channels that channel = \"NAME\" would use: ", listed(others)));
    if (Imf::isMultiPart(file.version())) header.notes.emplace_back("only the first of its parts is read");
    const Imath::Box2i window = file.header().dataWindow();
    const Imath::Box2i frame = frame_of(file.header(), options, header);

    constexpr int band_rows = 64;
    const int stored_width = window.size().x + 1;
    const std::size_t row_length = stored_width * names.size();
    std::vector<float> band(row_length * band_rows);
    const auto read_band = [&](int first, int rows) {
        const Imath::V2i corner(window.min.x, first);
        Imf::FrameBuffer buffer;
        for (std::size_t c = 0; c < names.size(); ++c) {
            buffer.insert(names[c], Imf::Slice::Make(Imf::FLOAT, band.data() + c, corner, stored_width, rows,
                                                     names.size() * sizeof(float), row_length * sizeof(float)));
        }
        file.setFrameBuffer(buffer);
        file.readPixels(first, first + rows - 1);
    };

    // One of these is last in the file, so truncation is found before the long work.
    read_band(window.max.y, 1);
    read_band(window.min.y, 1);
    if (!sink.begin(header)) return;
    for (std::uint32_t y = 0; header.gaps != Gaps::none && y < header.height; ++y) sink.blank({0, y, header.width});
    const int left = std::max(window.min.x, frame.min.x);
    const int right = std::min(window.max.x, frame.max.x);
    const int bottom = std::min(window.max.y, frame.max.y);
    for (int first = std::max(window.min.y, frame.min.y); first <= bottom; first += band_rows) {
        const int rows = std::min(band_rows, bottom - first + 1);
        read_band(first, rows);
        for (int row = 0; row < rows; ++row) {
            sink.write({.samples = band.data() + row * row_length + (left - window.min.x) * names.size(),
                        .x = static_cast<std::uint32_t>(left - frame.min.x),
                        .y = static_cast<std::uint32_t>(first + row - frame.min.y),
                        .count = static_cast<std::uint32_t>(right - left + 1),
                        .channels = header.channels});
        }
    }
}

}  // namespace

void decode_exr(Input& input, const ImageOptions& options, ImageSink& sink) {
    ExrStream stream(input);
    try {
        decode(stream, options, sink);
    } catch (const Iex::BaseExc& error) {
        fail("the EXR is corrupt: ", error.what());
    }
}

}  // namespace sward::io
