#include "sward/detail/numbers.hpp"

#include <algorithm>
#include <limits>
#include <locale>
#include <sstream>
#include <string>

#include "sward/detail/names.hpp"

namespace sward::detail {
namespace {

/// Streams differ in what else they take for a part of a number, so they are shown only this much.
std::size_t decimal_length(std::string_view text) {
    const auto past = [text](std::size_t at, std::string_view one_of) {
        return at < text.size() && one_of.find(text[at]) != std::string_view::npos ? at + 1 : at;
    };
    const auto past_digits = [text](std::size_t at) {
        return std::min(text.find_first_not_of("0123456789", at), text.size());
    };
    const std::size_t mantissa = past_digits(past(past_digits(past(0, "-")), "."));
    if (past(mantissa, "eE") == mantissa) return mantissa;
    const std::size_t exponent = past(mantissa + 1, "+-");
    return past_digits(exponent) > exponent ? past_digits(exponent) : mantissa;
}

}  // namespace

std::optional<double> take_number(std::string_view& text) {
    using Limits = std::numeric_limits<double>;
    const std::size_t sign = text.starts_with('-') ? 1 : 0;
    for (const std::string_view word : {"infinity", "inf", "nan"}) {
        if (lower_case(text.substr(sign, word.size())) != word) continue;
        text.remove_prefix(sign + word.size());
        const double value = word == "nan" ? Limits::quiet_NaN() : Limits::infinity();
        return sign != 0 ? -value : value;
    }
    const std::size_t length = decimal_length(text);
    std::istringstream stream(std::string(text.substr(0, length)));
    stream.imbue(std::locale::classic());
    double value = 0;
    if (!(stream >> value)) return std::nullopt;
    text.remove_prefix(length);
    return value;
}

}  // namespace sward::detail
