#include "world/side_files.hpp"

#include <vector>

#include "failure.hpp"
#include "folder_lock.hpp"
#include "input.hpp"
#include "output.hpp"
#include "sward/hash.hpp"
#include "sward/io/limits.hpp"
#include "world/document.hpp"

namespace sward::io {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view side_extension = ".edits";

std::string content_mark(std::string_view bytes) {
    std::uint64_t hash = 0;
    for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * cell_mix_first + (hash >> 32);
    return to_hex(mix64(hash ^ bytes.size()));
}

bool holds(const fs::path& path, std::string_view bytes) {
    try {
        Input input(path);
        return input.size() == bytes.size() && input.read_all(bytes.size()) == bytes;
    } catch (const Failure&) {
        return false;
    }
}

bool is_side_file_of(const fs::path& world, const fs::path& file) {
    const std::string mark = to_utf8(file.stem().extension());
    return file.stem().stem() == world.stem() && mark.size() == 1 + to_hex(0).size() &&
           mark.find_first_not_of("0123456789abcdef", 1) == std::string::npos && file.extension() == side_extension;
}

/// This world file, another, or a backup of this one under a name like world.bak.
bool may_name_side_files(const fs::path& world, const fs::directory_entry& entry) {
    const std::string name = lower_case(to_utf8(entry.path().filename()));
    std::error_code error;
    return (entry.path().filename() == world.filename() || name.find(".toml") != std::string::npos ||
            name.starts_with(lower_case(text(world.stem(), '.')))) &&
           entry.is_regular_file(error) && entry.file_size(error) <= limits::max_world_file_bytes;
}

}  // namespace

fs::path side_file_path(const fs::path& world, std::string_view bytes) {
    return world.parent_path() / from_utf8(text(world.stem(), '.', content_mark(bytes), side_extension));
}

void write_side_file(const fs::path& path, std::string_view bytes) {
    if (!holds(path, bytes)) write_file(path, bytes);
}

void remove_unused_side_files(const fs::path& world) {
    std::vector<fs::path> unused;
    std::vector<fs::path> users;
    std::error_code error;
    for (fs::directory_iterator entry(folder_of(world), error), end; !error && entry != end; entry.increment(error)) {
        if (is_side_file_of(world, entry->path())) {
            unused.push_back(entry->path());
        } else if (may_name_side_files(world, *entry)) {
            users.push_back(entry->path());
        }
    }
    if (error || unused.empty()) return;
    try {
        for (const fs::path& user : users) {
            const std::string toml = lower_case(normalise_text(Input(user).read_all(limits::max_world_file_bytes)));
            // Not by the whole name, whose letters a world file may spell with escapes.
            std::erase_if(unused, [&](const fs::path& file) {
                return toml.find(text(file.stem().extension(), file.extension())) != std::string::npos;
            });
        }
    } catch (const Failure&) {
        return;  // A file that cannot be read may name any of them.
    }
    for (const fs::path& file : unused) fs::remove(file, error);
}

}  // namespace sward::io
