// What loading a world tells its host: the files to watch, and the notes on them.
#pragma once

#include "image/decoder.hpp"
#include "sward/io/world.hpp"

namespace sward::io {

/// What messages call the world file at `path`, which is empty for a text.
std::string world_name(const std::filesystem::path& path);

bool depends_on(const World& world, const std::filesystem::path& file);
/// Lists it once among the world's files.
void depend_on(World& world, const std::filesystem::path& file);
Input open_file_of(World& world, const std::filesystem::path& file);

void add_notes(World& world, const std::filesystem::path& file, const std::vector<std::string>& notes);
/// Adds the decoder's notes and those on options that did nothing, and depends on the files that were read with it.
void report_image(World& world, const std::filesystem::path& file, const ImageOptions& options,
                  const ImageHeader& header);

/// What the terrain covers, if it has edges and has been read.
std::optional<Rect> terrain_edges(const World& world);

}  // namespace sward::io
