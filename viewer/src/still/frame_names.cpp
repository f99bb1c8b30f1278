#include "still/frame_names.hpp"

#include <algorithm>
#include <string_view>

namespace sward::viewer {

Result<FrameNames> FrameNames::parse(const std::filesystem::path& pattern) {
    const auto refuse = [&](const char* cause) { return Error{pattern.string() + ": " + cause}; };
    FrameNames names;
    names.folder_ = pattern.parent_path();
    const std::string name = pattern.filename().string();
    for (std::string_view rest = name; !rest.empty();) {
        if (rest[0] != '%' || rest.starts_with("%%")) {
            (names.digits_ == 0 ? names.before_ : names.after_) += rest[0];
            rest.remove_prefix(rest[0] == '%' ? 2 : 1);
            continue;
        }
        const bool padded = rest.size() >= 4 && rest[1] == '0' && rest[2] >= '1' && rest[2] <= '9' && rest[3] == 'd';
        if (!padded && !rest.starts_with("%d"))
            return refuse("a % starts the frame's number, %d or %01d to %09d; a per cent sign is %%");
        if (names.digits_ > 0) return refuse("the name has the frame's number twice");
        names.digits_ = padded ? static_cast<std::size_t>(rest[2] - '0') : 1;
        rest.remove_prefix(padded ? 4 : 2);
    }
    if (names.digits_ == 0) return refuse("with --frames the file's name needs a number in it, as in shot-%04d.png");
    return names;
}

std::filesystem::path FrameNames::of(std::uint32_t number) const {
    const std::string digits = std::to_string(number);
    return folder_ / (before_ + std::string(digits_ - std::min(digits_, digits.size()), '0') + digits + after_);
}

}  // namespace sward::viewer
