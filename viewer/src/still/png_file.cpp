#include "still/png_file.hpp"

#include <png.h>

#include <algorithm>
#include <cctype>
#include <random>
#include <string>
#include <thread>
#include <utility>

namespace sward::viewer {

namespace fs = std::filesystem;

Status check_png_path(const fs::path& path, std::span<const fs::path> sources) {
    const auto refuse = [&](const char* cause) { return Error{path.string() + ": " + cause}; };
    std::string extension = path.extension().string();
    for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    if (extension != ".png") return refuse("the picture is a PNG, so its name must end in .png");
    std::error_code unreadable;
    if (fs::is_directory(path, unreadable)) return refuse("it is a folder");
    if (path.has_parent_path() && !fs::is_directory(path.parent_path(), unreadable)) {
        return refuse("its folder doesn't exist");
    }
    if (fs::exists(path, unreadable) && std::ranges::any_of(sources, [&](const fs::path& source) {
            return fs::equivalent(source, path, unreadable);
        })) {
        return refuse("the world is made from this file, so it won't be overwritten");
    }
    return {};
}

Status write_png(const fs::path& path, const Picture& picture) {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = static_cast<png_uint_32>(picture.size.width);
    image.height = static_cast<png_uint_32>(picture.size.height);
    image.format = PNG_FORMAT_RGB;
    const std::string partial = path.string() + '.' + std::to_string(std::random_device{}()) + ".part";
    // libpng removes a file that it couldn't finish.
    if (png_image_write_to_file(&image, partial.c_str(), 0, picture.pixels.data(), 0, nullptr) == 0) {
        return Error{path.string() + ": can't write it: " + image.message};
    }
    std::error_code failure;
    fs::rename(partial, path, failure);
    if (!failure) return {};
    Error error{path.string() + ": can't replace it: " + failure.message()};
    fs::remove(partial, failure);
    return error;
}

Status PngWriter::add(fs::path path, Picture picture) {
    constexpr std::size_t most_bytes = std::size_t{1} << 29;
    const std::size_t others =
        std::min<std::size_t>(std::thread::hardware_concurrency(), most_bytes / picture.pixels.size());
    if (Status written = wait_until(others); !written) return written;
    writing_.push_back(std::async(std::launch::async, write_png, std::move(path), std::move(picture)));
    return {};
}

Status PngWriter::wait_until(std::size_t left) {
    const auto first_is_done = [this] {
        return writing_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    };
    while (!writing_.empty() && (writing_.size() > left || first_is_done())) {
        Status written = writing_.front().get();
        writing_.pop_front();
        if (!written) return written;
    }
    return {};
}

}  // namespace sward::viewer
