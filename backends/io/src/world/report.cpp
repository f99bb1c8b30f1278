#include "world/report.hpp"

#include <algorithm>

#include "text.hpp"

namespace sward::io {

std::string world_name(const std::filesystem::path& path) { return path.empty() ? "world" : to_utf8(path); }

bool depends_on(const World& world, const std::filesystem::path& file) {
    return std::ranges::find(world.files, file) != world.files.end();
}

void depend_on(World& world, const std::filesystem::path& file) {
    if (!depends_on(world, file)) world.files.push_back(file);
}

Input open_file_of(World& world, const std::filesystem::path& file) {
    depend_on(world, file);
    return Input(file);
}

void add_notes(World& world, const std::filesystem::path& file, const std::vector<std::string>& notes) {
    for (const std::string& note : notes) world.notes.push_back(text(file, ": ", note));
}

void report_image(World& world, const std::filesystem::path& file, const ImageOptions& options,
                  const ImageHeader& header) {
    std::vector<std::string> notes = header.notes;
    if (options.channel && options.channel != Channel::a && header.channels < 3)
        notes.emplace_back("channel has no effect, since the image is grey");
    // With bits = 8 the world file shows it, and the note has a line.
    if (options.byte_order && !options.bits && header.type == SampleType::u8)
        notes.emplace_back("byte_order has no effect on samples of 8 bits");
    if (options.reading && header.format.find("TIFF") == std::string::npos && !header.format.starts_with("EXR"))
        notes.emplace_back("reading has no effect, since only TIFF and EXR files were ever read another way");
    add_notes(world, file, notes);
    for (const std::filesystem::path& other : header.files) depend_on(world, other);
}

std::optional<Rect> terrain_edges(const World& world) {
    return world.terrain.layout().posts.size ? std::optional(world.terrain.bounds()) : std::nullopt;
}

}  // namespace sward::io
