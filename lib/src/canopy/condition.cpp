// The public face of the condition: it checks what the host gives, and turns it into integers.
#include "sward/condition.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <type_traits>

#include "canopy/condition_bytes.hpp"
#include "canopy/condition_image.hpp"
#include "canopy/harvest.hpp"
#include "scheduler/terrain.hpp"
#include "support/checks.hpp"

namespace sward {
namespace {

using detail::ConditionEdit;
using detail::ConditionMap;
using detail::EditKind;
using detail::Failure;

/// Turns what `body` throws into an error that names the call.
template <class Outcome, class Body>
Outcome named_call(const char* call, const Body& body) noexcept {
    try {
        try {
            if constexpr (std::is_same_v<Outcome, Status>) {
                body();
                return {};
            } else {
                return body();
            }
        } catch (const Failure& failure) {
            return Error{std::string(call) + ": " + failure.what(), failure.kind()};
        }
    } catch (...) {
        return detail::current_error();
    }
}

double checked_number(const char* name, double value, Range range) {
    if (value >= range.min && value <= range.max) return value;
    throw Failure(std::string(name) + " must be between " + detail::text_of(range.min) + " and " +
                  detail::text_of(range.max) + ", not " + detail::text_of(value));
}

std::uint32_t in_steps(const char* name, double value, double most, double steps_per_unit) {
    return static_cast<std::uint32_t>(std::floor(checked_number(name, value, {0, most}) * steps_per_unit + 0.5));
}

std::uint32_t regrowth_steps(double seconds) {
    if (seconds == std::numeric_limits<double>::infinity()) return detail::never;
    constexpr double least = 1.0 / condition_steps_per_second;
    checked_number("seconds", seconds, {least, detail::max_game_seconds});
    return in_steps("seconds", seconds, detail::max_game_seconds, condition_steps_per_second);
}

const VarietyRegrowth& known_variety(const ConditionMap& map, VarietyId variety) {
    for (const VarietyRegrowth& known : map.header().regrowth->varieties) {
        if (known.variety == variety) return known;
    }
    throw Failure("there is no variety with the id " + std::to_string(static_cast<std::uint64_t>(variety)));
}

std::vector<TypeKey> keys_named(const detail::Stands& stands, std::span<const std::string> names) {
    if (const Status known = detail::check_type_names(stands.types(), names); !known) {
        throw Failure(known.error().message);
    }
    std::vector<TypeKey> keys(names.size());
    std::ranges::transform(names, keys.begin(), detail::type_key);
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    return keys;
}

ConditionEdit shaped_edit(const detail::Stands& stands, const Footprint& where, EditKind kind, std::uint32_t value) {
    std::vector<TypeKey> types = keys_named(stands, where.types);
    ConditionEdit edit = detail::edit_over(where);
    edit.kind = kind;
    edit.value = value;
    edit.types = std::move(types);
    return edit;
}

void paint_checked(ConditionMap& map, const detail::Stands& stands, const ConditionImage& image, EditKind kind,
                   Range values) {
    for (const double value : {values.min, values.max})
        checked_number(kind == EditKind::tint ? "amount" : "values", value,
                       {0, kind == EditKind::height_scale ? 2.0 : 1.0});
    for (const double side : {1.0 * image.size.x, 1.0 * image.size.z}) checked_number("size", side, {1, 1 << 20});
    const std::uint64_t bytes = std::uint64_t{image.size.x} * image.size.z * (kind == EditKind::tint ? 4 : 1);
    if (image.pixels.size() != bytes) {
        throw Failure("pixels holds " + std::to_string(image.pixels.size()) + " bytes, and its size needs " +
                      std::to_string(bytes));
    }
    if (detail::is_empty(detail::texels_in(image.rect))) throw Failure("the rectangle is empty");
    detail::paint_image(map, image, {kind, values, keys_named(stands, image.types)});
}

/// With stands, it returns what the edit took of them.
Harvest make_edit(ConditionMap& map, ConditionEdit edit, const detail::Stands* stands = nullptr) {
    edit.time = map.now();
    detail::check_edit(edit);
    ConditionMap::Transaction change(map);
    change.take_the_lead(detail::digest_of(edit));
    const std::size_t regrown = change.replaced().size();
    change.apply(edit);
    Harvest harvest = stands ? detail::harvest_of(*stands, map, edit, change.replaced().subspan(regrown)) : Harvest{};
    change.commit();
    return harvest;
}

}  // namespace

Status Condition::set_time(double seconds) {
    return named_call<Status>("set_time", [&] {
        if (checked_number("seconds", seconds, {0, detail::max_game_seconds}) < time()) {
            throw Failure("time runs backwards, from " + detail::text_of(time()) + " to " + detail::text_of(seconds) +
                          " s");
        }
        ConditionMap::Transaction change(map_);
        change.header().seconds = seconds;
        if (!change.header().is_follower) change.advance(map_.now());
        change.commit();
    });
}

double Condition::time() const noexcept { return map_.header().seconds; }

Result<Harvest> Condition::cut(const Footprint& where, double height) {
    return named_call<Result<Harvest>>("cut", [&] {
        return make_edit(map_, shaped_edit(stands_, where, EditKind::cut, in_steps("height", height, 8, 500)),
                         &stands_);
    });
}

Status Condition::burn(const Footprint& where, double amount) {
    return named_call<Status>("burn", [&] {
        make_edit(map_,
                  shaped_edit(stands_, where, EditKind::burn, in_steps("amount", amount, 1, detail::full_strength)));
    });
}

Status Condition::set_dryness(const Footprint& where, double dryness) {
    return named_call<Status>("set_dryness", [&] {
        make_edit(map_, shaped_edit(stands_, where, EditKind::dryness, in_steps("dryness", dryness, 1, 255)));
    });
}

Status Condition::set_tint(const Footprint& where, Rgb colour, double amount) {
    return named_call<Status>("set_tint", [&] {
        const std::uint32_t alpha = in_steps("amount", amount, 1, 255);
        const auto channel = [alpha](float linear) {
            return in_steps("colour", std::sqrt(checked_number("colour", linear, {0, 1})), 1, alpha);
        };
        const std::uint32_t tint = channel(colour.r) | channel(colour.g) << 8 | channel(colour.b) << 16 | alpha << 24;
        make_edit(map_, shaped_edit(stands_, where, EditKind::tint, tint));
    });
}

Status Condition::set_height_scale(const Footprint& where, double scale) {
    return named_call<Status>("set_height_scale", [&] {
        make_edit(map_, shaped_edit(stands_, where, EditKind::height_scale, in_steps("scale", scale, 2, 100)));
    });
}

Status Condition::paint_dryness(const ConditionImage& image, Range values) {
    return named_call<Status>("paint_dryness", [&] { paint_checked(map_, stands_, image, EditKind::dryness, values); });
}

Status Condition::paint_height_scale(const ConditionImage& image, Range values) {
    return named_call<Status>("paint_height_scale",
                              [&] { paint_checked(map_, stands_, image, EditKind::height_scale, values); });
}

Status Condition::paint_tint(const ConditionImage& image, double amount) {
    return named_call<Status>("paint_tint", [&] { paint_checked(map_, stands_, image, EditKind::tint, {0, amount}); });
}

Status Condition::clear(const Footprint& where) {
    return named_call<Status>("clear", [&] { make_edit(map_, shaped_edit(stands_, where, EditKind::clear, 0)); });
}

Status Condition::set_regrowth(double seconds) {
    return named_call<Status>("set_regrowth",
                              [&] { make_edit(map_, {.kind = EditKind::regrowth, .value = regrowth_steps(seconds)}); });
}

Status Condition::set_regrowth(VarietyId variety, double seconds) {
    return named_call<Status>("set_regrowth", [&] {
        known_variety(map_, variety);
        make_edit(map_, {.kind = EditKind::variety_regrowth, .value = regrowth_steps(seconds), .variety = variety});
    });
}

Result<ConditionSample> Condition::at(Vec2d point, VarietyId variety) const {
    return named_call<Result<ConditionSample>>("at", [&] {
        namespace glsl = detail::glsl;
        for (const double metres : {point.x, point.z}) checked_number("point", metres, detail::coordinate_range);
        const VarietyRegrowth& known = known_variety(map_, variety);
        const detail::TexelPlace place = detail::texel_at(point);
        const detail::TexelState state = detail::LayerView(map_.tile(place.tile), known.type).at(place.texel);
        const std::uint32_t now = map_.now();
        const float newer = glsl::sward_unhealed(state.cuts, state.cut_time, now, known.rate);
        const float older = glsl::sward_unhealed(state.cuts >> 16, state.older_cut_time, now, known.rate);
        const float burnt = glsl::sward_burn(state, now, known.rate);
        const float cut = std::max(newer, older);
        return ConditionSample{
            .cut = cut,
            .cut_height = cut == 0 ? 0 : glsl::sward_cut_level(older >= newer ? state.cuts >> 16 : state.cuts),
            .burn = burnt,
            .burn_age = burnt == 0 ? 0 : static_cast<double>(now - state.burn_time) / condition_steps_per_second,
            .dryness = glsl::sward_dryness(state),
            .tint = {glsl::sward_tint(state, 0), glsl::sward_tint(state, 1), glsl::sward_tint(state, 2)},
            .tint_amount = glsl::sward_tint_amount(state),
            .height_scale = glsl::sward_height_scale(state)};
    });
}

Result<std::vector<std::byte>> Condition::save() const {
    return named_call<Result<detail::Bytes>>("save", [&] { return detail::save_whole(map_); });
}

Result<std::vector<std::byte>> Condition::save(const Rect& rect) const {
    return named_call<Result<detail::Bytes>>("save",
                                             [&] { return detail::save_texels(map_, detail::texels_in(rect)); });
}

Status Condition::erase(const Rect& rect) {
    return named_call<Status>("erase", [&] { detail::erase_texels(map_, detail::texels_in(rect)); });
}

Status Condition::load(std::span<const std::byte> saved) {
    return named_call<Status>("load", [&] { detail::load_saved(map_, saved); });
}

ConditionVersion Condition::version() const noexcept { return map_.header().version; }

Result<std::vector<std::byte>> Condition::changes_since(ConditionVersion version) const {
    return named_call<Result<detail::Bytes>>("changes_since", [&] { return detail::save_changes(map_, version); });
}

Status Condition::apply_changes(std::span<const std::byte> changes) {
    return named_call<Status>("apply_changes", [&] { detail::load_changes(map_, changes); });
}

Status Condition::set_limits(const ConditionLimits& limits) {
    return named_call<Status>("set_limits", [&] { map_.set_limits(limits); });
}

ConditionStats Condition::stats() const noexcept { return map_.stats(); }

}  // namespace sward
