#include "folder_lock.hpp"

#include <fcntl.h>

#include <cerrno>
#include <utility>

#ifdef _WIN32
#include <io.h>
#include <share.h>
#include <sys/stat.h>

#include <chrono>
#include <thread>
#else
#include <sys/file.h>
#include <unistd.h>
#endif

namespace sward::io {

std::filesystem::path target_of(const std::filesystem::path& file) {
    std::error_code error;
    if (!std::filesystem::is_symlink(file, error)) return file;
    const std::filesystem::path target = std::filesystem::canonical(file, error);
    if (error) return file;
    // Paths are compared as they are spelt, so one folder keeps one spelling.
    const bool beside = std::filesystem::equivalent(folder_of(file), target.parent_path(), error);
    return beside ? file.parent_path() / target.filename() : target;
}

#ifdef _WIN32
// A folder cannot be locked here, so a file that only one may open stands for it, and goes when it is closed.
FolderLock::FolderLock(const std::filesystem::path& folder, Use) {
    const std::filesystem::path file = folder / ".sward-lock";
    for (int absences = 0; absences < 3;) {
        handle_ = _wsopen(file.c_str(), _O_CREAT | _O_RDWR | _O_TEMPORARY | _O_NOINHERIT, _SH_DENYRW, _S_IWRITE);
        if (held()) return;
        std::error_code error;
        absences = std::filesystem::exists(file, error) ? 0 : absences + 1;
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
}

void FolderLock::release() {
    if (held()) _close(std::exchange(handle_, -1));
}
#else
FolderLock::FolderLock(const std::filesystem::path& folder, Use use)
    : handle_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    while (held() && flock(handle_, use == Use::writing ? LOCK_EX : LOCK_SH) != 0) {
        if (errno != EINTR) release();
    }
}

void FolderLock::release() {
    if (!held()) return;
    flock(handle_, LOCK_UN);  // Closing is not enough if the host has forked meanwhile.
    close(std::exchange(handle_, -1));
}
#endif

}  // namespace sward::io
