#include "world/text.hpp"

#include <algorithm>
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

}  // namespace sward::viewer
