#include "sward/named_settings.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <type_traits>

#include "support/checks.hpp"
#include "sward/detail/errors.hpp"
#include "sward/detail/finite.hpp"
#include "sward/detail/names.hpp"
#include "sward/detail/numbers.hpp"

namespace sward {
namespace {

using detail::without_exceptions;

template <class T>
bool holds(const NamedSetting& setting) {
    return std::holds_alternative<T*>(setting.value);
}

/// A switch is 0 or 1, and a choice is its word's index.
double number_in(const NamedSetting& setting) {
    return std::visit(
        []<class Value>(const Value& value) {
            if constexpr (std::is_same_v<Value, Choice>) {
                return static_cast<double>(value.index());
            } else {
                return static_cast<double>(*value);
            }
        },
        setting.value);
}

void store(const NamedSetting& setting, double number) {
    std::visit(
        [number]<class Value>(const Value& value) {
            if constexpr (std::is_same_v<Value, Choice>) {
                value.choose(static_cast<int>(number));
            } else {
                *value = static_cast<std::remove_pointer_t<Value>>(number);
            }
        },
        setting.value);
}

/// As the setting's type holds it: 0.1 as a float is above 0.1, and an int ends where its range may not.
Range range_of(const NamedSetting& setting) {
    using Int = std::numeric_limits<int>;
    const auto [min, max] = setting.range;
    if (holds<float>(setting)) return {static_cast<float>(min), static_cast<float>(max)};
    if (holds<int>(setting)) return {std::max<double>(min, Int::min()), std::min<double>(max, Int::max())};
    return setting.range;
}

/// With no more digits than the setting's type needs.
std::string digits_of(const NamedSetting& setting, double number) {
    if (!holds<float>(setting) || number == std::floor(number)) return detail::text_of(number);
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), static_cast<float>(number)).ptr};
}

std::string allowed_for(const NamedSetting& setting) {
    if (holds<bool>(setting)) return "true or false";
    const auto* choice = std::get_if<Choice>(&setting.value);
    const Range range = range_of(setting);
    if (choice == nullptr) return digits_of(setting, range.min) + " to " + digits_of(setting, range.max);
    std::string words;
    for (const char* word : choice->words()) words.append(words.empty() ? "" : ", ").append(word);
    return words;
}

Error not_allowed(const NamedSetting& setting, const std::string& value) {
    const char* kind = std::holds_alternative<Choice>(setting.value) ? "one of " : "a number from ";
    return {setting.name + ": " + value + " is not " + (holds<bool>(setting) ? "" : kind) + allowed_for(setting)};
}

Status check_value(const NamedSetting& setting, double number) {
    if (holds<bool>(setting)) return {};
    if (const auto* choice = std::get_if<Choice>(&setting.value)) {
        if (number >= 0 && number < static_cast<double>(choice->words().size())) return {};
        return not_allowed(setting, digits_of(setting, number));
    }
    const auto refuse = [&](const std::string& cause) {
        return Error{setting.name + ": " + digits_of(setting, number) + " " + cause};
    };
    const Range range = range_of(setting);
    if (detail::is_nan(number)) return not_allowed(setting, digits_of(setting, number));
    if (number < range.min) return refuse("is below the least value, " + digits_of(setting, range.min));
    if (number > range.max) return refuse("is above the greatest value, " + digits_of(setting, range.max));
    if ((setting.whole || holds<int>(setting)) && number != std::floor(number)) return refuse("is not a whole number");
    return {};
}

std::string_view trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
}

std::optional<double> parse_switch(std::string_view text) {
    const std::string word = detail::lower_case(trimmed(text));
    if (word == "true" || word == "on" || word == "1") return 1;
    if (word == "false" || word == "off" || word == "0") return 0;
    return std::nullopt;
}

std::optional<double> parse_number(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    const std::optional<double> value = detail::take_number(text);
    return text.empty() ? value : std::nullopt;
}

std::optional<double> parse_value(const NamedSetting& setting, std::string_view text) {
    if (holds<bool>(setting)) return parse_switch(text);
    if (const auto* choice = std::get_if<Choice>(&setting.value)) {
        const std::span<const char* const> words = choice->words();
        const auto word = std::find(words.begin(), words.end(), detail::lower_case(trimmed(text)));
        return word != words.end() ? std::optional(static_cast<double>(word - words.begin())) : std::nullopt;
    }
    const std::optional<double> number = parse_number(text);
    // Rounded before it is checked, or "0.05" would be below a float's limit of 0.05.
    return number && holds<float>(setting) ? std::optional<double>(static_cast<float>(*number)) : number;
}

std::string_view without_prefix(std::string_view name) { return name.substr(name.find('.') + 1); }

std::string_view nearest_in(std::span<const NamedSetting> list, std::string_view name) {
    const bool prefixed = name.find('.') != std::string_view::npos;
    std::vector<std::string_view> names;
    names.reserve(list.size());
    for (const NamedSetting& setting : list) names.push_back(prefixed ? setting.name : without_prefix(setting.name));
    const std::vector<std::string_view> close = detail::close_names(name, names);
    if (close.empty()) return {};
    const auto nearest = std::ranges::find(names, close[0]);
    return list[static_cast<std::size_t>(nearest - names.begin())].name;
}

Result<const NamedSetting*> find_setting(std::span<const NamedSetting> list, std::string_view name) {
    if (const auto exact = std::ranges::find(list, name, &NamedSetting::name); exact != list.end()) return &*exact;
    const NamedSetting* found = nullptr;
    for (const NamedSetting& setting : list) {
        if (without_prefix(setting.name) != name) continue;
        if (found != nullptr)
            return Error{"'" + std::string(name) + "' could be " + found->name + " or " + setting.name};
        found = &setting;
    }
    if (found != nullptr) return found;

    std::string message = "there is no setting named '" + std::string(name) + "'";
    for (const NamedSetting& setting : list)
        message += (&setting == list.data() ? "; there are " : ", ") + setting.name;
    if (const std::string_view nearest = nearest_in(list, name); !nearest.empty())
        message.append("; the nearest is '").append(nearest).append("'");
    return Error{message};
}

}  // namespace

Result<double> detail::parse_setting(std::string_view name, std::string_view text, bool is_switch) {
    if (const auto number = is_switch ? parse_switch(text) : parse_number(text)) return *number;
    return Error{std::string(name) + ": '" + std::string(text) + "' is not " +
                 (is_switch ? "true or false" : "a number")};
}

Result<std::string> read_setting(std::span<const NamedSetting> list, std::string_view name) {
    return without_exceptions([&]() -> Result<std::string> {
        const Result<const NamedSetting*> found = find_setting(list, name);
        if (!found) return found.error();
        const NamedSetting& setting = **found;
        const double number = number_in(setting);
        if (holds<bool>(setting)) return std::string(number != 0 ? "true" : "false");
        const auto* choice = std::get_if<Choice>(&setting.value);
        if (choice == nullptr) return digits_of(setting, number);
        if (Status status = check_value(setting, number); !status) return status.error();
        return std::string(choice->words()[static_cast<std::size_t>(number)]);
    });
}

Status write_setting(std::span<const NamedSetting> list, std::string_view name, std::string_view text) {
    return without_exceptions([&]() -> Status {
        const Result<const NamedSetting*> found = find_setting(list, name);
        if (!found) return found.error();
        const std::optional<double> number = parse_value(**found, text);
        if (!number) return not_allowed(**found, "'" + std::string(text) + "'");
        Status status = check_value(**found, *number);
        if (status) store(**found, *number);
        return status;
    });
}

Status check_settings(std::span<const NamedSetting> list) {
    return without_exceptions([&]() -> Status {
        for (const NamedSetting& setting : list) {
            if (Status status = check_value(setting, number_in(setting)); !status) return status;
        }
        return {};
    });
}

Result<std::string> allowed_values(const NamedSetting& setting) {
    return without_exceptions([&]() -> Result<std::string> { return allowed_for(setting); });
}

Result<std::string_view> nearest_setting(std::span<const NamedSetting> list, std::string_view name) {
    return without_exceptions([&]() -> Result<std::string_view> { return nearest_in(list, name); });
}

}  // namespace sward
