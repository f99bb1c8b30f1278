#include "world/text.hpp"

#include <algorithm>
#include <cctype>
#include <cstdarg>
#include <cstdio>

namespace sward::viewer {

std::string formatted(const char* format, ...) {
    std::va_list values;
    va_start(values, format);
    std::string text(static_cast<std::size_t>(std::max(0, std::vsnprintf(nullptr, 0, format, values))), '\0');
    va_end(values);
    va_start(values, format);
    std::vsnprintf(text.data(), text.size() + 1, format, values);
    va_end(values);
    return text;
}

std::string lower_case(std::string text) {
    for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return text;
}

std::string in_words(std::string_view name) {
    std::string words(name);
    for (const std::string_view capitals : {"GPU", "MB", "MSAA", "FOV"}) {
        const std::size_t at = ("_" + words + "_").find("_" + lower_case(std::string(capitals)) + "_");
        if (at != std::string::npos) words.replace(at, capitals.size(), capitals);
    }
    std::replace(words.begin(), words.end(), '_', ' ');
    if (!words.empty()) words[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(words[0])));
    return words;
}

}  // namespace sward::viewer
