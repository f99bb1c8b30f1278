#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace sward::io {

/// A file or a block of memory, read in pieces so that a large image is never held both packed and decoded.
class Input {
public:
    explicit Input(const std::filesystem::path& path);
    explicit Input(std::string_view bytes, std::filesystem::path path = {})
        : path_(std::move(path)), memory_(bytes), size_(bytes.size()) {}

    const std::filesystem::path& path() const { return path_; }
    std::uint64_t size() const { return size_; }
    std::uint64_t position() const { return position_; }
    void seek(std::uint64_t position) { position_ = position; }

    /// Returns how many bytes there were. Safe to call from a C library's callback.
    std::size_t read_some(void* out, std::size_t count) noexcept;
    /// Fails unless all of them are there.
    void read(void* out, std::size_t count);
    /// The whole content; fails if it is longer than `limit`.
    std::string read_all(std::uint64_t limit);
    /// Up to `count` of its first bytes. Reading goes on from the beginning.
    std::string start(std::size_t count);
    /// For a reader that needs more than the file has.
    [[noreturn]] void fail_truncated() const;

private:
    std::filesystem::path path_;
    std::filebuf file_;
    std::uint64_t file_position_ = 0;
    std::string_view memory_;
    std::uint64_t size_ = 0;
    std::uint64_t position_ = 0;
};

/// The file that a path typed on any system means here. Backslashes separate folders, and where no entry has the exact
/// name, the only one that differs from it in case, or in how its accents are stored, stands in.
std::filesystem::path locate(const std::filesystem::path& folder, std::string_view typed);

/// Lower case, with the dot.
std::string extension_of(const std::filesystem::path& path);

}  // namespace sward::io
