// What editors and people do to a text before it is TOML.
#include <algorithm>

#include "world/document.hpp"

namespace sward::io {
namespace {

constexpr std::size_t none = std::string_view::npos;

void append_utf8(std::string& out, std::uint32_t code) {
    const int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    constexpr std::uint32_t lead[] = {0, 0xC0, 0xE0, 0xF0};
    out += static_cast<char>(lead[tail] | code >> (6 * tail));
    for (int i = tail - 1; i >= 0; --i) out += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
    const auto unit = [&](std::size_t at) {
        const auto byte = [&](std::size_t i) { return std::uint32_t{static_cast<unsigned char>(bytes[at + i])}; };
        return big_endian ? byte(0) << 8 | byte(1) : byte(1) << 8 | byte(0);
    };
    std::string out;
    for (std::size_t at = 0; at + 2 <= bytes.size(); at += 2) {
        std::uint32_t code = unit(at);
        if (code >> 10 == 0xD800 >> 10 && at + 4 <= bytes.size()) {
            at += 2;
            code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
        }
        append_utf8(out, code);
    }
    return out;
}

/// Where the string that opens at `start` ends: after its closing quote, or at the end of the line.
std::size_t end_of_string(std::string_view line, std::size_t start) {
    for (std::size_t at = start + 1; at < line.size(); ++at) {
        if (line[at] == line[start]) return at + 1;
        if (line[at] == '\\' && line[start] == '"') ++at;
    }
    return line.size();
}

bool ends_with_path_key(std::string_view before) {
    const auto trim = [&](const char* blanks) { before = before.substr(0, before.find_last_not_of(blanks) + 1); };
    trim(" \t");
    if (!before.ends_with('=')) return false;
    before.remove_suffix(1);
    trim(" \t\"'");
    const auto keys = {"heightmap", "image", "mesh", "card", "texture", "colour_map", "color_map", "edits"};
    return std::any_of(keys.begin(), keys.end(), [&](const char* key) { return before.ends_with(key); });
}

/// TOML would read "maps\terrain.png" as having a tab in it. No path has one, so in a path a backslash is an escape
/// only before another, before a quote, or in the \uXXXX that programs write for letters beyond ASCII.
void append_path(std::string& out, std::string_view quoted) {
    for (std::size_t at = 0; at < quoted.size(); ++at) {
        out += quoted[at];
        if (quoted[at] != '\\') continue;
        const std::string_view rest = quoted.substr(at + 1);
        const std::size_t digits = rest.starts_with('u') ? 4 : rest.starts_with('U') ? 8 : none;
        const bool letter = digits != none && rest.find_first_not_of("0123456789abcdefABCDEF", 1) > digits;
        out += letter || rest.starts_with('\\') || rest.starts_with('"') ? quoted[++at] : '\\';
    }
}

void append_line(std::string& out, std::string_view line) {
    std::size_t done = 0;
    for (std::size_t start = line.find_first_of("\"'#"); start != none && line[start] != '#';) {
        const std::size_t end = end_of_string(line, start);
        const std::string_view quoted = line.substr(start, end - start);
        if (quoted.starts_with('"') && quoted.find('\\') != none && ends_with_path_key(line.substr(0, start))) {
            out += line.substr(done, start - done);
            append_path(out, quoted);
            done = end;
        }
        start = line.find_first_of("\"'#", end);
    }
    out += line.substr(done);
    out += '\n';
}

}  // namespace

std::vector<std::string_view> split_lines(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        lines.push_back(text.substr(0, end));
        text.remove_prefix(end);
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    }
    return lines;
}

std::string_view comment_of(std::string_view line) {
    std::size_t at = line.find_first_of("\"'#");
    while (at != none && line[at] != '#') at = line.find_first_of("\"'#", end_of_string(line, at));
    return at == none ? std::string_view() : line.substr(at);
}

std::string normalise_text(std::string_view bytes) {
    std::string decoded;
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        decoded = from_utf16(bytes, bytes.starts_with("\xFE"));
        bytes = decoded;
    }
    while (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
    std::string out;
    for (const std::string_view line : split_lines(bytes)) append_line(out, line);
    return out;
}

}  // namespace sward::io
