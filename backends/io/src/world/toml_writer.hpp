// Values as TOML, and lines of it with the comments that they had.
#pragma once

#include <concepts>
#include <optional>

#include "sward/grass.hpp"
#include "sward/mesh.hpp"
#include "text.hpp"
#include "world/comments.hpp"

namespace sward::io {

/// Text that is already TOML.
struct RawToml {
    std::string text;
};

inline std::string spell(const RawToml& value) { return value.text; }
inline std::string spell(bool value) { return value ? "true" : "false"; }
inline std::string spell(int value) { return text(value); }
inline std::string spell(std::uint32_t value) { return text(value); }
inline std::string spell(std::string_view value) { return in_quotes(value); }

inline std::string spell(std::uint64_t value) {
    return value <= INT64_MAX ? text(value) : text("\"0x", to_hex(value), '"');
}

template <std::floating_point Real>
std::string spell(Real value) {
    const std::string digits = text(value);
    return digits.find_first_of(".ein") == std::string::npos ? digits + ".0" : digits;
}

template <class... Items>
std::string list(const Items&... items) {
    std::string out;
    ((out += text(out.empty() ? "[" : ", ", spell(items))), ...);
    return out + ']';
}

inline std::string spell(Vec2d value) { return list(value.x, value.z); }
inline std::string spell(Range value) { return list(value.min, value.max); }
inline std::string spell(Cull value) { return list(value.start, value.end); }
inline std::string spell(Rgb value) { return list(value.r, value.g, value.b); }

template <class Items>
RawToml list_of(const Items& items) {
    std::string out;
    for (const auto& item : items) out += text(out.empty() ? "" : ", ", spell(item));
    return {text('[', out, ']')};
}

template <class T>
std::string spell(const PerQuality<T>& value) {
    return value == PerQuality<T>(value[0]) ? spell(value[0]) : list_of(value.levels).text;
}

/// In quotes only if it needs them.
std::string spell_key(std::string_view key);

class TomlWriter {
public:
    explicit TomlWriter(const Comments& comments) : comments_(comments) {}

    /// The header is written with the table's first key, so a table with none leaves no trace. `path` is the comments'.
    void table(std::string header, std::string path);

    template <class T>
    void key(std::string_view name, const T& value) {
        write_key(name, spell(value), "");
    }
    template <class T>
    void key(std::string_view name, const std::optional<T>& value) {
        if (value) key(name, *value);
    }
    /// Left out if it has its usual value and was never typed.
    template <class T>
    void key(std::string_view name, const T& value, const T& usual) {
        if (!(value == usual) || was_typed(name)) key(name, value);
    }
    /// The comments that its own keys had go above it.
    void inline_table(std::string_view name, const RawToml& value);

    /// Whether the last file had the current table, or this key in it.
    bool was_typed() const { return comments_.of_keys.contains(table_); }
    bool was_typed(std::string_view name) const { return comments_.of_keys.contains(text(table_, '/', name)); }

    std::size_t size() const { return out_.size(); }
    void truncate(std::size_t size) { out_.resize(size); }
    std::string finish();

private:
    void write_key(std::string_view name, std::string_view value, std::string_view more_above);
    void write_line(std::string_view code, const std::string& path, std::string_view more_above);

    const Comments& comments_;
    std::string out_;
    std::string header_;  ///< Empty once it is written.
    std::string table_;
};

}  // namespace sward::io
