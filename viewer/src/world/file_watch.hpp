#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <vector>

namespace sward::viewer {

/// Notices changes by polling, which also works for files that are replaced, and on network drives.
class FileWatch {
public:
    /// Takes the files' present state as the unchanged one.
    void watch(const std::vector<std::filesystem::path>& files);
    /// As `watch`, but a file that is already watched keeps the state that was last reported, so that a write that
    /// came while it was being read again isn't missed.
    void follow(const std::vector<std::filesystem::path>& files);

    /// The files that have changed. A change is reported once, on the first poll that finds no file still being
    /// written.
    std::vector<std::filesystem::path> poll();
    /// Whether a watched file has a change that `poll` hasn't reported.
    bool has_changed(const std::filesystem::path& file) const;

private:
    struct Stamp {
        std::filesystem::file_time_type written;
        std::uintmax_t bytes = 0;
        bool operator==(const Stamp&) const = default;
    };
    struct Watched {
        Stamp reported;
        Stamp seen;
    };

    static Stamp stamp_of(const std::filesystem::path& file);

    std::map<std::filesystem::path, Watched> files_;
};

}  // namespace sward::viewer
