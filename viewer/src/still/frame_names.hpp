#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>

#include <sward/result.hpp>

namespace sward::viewer {

/// The names of a shot's pictures, from a pattern such as shot-%04d.png.
class FrameNames {
public:
    /// The file's name has one %d or %0Nd, and %% for a per cent sign. Its folder is taken as it is.
    static Result<FrameNames> parse(const std::filesystem::path& pattern);

    std::filesystem::path of(std::uint32_t number) const;

private:
    std::filesystem::path folder_;
    std::string before_;
    std::string after_;
    std::size_t digits_ = 0;
};

}  // namespace sward::viewer
