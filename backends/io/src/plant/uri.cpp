#include "plant/uri.hpp"

#include <algorithm>

#include "input.hpp"
#include "plant/gltf_json.hpp"

namespace sward::io {
namespace {

std::string unescaped(std::string_view uri) {
    std::string out;
    for (std::size_t at = 0; at < uri.size(); ++at) {
        unsigned code = 0;
        const bool escape = uri[at] == '%' && at + 2 < uri.size() &&
                            std::from_chars(&uri[at + 1], &uri[at + 1] + 2, code, 16).ptr == &uri[at + 1] + 2;
        out += escape ? static_cast<char>(code) : uri[at];
        if (escape) at += 2;
    }
    return out;
}

int base64_digit(char letter) {
    if (letter >= 'A' && letter <= 'Z') return letter - 'A';
    if (letter >= 'a' && letter <= 'z') return letter - 'a' + 26;
    if (letter >= '0' && letter <= '9') return letter - '0' + 52;
    return letter == '+' ? 62 : letter == '/' ? 63 : -1;
}

}  // namespace

std::string bytes_of_data_uri(std::string_view uri) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos || !uri.substr(0, comma).ends_with(";base64"))
        corrupt("a data URI is not in base64");
    std::string bytes;
    bytes.reserve(uri.size() / 4 * 3);
    std::uint32_t bits = 0;
    int count = 0;
    for (const char letter : uri.substr(comma + 1)) {
        if (letter == '=') break;
        const int digit = base64_digit(letter);
        if (digit < 0) corrupt("a data URI holds something other than base64");
        bits = bits << 6 | static_cast<std::uint32_t>(digit);
        count += 6;
        if (count < 8) continue;
        count -= 8;
        bytes += static_cast<char>(bits >> count);
    }
    return bytes;
}

std::filesystem::path file_of_uri(const std::filesystem::path& folder, std::string_view uri) {
    if (uri.starts_with("http://") || uri.starts_with("https://"))
        fail("it names ", excerpt(uri), ", and nothing is downloaded: export it as one .glb");
    std::string spaced(uri);
    std::ranges::replace(spaced, '+', ' ');
    for (const std::string& name : {unescaped(uri), unescaped(spaced), std::string(uri)}) {
        const std::filesystem::path path = locate(folder, name);
        std::error_code error;
        if (!std::filesystem::exists(path, error)) continue;
        // After a symbolic link, ".." does not undo the name before it.
        const std::filesystem::path normal = path.lexically_normal();
        return std::filesystem::equivalent(path, normal, error) ? normal : path;
    }
    return locate(folder, unescaped(uri)).lexically_normal();
}

}  // namespace sward::io
