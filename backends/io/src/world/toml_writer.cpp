#include "world/toml_writer.hpp"

#include <algorithm>

namespace sward::io {

std::string spell_key(std::string_view key) {
    const auto bare = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '-';
    };
    return !key.empty() && std::all_of(key.begin(), key.end(), bare) ? std::string(key) : in_quotes(key);
}

void TomlWriter::table(std::string header, std::string path) {
    header_ = std::move(header);
    table_ = std::move(path);
}

void TomlWriter::inline_table(std::string_view name, const RawToml& value) {
    const std::string inside = text(table_, '/', name, '/');
    std::string gathered;
    for (auto entry = comments_.of_keys.lower_bound(inside);
         entry != comments_.of_keys.end() && entry->first.starts_with(inside); ++entry) {
        const auto& [above, beside] = entry->second;
        gathered += above;
        if (!beside.empty()) gathered += text(comment_of(beside), '\n');
    }
    write_key(name, value.text, gathered);
}

std::string TomlWriter::finish() {
    return comments_.at_end.empty() ? std::move(out_) : text(out_, '\n', comments_.at_end);
}

void TomlWriter::write_key(std::string_view name, std::string_view value, std::string_view more_above) {
    if (!header_.empty()) {
        out_ += '\n';
        write_line(header_, table_, "");
        header_.clear();
    }
    write_line(text(name, " = ", value), text(table_, '/', name), more_above);
}

void TomlWriter::write_line(std::string_view code, const std::string& path, std::string_view more_above) {
    const auto found = comments_.of_keys.find(path);
    const Comment comment = found == comments_.of_keys.end() ? Comment{} : found->second;
    out_ += text(comment.above, more_above, code, comment.beside, '\n');
}

}  // namespace sward::io
