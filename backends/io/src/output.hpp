#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <span>
#include <string_view>

namespace sward::io {

/// Writes beside a file and then takes its place in one step, so that the file is always whole: old or new.
class Output {
public:
    explicit Output(const std::filesystem::path& path);
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;
    /// Without `commit`, nothing is left behind.
    ~Output();

    void write(std::string_view bytes);
    /// All that has been written, including what was written over.
    std::uint64_t size() const { return size_; }
    /// Within the first 2 GiB.
    void seek(std::uint64_t position);
    /// Appends all that was written here to `other`, for when this is only scratch space.
    void copy_to(Output& other);
    /// Returns once the bytes are on the disk, so that `commit` can no longer fail for want of room for them.
    void flush();
    /// Returns once the bytes are on the disk under the file's name.
    void commit();

private:
    [[noreturn]] void fail_to_write(std::error_code cause) const;
    void check(bool succeeded) const;
    /// Offers names beside the target until `claim` makes a file of one.
    template <class Claim>
    void claim_temporary(Claim claim);

    std::filesystem::path path_;
    std::filesystem::path target_;     ///< `path_`, with links followed.
    std::filesystem::path temporary_;  ///< Empty while the file has no name.
    std::FILE* file_ = nullptr;
    std::uint64_t size_ = 0;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Removes what writers that were killed left in a folder. Those still at work keep their files.
void remove_abandoned_temporaries(const std::filesystem::path& folder);

/// Fails if `path` is one of `sources`, under whatever name.
void refuse_overwriting(const std::filesystem::path& path, std::span<const std::filesystem::path> sources);

}  // namespace sward::io
