#include "world/document.hpp"

#include <algorithm>
#include <tuple>

#include "failure.hpp"
#include "world/toml.hpp"

namespace sward::io {
namespace {

/// toml++ bounds the nesting of brackets but not that of dotted keys, and it recurses over both.
void check_key_depth(std::string_view toml, std::string_view name) {
    constexpr int deepest = 16;
    std::uint32_t number = 0;
    for (std::string_view line : split_lines(toml)) {
        ++number;
        line.remove_suffix(comment_of(line).size());
        int dots = 0;
        char quote = 0;
        for (std::size_t at = 0; at < line.size(); ++at) {
            const char letter = line[at];
            if (quote != 0) {
                if (letter == quote) quote = 0;
                if (letter == '\\' && quote == '"') ++at;
            } else if (letter == '"' || letter == '\'') {
                quote = letter;
            } else if (letter == ',' || letter == '=') {
                dots = 0;
            } else if (letter == '.' && ++dots > deepest) {
                fail(name, ':', number, ": a key has more than ", deepest, " parts");
            }
        }
    }
}

Node convert(const toml::node& from) {
    Node node;
    node.line = from.source().begin.line;
    if (const toml::table* table = from.as_table()) {
        node.is_inline = table->is_inline();
        for (const auto& [key, value] : *table) node.children.emplace_back(convert(value)).key = key.str();
        std::sort(node.children.begin(), node.children.end(),
                  [](const Node& a, const Node& b) { return std::tie(a.line, a.key) < std::tie(b.line, b.key); });
    } else if (const toml::array* array = from.as_array()) {
        node.kind = Node::Kind::array;
        for (const toml::node& item : *array) node.children.push_back(convert(item));
    } else if (const auto* string = from.as_string()) {
        node.kind = Node::Kind::string;
        node.string = string->get();
    } else if (const auto* integer = from.as_integer()) {
        node.kind = Node::Kind::integer;
        node.integer = integer->get();
        node.number = static_cast<double>(node.integer);
    } else if (const auto* real = from.as_floating_point()) {
        node.kind = Node::Kind::real;
        node.number = real->get();
    } else if (const auto* boolean = from.as_boolean()) {
        node.kind = Node::Kind::boolean;
        node.integer = boolean->get() ? 1 : 0;
    } else {
        node.kind = Node::Kind::date;
    }
    return node;
}

const char* hint_for(std::string_view problem, std::string_view line) {
    const auto has = [](std::string_view all, std::string_view part) { return all.find(part) != all.npos; };
    if (has(problem, "utf-8") || has(problem, "UTF-8")) return " (save the file as UTF-8)";
    if (has(line, "\xE2\x80\x9C") || has(line, "\xE2\x80\x98")) return " (use straight quotes)";
    if (has(line, "\xC2\xA0")) return " (the line has a no-break space)";
    if (has(problem, "saw ','")) return " (write decimals with a point, and lists in [ ])";
    return "";
}

}  // namespace

const Node* Node::find(std::string_view name) const {
    const auto child =
        std::find_if(children.begin(), children.end(), [&](const Node& node) { return british(node.key) == name; });
    return child == children.end() ? nullptr : &*child;
}

Node parse_document(std::string_view toml, std::string_view name) {
    check_key_depth(toml, name);
    try {
        return convert(toml::parse(toml));
    } catch (const toml::parse_error& error) {
        const std::size_t number = error.source().begin.line;
        const std::vector<std::string_view> lines = split_lines(toml);
        const std::string_view line = number >= 1 && number <= lines.size() ? lines[number - 1] : "";
        fail(name, ':', number, ": not valid TOML: ", error.description(), hint_for(error.description(), line));
    }
}

}  // namespace sward::io
