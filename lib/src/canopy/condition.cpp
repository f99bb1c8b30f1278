// The public face of the condition: it checks what the host gives, and turns it into integers.
#include "sward/condition.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <type_traits>

#include "canopy/condition_bytes.hpp"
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

/// Those whose centres are in the rectangle, so that chunks that touch share none.
CellRange texels_in(const Rect& rect) {
    const auto edge = [](double metres) {
        checked_number("the rectangle", metres, detail::coordinate_range);
        return static_cast<std::int32_t>(std::ceil(metres * condition_texels_per_metre - 0.5));
    };
    const CellRange texels{{edge(rect.min.x), edge(rect.min.z)}, {edge(rect.max.x), edge(rect.max.z)}};
    if (rect.min.x > rect.max.x || rect.min.z > rect.max.z) throw Failure("the rectangle is inside out");
    return texels;
}

const VarietyRegrowth& known_variety(const ConditionMap& map, VarietyId variety) {
    for (const VarietyRegrowth& known : map.header().regrowth->varieties) {
        if (known.variety == variety) return known;
    }
    throw Failure("there is no variety with the id " + std::to_string(static_cast<std::uint64_t>(variety)));
}

ConditionEdit shaped_edit(const detail::Stands& stands, const Footprint& where, EditKind kind, std::uint32_t value) {
    if (const Status names = detail::check_type_names(stands.types(), where.types); !names) {
        throw Failure(names.error().message);
    }
    ConditionEdit edit = detail::edit_over(where);
    edit.kind = kind;
    edit.value = value;
    for (const std::string& name : where.types) edit.types.push_back(detail::type_key(name));
    std::ranges::sort(edit.types);
    edit.types.erase(std::unique(edit.types.begin(), edit.types.end()), edit.types.end());
    return edit;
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
    return named_call<Result<detail::Bytes>>("save", [&] { return detail::save_texels(map_, texels_in(rect)); });
}

Status Condition::erase(const Rect& rect) {
    return named_call<Status>("erase", [&] { detail::erase_texels(map_, texels_in(rect)); });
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
