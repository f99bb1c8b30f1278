#include "world/comments.hpp"

#include "text.hpp"

namespace sward::io {
namespace {

/// The key or header that each line starts with.
using Anchors = std::map<std::uint32_t, Comment*>;

/// As the writer knows the table. A type with no name of its own has its preset's.
std::string name_in_list(const Node& table, std::size_t index) {
    if (const Node* name = table.find("name")) return name->string;
    const Node* preset = table.find("preset");
    return preset != nullptr ? british(preset->string) : text(index);
}

void visit(const Node& node, const std::string& path, bool starts_line, Comments& comments, Anchors& anchors) {
    Comment& comment = comments.of_keys[path];
    // In `[layers.meadow]` and `look.height = 1` several nodes share the line, and it is the innermost one's.
    if (starts_line) anchors[node.line] = &comment;
    for (std::size_t index = 0; index < node.children.size(); ++index) {
        const Node& child = node.children[index];
        const bool child_starts_line = !node.is_inline && (starts_line || path.empty());
        if (node.kind == Node::Kind::table) {
            const std::string key = path == "/layers" ? child.key : british(child.key);
            visit(child, text(path, '/', key), child_starts_line, comments, anchors);
        } else if (child.kind == Node::Kind::table) {
            visit(child, text(path, '/', name_in_list(child, index)), child_starts_line, comments, anchors);
        }
    }
}

}  // namespace

Comments collect_comments(std::string_view toml, const Node& document) {
    Comments comments;
    Anchors anchors;
    visit(document, "", false, comments, anchors);

    Comment* latest = nullptr;
    std::string waiting;
    std::uint32_t number = 0;
    for (const std::string_view line : split_lines(toml)) {
        const std::string_view comment = comment_of(line);
        const std::size_t code_length = line.substr(0, line.size() - comment.size()).find_last_not_of(" \t") + 1;
        if (const auto anchor = anchors.find(++number); anchor != anchors.end()) {
            latest = anchor->second;
            latest->above = std::move(waiting);
            waiting.clear();
            if (!comment.empty()) latest->beside = line.substr(code_length);
        } else if (!comment.empty()) {
            // One inside a value of several lines moves above its key.
            (code_length > 0 && latest != nullptr ? latest->above : waiting) += text(comment, '\n');
        }
    }
    comments.at_end = waiting;
    return comments;
}

}  // namespace sward::io
