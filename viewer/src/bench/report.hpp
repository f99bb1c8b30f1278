// What a benchmark found. Behind a small class so that only one source file has to compile the JSON library.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace sward::viewer {

/// Named values, printed in the order in which they were added.
class Report {
public:
    Report& add(std::string name, std::string text) { return put(std::move(name), std::move(text)); }
    Report& add(std::string name, Report part) { return put(std::move(name), std::move(part.entries_)); }
    Report& add(std::string name, std::floating_point auto value) { return put(std::move(name), double{value}); }
    template <std::integral T>
    Report& add(std::string name, T value) {
        if constexpr (std::same_as<T, bool>) {
            return put(std::move(name), value);
        } else {
            return put(std::move(name), static_cast<std::int64_t>(value));
        }
    }

    Report& append(const Report& more);

    /// Real numbers are cut to four significant digits.
    std::string json() const;

    /// For a scenario that checks something: the report is printed, and then the command fails.
    void set_fault(std::string message) { fault_ = std::move(message); }
    /// Empty if there is none.
    const std::string& fault() const { return fault_; }

    struct Entry;
    using Value = std::variant<bool, std::int64_t, double, std::string, std::vector<Entry>>;
    struct Entry {
        std::string name;
        Value value;
    };

private:
    Report& put(std::string name, Value value);

    std::vector<Entry> entries_;
    std::string fault_;
};

}  // namespace sward::viewer
