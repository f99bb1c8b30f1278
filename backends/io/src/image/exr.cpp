#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>

#include <algorithm>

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

private:
    Input& input_;
};

/// Opening a file sizes tables by its data window, so the window is checked on its own first.
void check_window(ExrStream& stream) {
    unsigned char start[8];
    stream.read(reinterpret_cast<char*>(start), sizeof start);
    int version = start[4] | start[5] << 8;
    Imf::Header header;
    header.readFrom(stream, version);
    const Imath::Box2i& window = header.dataWindow();
    check_image_size(std::int64_t{window.max.x} - window.min.x + 1, std::int64_t{window.max.y} - window.min.y + 1);
    stream.seekg(0);
}

/// The file's channels in the order of ImageHeader::channels.
std::vector<std::string> pick_channels(const Imf::ChannelList& list) {
    std::vector<std::string> names;
    for (auto channel = list.begin(); channel != list.end(); ++channel) names.emplace_back(channel.name());
    if (names.size() == 1) return names;

    const auto has = [&](const char* name) { return list.findChannel(name) != nullptr; };
    std::vector<std::string> picked;
    if (has("R")) picked = {"R", "G", "B"};  // OpenEXR reads a missing channel as zeros.
    if (picked.empty() && has("Y")) picked = {"Y"};
    if (picked.empty()) {
        std::string all;
        for (const std::string& name : names) all += text(all.empty() ? "" : ", ", name);
        fail("the EXR needs a single channel, or one named Y or R, and has: ", all);
    }
    if (has("A")) picked.emplace_back("A");
    return picked;
}

void decode(ExrStream& stream, ImageSink& sink) {
    check_window(stream);
    Imf::InputFile file(stream, 0);
    if (!file.isComplete()) fail("the file is truncated: some of its rows are missing");
    const Imath::Box2i window = file.header().dataWindow();
    const std::vector<std::string> names = pick_channels(file.header().channels());

    ImageHeader header;
    header.format = "EXR";
    header.width = static_cast<std::uint32_t>(window.max.x - window.min.x + 1);
    header.height = static_cast<std::uint32_t>(window.max.y - window.min.y + 1);
    header.channels = static_cast<int>(names.size());
    header.type = SampleType::f32;

    constexpr std::uint32_t band_rows = 64;
    const std::size_t row_length = header.width * names.size();
    std::vector<float> band(row_length * band_rows);
    const auto read_band = [&](std::uint32_t first, std::uint32_t rows) {
        const Imath::V2i corner(window.min.x, window.min.y + static_cast<int>(first));
        Imf::FrameBuffer buffer;
        for (std::size_t c = 0; c < names.size(); ++c) {
            buffer.insert(names[c], Imf::Slice::Make(Imf::FLOAT, band.data() + c, corner, header.width, rows,
                                                     names.size() * sizeof(float), row_length * sizeof(float)));
        }
        file.setFrameBuffer(buffer);
        file.readPixels(corner.y, corner.y + static_cast<int>(rows) - 1);
    };

    // One of these is last in the file, so truncation is found before the long work.
    read_band(header.height - 1, 1);
    read_band(0, 1);
    if (!sink.begin(header)) return;
    for (std::uint32_t first = 0; first < header.height; first += band_rows) {
        const std::uint32_t rows = std::min(band_rows, header.height - first);
        read_band(first, rows);
        for (std::uint32_t row = 0; row < rows; ++row) {
            sink.write({.samples = band.data() + row * row_length,
                        .y = first + row,
                        .count = header.width,
                        .channels = header.channels});
        }
    }
}

}  // namespace

void decode_exr(Input& input, ImageSink& sink) {
    ExrStream stream(input);
    try {
        decode(stream, sink);
    } catch (const Iex::BaseExc& error) {
        fail("the EXR is corrupt: ", error.what());
    }
}

}  // namespace sward::io
