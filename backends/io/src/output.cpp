#include "output.hpp"

#include <cerrno>
#include <utility>
#include <vector>

#ifdef _WIN32
#include <io.h>
#else
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

#include "failure.hpp"

namespace sward::io {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view temporary_prefix = ".sward-";
constexpr std::string_view temporary_extension = ".tmp";

#ifdef _WIN32
constexpr bool renames_open_files = false;
std::FILE* create_new(const fs::path& path) { return _wfopen(path.c_str(), L"w+bx"); }
bool flush_to_disk(std::FILE* file) { return _commit(_fileno(file)) == 0; }
void flush_folder(const fs::path&) {}
void remove_if_abandoned(const fs::path& path) { _wremove(path.c_str()); }  // It fails while the file is open.
#else
constexpr bool renames_open_files = true;

/// Opens a file that is being written, and locks it to show that its writer lives.
std::FILE* open_locked(const fs::path& path, int flags) {
    const int lowest = open(path.c_str(), flags | O_RDWR | O_CLOEXEC, 0666);
    if (lowest < 0) return nullptr;
    // In a host whose standard streams are closed the file has one's number, and would get what is printed there.
    const int handle = fcntl(lowest, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(lowest);
    if (handle < 0) return nullptr;
    flock(handle, LOCK_EX);
    std::FILE* file = fdopen(handle, "w+b");
    if (file == nullptr) close(handle);
    return file;
}

bool is_named(int handle, const fs::path& path) {
    struct stat opened{};
    struct stat named{};
    return fstat(handle, &opened) == 0 && lstat(path.c_str(), &named) == 0 && opened.st_ino == named.st_ino;
}

std::FILE* create_new(const fs::path& path) {
    std::FILE* file = open_locked(path, O_CREAT | O_EXCL);
    if (file == nullptr || is_named(fileno(file), path)) return file;
    std::fclose(file);  // It was taken for abandoned before it was locked.
    errno = EEXIST;
    return nullptr;
}

void remove_if_abandoned(const fs::path& path) {
    const int handle = open(path.c_str(), O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (handle < 0) return;
    if (flock(handle, LOCK_EX | LOCK_NB) == 0 && is_named(handle, path)) unlink(path.c_str());
    close(handle);
}

bool flush_to_disk(std::FILE* file) { return fsync(fileno(file)) == 0 || errno == EINVAL; }

/// Orders renames on the disk. Not every file system can, and the rename has happened either way.
void flush_folder(const fs::path& folder) {
    const int handle = open(folder.empty() ? "." : folder.c_str(), O_RDONLY);
    if (handle < 0) return;
    fsync(handle);
    close(handle);
}
#endif

// A file without a name goes when its process does, so an export that is interrupted leaves no gigabytes behind.
#ifdef O_TMPFILE
std::FILE* create_nameless(const fs::path& folder) {
    if (access("/proc/self/fd", X_OK) != 0) return nullptr;
    return open_locked(folder.empty() ? "." : folder, O_TMPFILE);
}

bool give_name(std::FILE* file, const fs::path& path) {
    return linkat(AT_FDCWD, text("/proc/self/fd/", fileno(file)).c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) ==
           0;
}
#else
std::FILE* create_nameless(const fs::path&) { return nullptr; }
bool give_name(std::FILE*, const fs::path&) { return false; }
#endif

}  // namespace

template <class Claim>
void Output::claim_temporary(Claim claim) {
    // A name is taken by another writer, or by one that was killed.
    for (int attempt = 0; temporary_.empty(); ++attempt) {
        fs::path name = target_.parent_path() / text(temporary_prefix, attempt, temporary_extension);
        if (claim(name)) {
            temporary_ = std::move(name);
        } else {
            if (errno == ENOENT) fail(path_, ": cannot be written: its folder does not exist");
            check(errno == EEXIST);
        }
    }
}

Output::Output(const fs::path& path) : path_(path), target_(path) {
    std::error_code error;
    if (fs::exists(path, error)) {
        if (!fs::is_regular_file(path, error)) fail(path, ": cannot be written: it is not a regular file");
        // A rename would replace it regardless, but version control marks files so.
        if ((fs::status(path, error).permissions() & fs::perms::owner_write) == fs::perms::none) {
            fail(path, ": cannot be written: it is read-only");
        }
        target_ = fs::canonical(path, error);
        if (error) fail_to_write(error);
    }
    file_ = create_nameless(target_.parent_path());
    if (file_ != nullptr) return;
    claim_temporary([&](const fs::path& name) {
        file_ = create_new(name);
        return file_ != nullptr;
    });
}

Output::~Output() {
    // Once the file is closed, its name may be another writer's.
    if (!renames_open_files && file_ != nullptr) std::fclose(std::exchange(file_, nullptr));
    std::error_code ignored;
    if (!temporary_.empty()) fs::remove(temporary_, ignored);
    if (file_ != nullptr) std::fclose(file_);
}

void Output::fail_to_write(std::error_code cause) const {
    throw Failure(text(path_, ": cannot be written: ", cause.message()), ErrorKind::failed);
}

void Output::check(bool succeeded) const {
    if (!succeeded) fail_to_write({errno, std::generic_category()});
}

void Output::write(std::string_view bytes) {
    check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file_) == bytes.size());
    size_ += bytes.size();
}

void Output::seek(std::uint64_t position) { check(std::fseek(file_, static_cast<long>(position), SEEK_SET) == 0); }

void Output::copy_to(Output& other) {
    check(std::fflush(file_) == 0 && std::fseek(file_, 0, SEEK_SET) == 0);
    std::vector<char> block(std::size_t{1} << 20);
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), file_))
        other.write({block.data(), count});
    check(std::ferror(file_) == 0);
}

void Output::flush() { check(std::fflush(file_) == 0 && flush_to_disk(file_)); }

void Output::commit() {
    flush();
    if (temporary_.empty()) claim_temporary([&](const fs::path& name) { return give_name(file_, name); });
    if (!renames_open_files) check(std::fclose(std::exchange(file_, nullptr)) == 0);
    std::error_code error;
    if (const fs::file_status old = fs::status(target_, error); fs::exists(old)) {
        fs::permissions(temporary_, old.permissions(), error);
    }
    fs::rename(temporary_, target_, error);
    if (error) fail_to_write(error);
    temporary_.clear();
    flush_folder(target_.parent_path());
}

void write_file(const fs::path& path, std::string_view bytes) {
    Output output(path);
    output.write(bytes);
    output.commit();
}

void remove_abandoned_temporaries(const fs::path& folder) {
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        const std::string stem = to_utf8(entry->path().stem());
        if (entry->path().extension() == temporary_extension && stem.starts_with(temporary_prefix) &&
            stem.find_first_not_of("0123456789", temporary_prefix.size()) == std::string::npos) {
            remove_if_abandoned(entry->path());
        }
    }
}

void refuse_overwriting(const fs::path& path, std::span<const fs::path> sources) {
    for (const fs::path& source : sources) {
        std::error_code missing;
        if (fs::equivalent(path, source, missing))
            fail(path, ": the world is read from this file, so it is not overwritten");
    }
}

}  // namespace sward::io
