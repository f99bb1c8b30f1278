#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <span>

#include "failure.hpp"
#include "sward/geometry.hpp"
#include "world/document.hpp"

namespace sward::io {

/// The file that values are read from.
struct SourceFile {
    std::string name;  ///< For messages.
    std::filesystem::path folder;
};

/// A node that is being read. Each reader fails with the file, the line, the key and what it should have been.
class Value {
public:
    Value(const Node& node, std::string_view key, const SourceFile& origin)
        : node_(&node), key_(key), origin_(&origin) {}

    const Node& node() const { return *node_; }
    /// "file:line"
    std::string place() const { return text(origin_->name, ':', node_->line); }

    template <class... Parts>
    [[noreturn]] void refuse(const Parts&... parts) const {
        fail(place(), ": ", parts...);
    }
    [[noreturn]] void expected(std::string_view what) const;

    bool boolean() const;
    double number(Range allowed) const;
    std::int64_t integer(Range allowed) const;
    /// Also from a string of hexadecimal digits, since TOML's integers have only 63 bits.
    std::uint64_t bits() const;
    /// Not empty.
    const std::string& string() const;
    /// A string that is short enough to name something.
    const std::string& name() const;
    std::filesystem::path path() const;
    /// The index of the name that the string is, in any case.
    std::size_t choice(std::span<const std::string_view> names) const;
    /// The index of the name that the string is exactly. `what` they name is for the message.
    std::size_t name_among(std::span<const std::string_view> names, std::string_view what) const;

    std::vector<Value> items() const;
    /// `form` is for the message: "[x, z]".
    std::array<double, 2> pair(Range allowed, std::string_view form) const;
    Range range(Range allowed) const;
    Vec2d point() const;
    /// [x, z], or one number for both.
    Vec2d size(Range allowed) const;

    /// Checks that this is a table with no key beyond these. `what` it describes is for the message.
    void expect_table(std::span<const std::string_view> keys, std::string_view what) const;
    void expect_table(std::initializer_list<std::string_view> keys, std::string_view what) const {
        expect_table(std::span(keys.begin(), keys.size()), what);
    }
    std::vector<Value> members() const;
    /// The tables of a [[list]].
    std::vector<Value> tables(std::string_view header) const;
    std::optional<Value> operator[](std::string_view key) const;
    Value required(std::string_view key, std::string_view what) const;

private:
    const Node* node_;
    std::string_view key_;
    const SourceFile* origin_;
};

}  // namespace sward::io
