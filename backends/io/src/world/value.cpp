#include "world/value.hpp"

#include <algorithm>
#include <cmath>

#include "input.hpp"
#include "sward/io/limits.hpp"

namespace sward::io {
namespace {

using Kind = Node::Kind;

std::string shown(const Node& node) {
    switch (node.kind) {
        case Kind::table: return "a table";
        case Kind::array: return text("a list of ", node.children.size());
        case Kind::string: return text("the text ", excerpt(node.string));
        case Kind::integer: return text(node.integer);
        case Kind::real: return text(node.number);
        case Kind::boolean: return node.integer != 0 ? "true" : "false";
        case Kind::date: break;
    }
    return "a date";
}

}  // namespace

void Value::expected(std::string_view what) const { refuse(key_, " must be ", what, ", not ", shown(*node_)); }

bool Value::boolean() const {
    if (node_->kind != Kind::boolean) expected("true or false");
    return node_->integer != 0;
}

double Value::number(Range allowed) const {
    if (!node_->is_number()) expected("a number");
    if (!(node_->number >= allowed.min && node_->number <= allowed.max)) {
        // The limits of a float field are shown as the floats that they are.
        const auto limit = [](double value) {
            return std::abs(value) < 1e6 ? text(static_cast<float>(value)) : text(value);
        };
        expected(text("from ", limit(allowed.min), " to ", limit(allowed.max)));
    }
    return node_->number;
}

std::int64_t Value::integer(Range allowed) const {
    const double value = number(allowed);
    if (value != std::floor(value)) expected("a whole number");
    return static_cast<std::int64_t>(value);
}

std::uint64_t Value::bits() const {
    if (node_->kind == Kind::integer && node_->integer >= 0) return static_cast<std::uint64_t>(node_->integer);
    if (node_->kind == Kind::real) return static_cast<std::uint64_t>(integer({0, 1e15}));
    if (const std::string& hex = node_->string; hex.starts_with("0x")) {
        std::uint64_t value = 0;
        const auto [end, error] = std::from_chars(hex.data() + 2, hex.data() + hex.size(), value, 16);
        if (error == std::errc{} && end == hex.data() + hex.size()) return value;
    }
    expected("a whole number, 0 or more");
}

const std::string& Value::string() const {
    if (node_->kind != Kind::string) expected("text in quotes");
    if (node_->string.empty()) refuse(key_, " is empty");
    if (node_->string.find('\0') != std::string::npos) refuse(key_, " has a zero byte in it");
    return node_->string;
}

const std::string& Value::name() const {
    if (string().size() > limits::max_name_bytes) expected(text("at most ", limits::max_name_bytes, " bytes long"));
    return string();
}

std::filesystem::path Value::path() const {
    constexpr std::size_t longest = 4096;
    if (string().size() > longest) expected(text("at most ", longest, " bytes long"));
    return locate(origin_->folder, string());
}

std::size_t Value::choice(std::span<const std::string_view> names) const {
    const auto name = std::find(names.begin(), names.end(), lower_case(node_->string));
    if (name != names.end()) return static_cast<std::size_t>(name - names.begin());
    std::string all;
    for (const std::string_view one : names) all += text(all.empty() ? "one of \"" : ", \"", one, '"');
    expected(all);
}

std::size_t Value::name_among(std::span<const std::string_view> names, std::string_view what) const {
    const auto name = std::find(names.begin(), names.end(), string());
    if (name == names.end()) refuse("unknown ", what, ' ', excerpt(string()), "; ", advice_on(string(), names));
    return static_cast<std::size_t>(name - names.begin());
}

std::vector<Value> Value::items() const {
    if (node_->kind != Kind::array) expected("a list in [ ]");
    std::vector<Value> items;
    items.reserve(node_->children.size());
    for (const Node& child : node_->children) items.emplace_back(child, key_, *origin_);
    return items;
}

std::array<double, 2> Value::pair(Range allowed, std::string_view form) const {
    if (node_->kind != Kind::array || node_->children.size() != 2) expected(form);
    const std::vector<Value> both = items();
    return {both[0].number(allowed), both[1].number(allowed)};
}

Range Value::range(Range allowed) const {
    const auto [low, high] = pair(allowed, "[low, high]");
    if (low > high) refuse(key_, " must be [low, high], and ", low, " is above ", high);
    return {low, high};
}

Vec2d Value::point() const {
    const auto [x, z] = pair({-limits::max_coordinate, limits::max_coordinate}, "[x, z]");
    return {x, z};
}

Vec2d Value::size(Range allowed) const {
    if (node_->is_number()) return {number(allowed), number(allowed)};
    const auto [x, z] = pair(allowed, "a number or [x, z]");
    return {x, z};
}

void Value::expect_table(std::span<const std::string_view> keys, std::string_view what) const {
    for (const Value& member : members()) {
        const std::string key = british(member.key_);
        if (std::find(keys.begin(), keys.end(), key) == keys.end())
            member.refuse("unknown key ", excerpt(member.key_), " in ", what, "; ", advice_on(key, keys));
        if (const Node* first = node_->find(key); first != member.node_)
            member.refuse(in_quotes(first->key), " and ", in_quotes(member.key_), " are the same key, given twice");
    }
}

std::vector<Value> Value::members() const {
    if (node_->kind != Kind::table) expected("a table");
    std::vector<Value> members;
    members.reserve(node_->children.size());
    for (const Node& child : node_->children) members.emplace_back(child, child.key, *origin_);
    return members;
}

std::vector<Value> Value::tables(std::string_view header) const {
    if (node_->kind == Kind::table) refuse(key_, " is a list, so each one starts with two brackets: [[", header, "]]");
    return items();
}

std::optional<Value> Value::operator[](std::string_view key) const {
    const Node* child = node_->find(key);
    return child == nullptr ? std::nullopt : std::optional(Value(*child, child->key, *origin_));
}

Value Value::required(std::string_view key, std::string_view what) const {
    const std::optional<Value> value = (*this)[key];
    if (!value) refuse(what, " needs the key \"", key, '"');
    return *value;
}

}  // namespace sward::io
