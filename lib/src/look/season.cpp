#include "sward/season.hpp"

#include <algorithm>
#include <cmath>

#include "sward/blade_texture.hpp"
#include "sward/detail/errors.hpp"

namespace sward {
namespace {
namespace seasons {

constexpr Field<Season> table[] = {
    {"phase", &Season::phase, Season::spring, Season::next_spring,
     "0 is spring, 1 summer, 2 autumn, 3 frost and 4 spring again"},
};

/// A colour that a season draws another towards, and how far.
struct Dye {
    Rgb colour;
    float amount = 0;
};

/// The height of a season. The defaults change nothing.
struct Peak {
    Dye root;
    Dye tip;
    Dye dry;
    Dye wash;  // of meshes
    float dryness = 0;
    float dryness_amount = 0;
    float height = 1;
    float growth = 1;
    float curve = 1;
    float added_lean = 0;
    float sheen = 1;
    float translucency = 1;
    float occlusion = 1;
    float pliancy = 1;
    float ragged = 1;
    float dry_tips = 1;
};

constexpr Peak peaks[] = {
    {.root = {{0.045F, 0.13F, 0.02F}, 0.7F},
     .tip = {{0.17F, 0.36F, 0.06F}, 0.8F},
     .wash = {{0.13F, 0.3F, 0.04F}, 0.8F},
     .dryness = 0.03F,
     .dryness_amount = 0.92F,
     .height = 0.62F,
     .growth = 0.65F,
     .curve = 0.7F,
     .translucency = 1.15F,
     .ragged = 0.5F,
     .dry_tips = 0.1F},
    {},
    {.root = {{0.085F, 0.085F, 0.025F}, 0.8F},
     .tip = {{0.36F, 0.29F, 0.095F}, 0.8F},
     .dry = {{0.39F, 0.17F, 0.06F}, 0.8F},
     .wash = {{0.22F, 0.12F, 0.045F}, 0.88F},
     .dryness = 0.4F,
     .dryness_amount = 0.75F,
     .growth = 0.95F,
     .curve = 1.2F,
     .added_lean = 3,
     .sheen = 0.6F,
     .translucency = 0.85F,
     .ragged = 1.4F,
     .dry_tips = 1.7F},
    {.root = {{0.1F, 0.15F, 0.12F}, 0.9F},
     .tip = {{0.58F, 0.7F, 0.83F}, 0.95F},
     .dry = {{0.52F, 0.47F, 0.38F}, 0.92F},
     .wash = {{0.5F, 0.55F, 0.62F}, 1},
     .dryness = 0.3F,
     .dryness_amount = 0.9F,
     .height = 0.85F,
     .growth = 0.85F,
     .curve = 1.5F,
     .added_lean = 6,
     .translucency = 0.5F,
     .occlusion = 0.75F,
     .pliancy = 0.45F,
     .ragged = 1.6F,
     .dry_tips = 0},
};

/// Exact where the share is 0.
float between(float a, float b, float share) { return a + (b - a) * share; }

float luminance(const Rgb& colour) { return 0.2126F * colour.r + 0.7152F * colour.g + 0.0722F * colour.b; }

/// Lays a peak over a look. Each of the two peaks around a phase is measured from the look as it was given.
class Turning {
public:
    explicit Turning(Look& look) : look_(look), given_(look) {}

    void add(const Peak& peak, float weight) {
        dye(&Look::root_colour, peak.root, weight);
        dye(&Look::tip_colour, peak.tip, weight);
        dye(&Look::dry_colour, peak.dry, weight);
        move(&Look::dryness, between(given_.dryness, peak.dryness, peak.dryness_amount), weight);
        move(&Look::height, given_.height * peak.height, weight);
        move(&Look::growth, given_.growth * peak.growth, weight);
        move(&Look::curve, given_.curve * peak.curve, weight);
        move(&Look::lean, given_.lean + peak.added_lean, weight);
        move(&Look::sheen, given_.sheen * peak.sheen, weight);
        move(&Look::translucency, given_.translucency * peak.translucency, weight);
        move(&Look::occlusion, given_.occlusion * peak.occlusion, weight);
        move(&Look::stiffness, between(1, given_.stiffness, peak.pliancy), weight);
        move(&Look::ragged, std::min(given_.ragged * peak.ragged, 1.0F), weight);
        move(&Look::dry_tips, std::min(given_.dry_tips * peak.dry_tips, 1.0F), weight);
        wash(peak.wash, weight);
    }

private:
    void move(float Look::* field, float to, float weight) { look_.*field += (to - given_.*field) * weight; }

    /// A grass that is darker or paler than most stays so, which keeps a world's types apart.
    void dye(Rgb Look::* field, const Dye& dye, float weight) {
        const float shade = std::sqrt(std::clamp(luminance(given_.*field) / luminance(Look{}.*field), 0.5F, 1.4F));
        for (float Rgb::* channel : {&Rgb::r, &Rgb::g, &Rgb::b})
            look_.*field.*channel += (dye.colour.*channel * shade - given_.*field.*channel) * (dye.amount * weight);
    }

    /// The season's colour covers its share of the look's own wash, as it does of the rest.
    void wash(const Dye& dye, float weight) {
        const float share = dye.amount * weight;
        if (share == 0) return;
        const float before = look_.wash;
        look_.wash += share * (1 - given_.wash);
        for (float Rgb::* channel : {&Rgb::r, &Rgb::g, &Rgb::b}) {
            float& colour = look_.wash_colour.*channel;
            colour = (colour * before + share * (dye.colour.*channel - given_.wash * given_.wash_colour.*channel)) /
                     look_.wash;
        }
    }

    Look& look_;
    Look given_;
};

void keep_in_range(Look& look) {
    for (const Field<Look>& field : look_fields()) {
        const auto keep = [&](float& value) { value = std::clamp(value, field.min, field.max); };
        if (const auto* number = std::get_if<float Look::*>(&field.member)) keep(look.**number);
        if (const auto* colour = std::get_if<Rgb Look::*>(&field.member)) {
            for (float Rgb::* channel : {&Rgb::r, &Rgb::g, &Rgb::b}) keep(look.**colour.*channel);
        }
    }
}

}  // namespace seasons
}  // namespace

std::span<const Field<Season>> season_fields() { return seasons::table; }

Status validate(const Season& season) {
    return detail::without_exceptions([&] { return check_fields("season.", season_fields(), season); });
}

Look in_season(Look look, const Season& season) {
    const bool is_valid = season.phase >= Season::spring && season.phase <= Season::next_spring;
    if (!is_valid || season.phase == Season::summer || look.seasonal == 0) return look;
    constexpr std::size_t count = std::size(seasons::peaks);
    const auto last = static_cast<std::size_t>(season.phase);
    const float since = season.phase - static_cast<float>(last);
    const float next = since * since * (3 - 2 * since);
    // A blade's texture keeps its pattern, and its colours turn as the look's own would.
    const BladeColours colours = blade_colours(look);
    look.root_colour = colours.root;
    look.tip_colour = colours.tip;
    if (look.blade_texture) look.texture_blend = 0;
    seasons::Turning turning(look);
    turning.add(seasons::peaks[last % count], (1 - next) * look.seasonal);
    turning.add(seasons::peaks[(last + 1) % count], next * look.seasonal);
    seasons::keep_in_range(look);
    return look;
}

}  // namespace sward
