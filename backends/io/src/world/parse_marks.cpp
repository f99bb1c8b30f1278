#include <algorithm>
#include <limits>

#include "sward/io/limits.hpp"
#include "world/marks.hpp"
#include "world/parse.hpp"

namespace sward::io {
namespace {

Range amounts_of(MarkKind kind) {
    return {0, kind == MarkKind::cut ? 8.0 : kind == MarkKind::height_scale ? 2.0 : 1.0};
}

bool takes_image(MarkKind kind) { return kind >= MarkKind::dryness && kind <= MarkKind::height_scale; }

void parse_mark_image(const Value& table, Mark& mark) {
    if (const auto shape = table["shape"]) shape->refuse(mark_header(mark.kind), " has a shape or an image, not both");
    std::vector<std::string_view> keys{"image", "region", "types", "flip_rows", amount_key(mark.kind)};
    if (mark.kind != MarkKind::tint)
        keys.insert(keys.end(), {"channel", "size", "byte_order", "bits", "channels", "header"});
    table.expect_table(keys, mark_header(mark.kind) + " with an image");
    mark.image = MarkImage{.path = table["image"]->path(), .image = parse_image_options(table, table["image"]->path())};
    if (const auto region = table["region"]) mark.image->region = parse_region(*region);
    const std::optional<Value> amount = table[amount_key(mark.kind)];
    if (amount && mark.kind == MarkKind::height_scale) {
        const auto [black, white] = amount->pair(amounts_of(mark.kind), "[black, white]");
        mark.image->black = black;
        mark.amount = white;
    } else if (amount) {
        mark.amount = amount->number(amounts_of(mark.kind));
    }
}

/// What the condition would refuse is refused here, where it has a line.
void check_mark_shape(const Value& table, const Shape& shape) {
    const Area area = value_of(Area::create(shape));
    const Rect& bounds = area.bounds();
    if (std::max(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z) > 1000.0001)
        table.refuse("the shape spans more than 1000 m; split it");
    constexpr std::size_t most_points = 1024;
    const std::optional<Value> typed = table["points"];
    if (!typed) return;
    if (typed->node().children.size() > most_points)
        typed->refuse("the limit is ", most_points, " points; split the shape");
    // A polygon's outline ends with its first point again.
    const std::size_t points = area.points().size() - (std::holds_alternative<Polygon>(shape) ? 1 : 0);
    if (points > most_points)
        typed->refuse("smooth turns its points into ", points, ", and the limit is ", most_points, "; split the shape");
}

void parse_mark_shape(const Value& table, Mark& mark) {
    const std::string what = mark_header(mark.kind);
    const std::string_view key = amount_key(mark.kind);
    std::vector<std::string_view> keys{"types", "soft_edge"};
    if (!key.empty()) keys.push_back(key);
    if (mark.kind == MarkKind::tint) keys.emplace_back("colour");
    if (takes_image(mark.kind)) keys.emplace_back("image");
    if (takes_age(mark.kind)) keys.emplace_back("age");
    mark.shape = parse_shape(table, keys, what);
    check_mark_shape(table, mark.shape);
    if (const auto age = table["age"]) mark.age = age->number({0, limits::max_mark_age});
    if (const auto edge = table["soft_edge"]) mark.soft_edge = edge->number({0, 100});
    if (mark.kind == MarkKind::tint) mark.colour = parse_colour(table.required("colour", what));
    if (!key.empty() && (key != "amount" || table[key]))
        mark.amount = table.required(key, what).number(amounts_of(mark.kind));
}

Mark parse_mark(const Value& table, MarkKind kind, const WorldDescription& world) {
    Mark mark{.kind = kind};
    if (takes_image(kind) && table["image"]) {
        parse_mark_image(table, mark);
    } else {
        parse_mark_shape(table, mark);
    }
    mark.types = parse_type_names(table, world);
    return mark;
}

}  // namespace

double parse_regrowth(const Value& value) {
    constexpr double never = std::numeric_limits<double>::infinity();
    return value.node().is_number() && value.node().number == never ? never : value.number({0.0625, 250'000'000});
}

void parse_condition(const Value& root, WorldDescription& world) {
    if (const auto regrowth = root["regrowth"]) world.condition.regrowth = parse_regrowth(*regrowth);
    std::vector<std::pair<Value, MarkKind>> tables;
    for (std::size_t kind = 0; kind < names::marks.size(); ++kind) {
        const std::optional<Value> list = root[names::marks[kind]];
        if (!list) continue;
        for (const Value& table : list->tables(names::marks[kind]))
            tables.emplace_back(table, static_cast<MarkKind>(kind));
    }
    std::ranges::stable_sort(tables, {}, [](const auto& table) { return table.first.node().line; });
    double above = limits::max_mark_age;
    for (const auto& [table, kind] : tables) {
        const Mark& mark = world.condition.marks.emplace_back(parse_mark(table, kind, world));
        if (mark.age && *mark.age > above) table["age"]->refuse(oldest_first);
        above = mark.age.value_or(above);
    }
}

}  // namespace sward::io
