#include "world/file_watch.hpp"

#include <utility>

namespace sward::viewer {

FileWatch::Stamp FileWatch::stamp_of(const std::filesystem::path& file) {
    // A missing file gets the values that mean failure, which make a stamp like any other.
    std::error_code ignored;
    return {std::filesystem::last_write_time(file, ignored), std::filesystem::file_size(file, ignored)};
}

void FileWatch::watch(const std::vector<std::filesystem::path>& files) {
    files_.clear();
    follow(files);
}

void FileWatch::follow(const std::vector<std::filesystem::path>& files) {
    const auto known = std::exchange(files_, {});
    for (const auto& file : files) {
        const auto found = known.find(file);
        const Stamp stamp = found != known.end() ? found->second.reported : stamp_of(file);
        files_[file] = {stamp, stamp};
    }
}

std::vector<std::filesystem::path> FileWatch::poll() {
    bool still = true;
    for (auto& [file, watched] : files_) {
        const Stamp now = stamp_of(file);
        if (std::exchange(watched.seen, now) != now) still = false;
    }
    std::vector<std::filesystem::path> changed;
    if (!still) return changed;
    for (auto& [file, watched] : files_) {
        if (std::exchange(watched.reported, watched.seen) != watched.seen) changed.push_back(file);
    }
    return changed;
}

bool FileWatch::has_changed(const std::filesystem::path& file) const {
    const auto found = files_.find(file);
    return found != files_.end() && found->second.reported != stamp_of(file);
}

}  // namespace sward::viewer
