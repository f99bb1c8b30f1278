#pragma once

#include <cstdint>
#include <filesystem>

namespace sward::io {

/// The folder that holds a file, as a path that can be opened.
inline std::filesystem::path folder_of(const std::filesystem::path& file) {
    return file.has_parent_path() ? file.parent_path() : ".";
}

/// The file that a symbolic link leads to. Any other path, and a link that leads nowhere, is returned as it is.
std::filesystem::path target_of(const std::filesystem::path& file);

/// Makes the threads and processes that use a folder take turns. It ends with its process, however that ends.
class FolderLock {
public:
    enum class Use : std::uint8_t { reading, writing };

    /// Waits for its turn. Readers may share one.
    FolderLock(const std::filesystem::path& folder, Use use);
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock() { release(); }

    /// False if the folder cannot be opened, or its file system has no locks.
    bool held() const { return handle_ >= 0; }
    void release();

private:
    int handle_ = -1;
};

}  // namespace sward::io
