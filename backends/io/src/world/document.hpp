#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sward::io {

/// A TOML value. Unlike toml++'s it keeps a table's keys in the file's order, and costs nothing to compile.
struct Node {
    enum class Kind : std::uint8_t { table, array, string, integer, real, boolean, date };

    Kind kind = Kind::table;
    std::uint32_t line = 0;
    std::string key;  ///< In its table.
    std::string string;
    double number = 0;         ///< Of a real or an integer.
    std::int64_t integer = 0;  ///< Of an integer or a boolean.
    bool is_inline = false;    ///< A table in braces.
    std::vector<Node> children;

    bool is_number() const { return kind == Kind::integer || kind == Kind::real; }
    /// A key may have been typed in its American spelling.
    const Node* find(std::string_view name) const;
};

/// A world file's bytes as UTF-8 with plain line feeds, and with the backslashes of Windows paths escaped.
std::string normalise_text(std::string_view bytes);

/// The comment at the end of a line, from its '#'; empty if it has none.
std::string_view comment_of(std::string_view line);
std::vector<std::string_view> split_lines(std::string_view text);

/// Takes normalised text. `name` is for messages.
Node parse_document(std::string_view toml, std::string_view name);

}  // namespace sward::io
