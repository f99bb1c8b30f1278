#include "sward/io/condition.hpp"

#include <algorithm>
#include <cmath>

#include "failure.hpp"
#include "sward/condition.hpp"
#include "sward/io/limits.hpp"
#include "world/marks.hpp"

namespace sward::io {
namespace {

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

/// `above` is the last age before this mark.
void check_mark_age(const Mark& mark, std::optional<double> above) {
    if (!mark.age) return;
    if (!takes_age(mark.kind)) fail("only a cut or a burn can have an age");
    if (std::isnan(*mark.age) || *mark.age < 0 || *mark.age > limits::max_mark_age)
        fail("age must be from 0 to ", limits::max_mark_age, " s");
    if (above && *mark.age > *above) fail(oldest_first);
}

}  // namespace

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
