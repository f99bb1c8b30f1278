#include "world/marks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "image/plane.hpp"
#include "sward/condition.hpp"
#include "sward/io/limits.hpp"
#include "world/idle_keys.hpp"
#include "world/names.hpp"
#include "world/parse.hpp"

namespace sward::io {
namespace {

std::string mark_header(MarkKind kind) { return text("[[", names::marks[static_cast<std::size_t>(kind)], "]]"); }

Range amounts_of(MarkKind kind) {
    return {0, kind == MarkKind::cut ? 8.0 : kind == MarkKind::height_scale ? 2.0 : 1.0};
}

bool takes_age(MarkKind kind) { return kind == MarkKind::cut || kind == MarkKind::burn; }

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
    const Rect bounds = value_of(Area::create(shape)).bounds();
    if (std::max(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z) > 1000.0001)
        table.refuse("the shape spans more than 1000 m; split it");
    if (const auto points = table["points"]; points && points->node().children.size() > 1024)
        points->refuse("the limit is 1024 points; split the shape");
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

MarkPixels read_mark_pixels(Input& input, const Mark& mark, const ImageHeader& header,
                            std::vector<std::string>& notes) {
    const MarkImage& image = *mark.image;
    const bool is_tint = mark.kind == MarkKind::tint;
    const bool has_alpha = header.channels == 2 || header.channels >= 4;
    std::vector<ImageOptions> channels(is_tint ? (has_alpha ? 4 : 3) : 1, image.image);
    for (std::size_t i = 0; is_tint && i < channels.size(); ++i) channels[i].channel = static_cast<Channel>(i);
    const std::vector<Plane> planes = read_weight_planes(input, extension_of(image.path), channels);
    for (const std::string& note : planes[0].header.notes) notes.push_back(text(image.path, ": ", note));

    const std::size_t stride = is_tint ? 4 : 1;
    MarkPixels pixels{.size = {header.width, header.height}};
    pixels.bytes.assign(stride * planes[0].size(), 255);
    for (std::size_t channel = 0; channel < planes.size(); ++channel) {
        const auto& samples = std::get<Buffer<std::uint8_t>>(planes[channel].samples);
        for (std::size_t i = 0; i < planes[0].size(); ++i) pixels.bytes[stride * i + channel] = samples[i];
    }
    return pixels;
}

Status paint_mark(const Mark& mark, Condition& condition) {
    if (!mark.image->pixels) return Error{"the image has not been loaded"};
    const MarkPixels& pixels = *mark.image->pixels;
    const ConditionImage image{pixels.rect, pixels.size, pixels.bytes, mark.types};
    switch (mark.kind) {
        case MarkKind::dryness: return condition.paint_dryness(image, {0, mark.amount});
        case MarkKind::tint: return condition.paint_tint(image, mark.amount);
        case MarkKind::height_scale: return condition.paint_height_scale(image, {mark.image->black, mark.amount});
        default: return Error{"only a dryness, a tint or a height scale can have an image"};
    }
}

void make_mark(const Mark& mark, Condition& condition) {
    if (mark.image) {
        within(mark.image->path, [&] { require(paint_mark(mark, condition)); });
        return;
    }
    const Footprint where{mark.shape, mark.soft_edge, mark.types};
    switch (mark.kind) {
        case MarkKind::cut: value_of(condition.cut(where, mark.amount)); return;
        case MarkKind::burn: return require(condition.burn(where, mark.amount));
        case MarkKind::dryness: return require(condition.set_dryness(where, mark.amount));
        case MarkKind::tint: return require(condition.set_tint(where, mark.colour, mark.amount));
        case MarkKind::height_scale: return require(condition.set_height_scale(where, mark.amount));
        case MarkKind::clear: return require(condition.clear(where));
    }
    fail("a mark is of no known kind");
}

constexpr std::string_view oldest_first =
    "age is more than an age above it; tables act in order, so put the oldest first";

/// `above` is the last age before this mark.
void check_mark_age(const Mark& mark, std::optional<double> above) {
    if (!mark.age) return;
    if (!takes_age(mark.kind)) fail("only a cut or a burn can have an age");
    if (std::isnan(*mark.age) || *mark.age < 0 || *mark.age > limits::max_mark_age)
        fail("age must be from 0 to 100000000 s");
    if (above && *mark.age > *above) fail(oldest_first);
}

}  // namespace

Rect parse_region(const Value& value) {
    if (value.node().kind != Node::Kind::array || value.node().children.size() != 4) value.expected("[x0, z0, x1, z1]");
    const std::vector<Value> items = value.items();
    const auto at = [&](std::size_t i) { return items[i].number({-limits::max_coordinate, limits::max_coordinate}); };
    const Rect rect{{at(0), at(1)}, {at(2), at(3)}};
    if (std::min(rect.max.x - rect.min.x, rect.max.z - rect.min.z) < 0.1)
        value.refuse("region must be [x0, z0, x1, z1], with x1 and z1 at least 0.1 m beyond x0 and z0");
    return rect;
}

std::string_view amount_key(MarkKind kind) {
    return names::list("height", "amount", "amount", "amount", "scale", "").at(static_cast<std::size_t>(kind));
}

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

void load_mark_images(WorldCondition& condition, const std::optional<Rect>& terrain,
                      const std::function<Input(const std::filesystem::path&)>& open,
                      std::vector<std::string>& findings, std::vector<std::string>& notes) {
    for (Mark& mark : condition.marks) {
        if (!mark.image) continue;
        MarkImage& image = *mark.image;
        within(image.path, [&] {
            if (!image.region && !terrain)
                fail("there is no heightmap for it to cover, so its ", mark_header(mark.kind),
                     " needs region = [x0, z0, x1, z1]");
            Input first = open(image.path);
            const ImageHeader header = inspect_image(first, extension_of(image.path), image.image);
            Input input = open(image.path);
            MarkPixels pixels = read_mark_pixels(input, mark, header, notes);
            for (const std::string& note : notes_on_idle_options(image.image, header))
                notes.push_back(text(image.path, ": ", note));
            pixels.rect = image.region ? *image.region : *terrain;
            if (terrain && !terrain->overlaps(pixels.rect))
                notes.push_back(text(image.path, ": its region is off the terrain"));
            findings.push_back(text(image.path, ": ", describe(header), ", for ", mark_header(mark.kind)));
            image.pixels = std::make_shared<const MarkPixels>(std::move(pixels));
        });
    }
}

bool grows_back(const WorldCondition& world) {
    return (world.regrowth && std::isfinite(*world.regrowth)) ||
           std::ranges::any_of(world.variety_regrowth, [](const auto& own) { return std::isfinite(own.second); });
}

Result<Rect> ground_under(const Mark& mark) {
    if (mark.image && mark.image->pixels) return mark.image->pixels->rect;
    const Result<Area> area = Area::create(mark.shape);
    if (!area) return area.error();
    const auto [low, high] = area->bounds();
    const double margin = mark.soft_edge + 0.125;  // paint is smoothed over a texel
    return Rect{{low.x - margin, low.z - margin}, {high.x + margin, high.z + margin}};
}

Status apply_mark(const Mark& mark, Condition& condition) {
    return without_exceptions([&]() -> Status {
        check_mark_age(mark, std::nullopt);
        if (mark.age.value_or(0) > 0) fail("a mark with an age can't be made now: give it to apply_condition");
        make_mark(mark, condition);
        return {};
    });
}

Status apply_condition(const WorldCondition& world, Condition& condition, const std::optional<Rect>& region) {
    return without_exceptions([&]() -> Status {
        if (world.regrowth) require(condition.set_regrowth(*world.regrowth));
        for (const auto& [variety, seconds] : world.variety_regrowth) require(condition.set_regrowth(variety, seconds));

        const auto end = world.marks.end();
        const auto has_age = [](const Mark& mark) { return mark.age.has_value(); };
        auto dated = std::find_if(world.marks.begin(), end, has_age);  // the next that has an age
        const double oldest = dated == end ? 0 : *dated->age;
        const double start = condition.time();
        std::optional<double> above;
        const auto for_mark = [&](auto mark, const auto& step) {
            const Status done = without_exceptions([&]() -> Status {
                step();
                return {};
            });
            if (done || mark->kind > MarkKind::clear) return require(done);
            const auto number = std::ranges::count(world.marks.begin(), mark + 1, mark->kind, &Mark::kind);
            within(text(mark_header(mark->kind), " number ", number), [&] { require(done); });
        };
        for (auto mark = world.marks.begin(); mark != end; ++mark) {
            for_mark(mark, [&] { check_mark_age(*mark, above); });
            if (mark->age) above = mark->age;
        }
        for (auto mark = world.marks.begin(); mark != end; ++mark) {
            if (dated < mark) dated = std::find_if(mark, end, has_age);
            for_mark(mark, [&] {
                const double time = start + (oldest - (dated == end ? 0 : *dated->age));
                if (time > condition.time()) require(condition.set_time(time));
                if (!region || value_of(ground_under(*mark)).overlaps(*region)) make_mark(*mark, condition);
            });
        }
        return oldest > 0 ? condition.set_time(start + oldest) : Status{};
    });
}

}  // namespace sward::io
