#include "input.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "failure.hpp"

namespace sward::io {
namespace fs = std::filesystem;
namespace {

/// In lower case, and with the accents of Latin-1 as combining marks, which is how macOS stores them.
std::string folded(const fs::path& name) {
    // From U+00E0; the capitals are 32 before them. A mark is U+0300 and the distance of its character from '0'.
    constexpr std::string_view letters = "aaaaaa ceeeeiiii nooooo  uuuuy  ";
    constexpr std::string_view marks = "01238: W01280128 301238  01281  ";
    const std::string lower = lower_case(to_utf8(name));
    std::string out;
    for (std::size_t at = 0; at < lower.size(); ++at) {
        const std::size_t code = lower[at + 1] & 31;
        if (lower[at] == '\xC3' && lower[at + 1] != 0 && letters[code] != ' ') {
            out += {letters[code], '\xCC', static_cast<char>(0x80 + marks[code] - '0')};
            ++at;
        } else {
            out += lower[at];
        }
    }
    return out;
}

fs::path entry_like(const fs::path& folder, const fs::path& name) {
    const std::string wanted = folded(name);
    fs::path found;
    std::error_code error;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end; !error && entry != end;
         entry.increment(error)) {
        if (folded(entry->path().filename()) != wanted) continue;
        if (!found.empty()) return name;
        found = entry->path().filename();
    }
    return found.empty() ? name : found;
}

}  // namespace

Input::Input(const fs::path& path) : path_(path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (status.type() == fs::file_type::not_found) fail("no such file");
    if (error) fail("cannot be read: ", error.message());
    if (fs::is_directory(status)) fail("is a folder, not a file");
    if (!fs::is_regular_file(status)) fail("is not a regular file");
    size_ = fs::file_size(path, error);
    if (error) fail("cannot be read: ", error.message());
    if (file_.open(path, std::ios::in | std::ios::binary) == nullptr) {
        fail("cannot be read: ", std::generic_category().message(errno));
    }
}

std::size_t Input::read_some(void* out, std::size_t count) noexcept {
    if (position_ >= size_ || count == 0) return 0;
    count = static_cast<std::size_t>(std::min<std::uint64_t>(count, size_ - position_));
    if (file_.is_open()) {
        try {
            if (file_position_ != position_) file_.pubseekpos(static_cast<std::streamoff>(position_));
            count = static_cast<std::size_t>(file_.sgetn(static_cast<char*>(out), static_cast<std::streamsize>(count)));
        } catch (const std::exception&) {
            count = 0;  // A failing disk reads as a short file, which every caller reports.
        }
        file_position_ = position_ + count;
    } else {
        std::memcpy(out, memory_.data() + position_, count);
    }
    position_ += count;
    return count;
}

void Input::read(void* out, std::size_t count) {
    if (read_some(out, count) != count) fail_truncated();
}

void Input::fail_truncated() const { fail("the file is truncated: it ends after ", size_, " bytes"); }

std::string Input::read_all(std::uint64_t limit) {
    if (size_ > limit) fail("the file has ", size_, " bytes, and the limit is ", limit);
    std::string bytes(static_cast<std::size_t>(size_), '\0');
    seek(0);
    read(bytes.data(), bytes.size());
    return bytes;
}

std::string Input::start(std::size_t count) {
    std::string bytes(count, '\0');
    seek(0);
    bytes.resize(read_some(bytes.data(), count));
    seek(0);
    return bytes;
}

fs::path locate(const fs::path& folder, std::string_view typed) {
    std::string portable(typed);
    std::replace(portable.begin(), portable.end(), '\\', '/');
    const fs::path path = from_utf8(portable);
    std::error_code error;
    if (fs::exists(folder / path, error)) return folder / path;

    fs::path found = path.has_root_path() ? folder / path.root_path() : folder;
    for (const fs::path& name : path.relative_path()) {
        found /= fs::exists(found / name, error) ? name : entry_like(found, name);
    }
    return found;
}

std::string extension_of(const fs::path& path) { return lower_case(to_utf8(path.extension())); }

}  // namespace sward::io
