#include <cmath>

#include "look/plant_recipes.hpp"

namespace sward::detail {
namespace {

/// The nth of a tuft's culms, each `drop` shorter than the one before.
Arc culm_of(Dice& dice, int nth, float tallest, float drop, float bend) {
    const auto rank = static_cast<float>(nth);
    return {.length = (tallest - drop * rank) * dice(0.95F, 1.04F),
            .heading = spiral(nth) + dice(-35, 35),
            .tilt = 1 + 1.5F * rank + dice(0, 2.5F),
            .bend = bend * dice(0.5F, 1.4F),
            .lateness = 2};
}

/// A long leaf that leaves a culm at `t` and arches over.
void add_flag_leaf(Shoot& shoot, const Arc& culm, float t, Dice dice, float length, float width, const Shades& shades) {
    if (shoot.level() >= 2) return;
    const Arc midrib{culm.at(t), length * dice(0.8F, 1.2F), dice(0, 360), dice(12, 35), dice(50, 120)};
    shoot.add_leaf(midrib, {width, shades, shoot.by_level(4, 2, 0, 0)});
}

/// An ear that is too far to need its picture.
void add_far_ear(Shoot& shoot, const Arc& ear, float width, const Shades& shades) {
    const bool is_last = shoot.level() == 3;
    shoot.add_spot(Stuff::head, is_last ? SpotShape::peak : SpotShape::diamond,
                   {ear.at(0.5F), ear.direction(0.5F), width, ear.length, shades});
}

/// Locks of hair that spring from one point. The outer ones are the shorter.
void add_cotton_tuft(Shoot& shoot, const Arc& tuft, Dice dice) {
    constexpr Shades white{{0.3F, 0.29F, 0.26F}, {0.6F, 0.6F, 0.59F}};
    constexpr Shades shaded{{0.76F, 0.75F, 0.72F}, {0.84F, 0.84F, 0.84F}};
    const float size = tuft.length;
    if (shoot.level() >= 2) {
        const bool is_last = shoot.level() == 3;
        shoot.add_spot(Stuff::head, is_last ? SpotShape::wedge : SpotShape::diamond,
                       {tuft.at(0.45F),
                        tuft.direction(0.5F),
                        0.9F * size,
                        0.95F * size,
                        {white.base, white.at(is_last ? 0.7F : 1)}});
        return;
    }
    const int locks = shoot.by_level(9, 3, 0, 0);
    for (int lock = 0; lock < locks; ++lock) {
        const float outward = std::sqrt(share(lock, locks));
        const float angle = radians(95 * outward);
        const Float3 axis = tuft.direction(0.5F) * std::cos(angle) + tuft.across(0.5F, spiral(lock)) * std::sin(angle);
        const float reach = size * (1 - 0.42F * outward) * dice(0.88F, 1.12F);
        shoot.add_spot(Stuff::picture, SpotShape::square,
                       {tuft.at(0.16F) + axis * (0.36F * reach), axis, reach * shoot.by_level(0.7F, 0.95F, 0.0F, 0.0F),
                        reach, shaded * dice(0.85F, 1)});
    }
    if (shoot.level() > 0) return;
    constexpr Float3 scales{0.07F, 0.055F, 0.035F};
    shoot.add_body(Stuff::solid, tuft, 4, {{-0.12F, 0, scales}, {0.06F, 0.004F, scales}, {0.3F, 0, white.base}});
}

/// Two ranks of plump grains, each with its awn.
void add_grains(Shoot& shoot, const Arc& ear, Dice dice, const Shades& husk) {
    constexpr int grains = 13;
    const float plane = dice(0, 180);
    for (int grain = 0; grain < grains; ++grain) {
        const float t = 0.86F * share(grain, grains);
        const Float3 out = ear.across(t, plane + 180 * static_cast<float>(grain) + dice(-35, 35));
        const Float3 way = ear.direction(t) + out * (0.42F - 0.3F * t);
        const float tilt = std::acos(way.y / length(way)) / radians(1);
        const Arc spikelet{ear.at(t) + out * 0.001F, 0.023F, std::atan2(way.x, way.z) / radians(1), tilt};
        const Shades own = husk * dice(0.8F, 1.1F);
        shoot.add_body(Stuff::head, spikelet, 3,
                       {{0, 0, own.base * 0.35F}, {0.5F, 0.0052F, own.at(0.55F)}, {1, 0, own.tip}});
        Arc awn = spikelet.continued(dice(0.045F, 0.07F));
        awn.start = spikelet.at(0.9F);
        shoot.add_ribbon(Stuff::head, awn, {0.001F, 0, {own.tip, own.tip}, 1});
    }
}

}  // namespace

void grow_cotton_grass(Shoot& shoot, const Dice& plant) {
    constexpr Shades stem{{0.08F, 0.1F, 0.025F}, {0.2F, 0.21F, 0.06F}};
    for (int nth = 0; nth < 2; ++nth) {
        Dice dice = plant.of(nth);
        Arc culm = culm_of(dice, nth, 0.56F, 0.1F, 24);
        culm.tilt *= 2;
        if (shoot.level() < 3 || nth == 0) shoot.add_stem(culm, {0.003F, 0.002F, stem, shoot.by_level(4, 2, 1, 1)});
        const float size = dice(0.048F, 0.066F);
        add_cotton_tuft(shoot, culm.continued(size, dice(10, 70)), dice.of(0));
    }
}

void grow_plume(Shoot& shoot, const Dice& plant) {
    constexpr Shades straw{{0.17F, 0.17F, 0.05F}, {0.36F, 0.29F, 0.11F}};
    constexpr Shades silver{{0.44F, 0.35F, 0.23F}, {0.66F, 0.6F, 0.5F}};
    for (int nth = 0; nth < shoot.by_level(3, 3, 3, 2); ++nth) {
        Dice dice = plant.of(nth);
        const Arc culm = culm_of(dice, nth, 1.08F, 0.14F, 11);
        const Arc head = culm.continued(0.38F, dice(30, 55));
        if (shoot.level() < 3 || nth == 0) shoot.add_stem(culm, {0.005F, 0.003F, straw, shoot.by_level(4, 2, 1, 1)});
        add_flag_leaf(shoot, culm, 0.62F, dice.of(0), 0.42F, 0.013F, straw * 0.85F);
        if (shoot.level() == 3) {
            add_far_ear(shoot, head, 0.1F, silver * 0.94F);
            continue;
        }
        // Tassels spring from the top of the culm, and are all swept one way.
        const int tassels = shoot.by_level(9, 4, 2, 0);
        const float width = shoot.by_level(0.024F, 0.04F, 0.064F, 0.0F);
        for (int tassel = 0; tassel < tassels; ++tassel) {
            Dice own = dice.of(1 + tassel);
            const float low = share(tassel, tassels);
            const Arc arc{.start = culm.at(1 - 0.07F * low),
                          .length = head.length * (1 - 0.3F * low) * own(0.9F, 1.05F),
                          .heading = head.heading + 75 * std::sin(radians(spiral(tassel))),
                          .tilt = head.tilt - 8 + 16 * low,
                          .bend = head.bend * (0.6F + 1.3F * low) * own(0.8F, 1.2F),
                          .lateness = 1.6F};
            shoot.add_ribbon(Stuff::picture, arc, {width, width, Shades{} * own(0.85F, 1), shoot.by_level(5, 3, 1, 1)});
        }
    }
}

void grow_seed_head(Shoot& shoot, const Dice& plant) {
    constexpr Shades stem{{0.1F, 0.17F, 0.035F}, {0.22F, 0.28F, 0.075F}};
    constexpr Shades pale{{0.55F, 0.6F, 0.5F}, {0.95F, 0.86F, 0.88F}};
    for (int nth = 0; nth < 2; ++nth) {
        Dice dice = plant.of(nth);
        const Arc culm = culm_of(dice, nth, 0.87F, 0.12F, 15);
        const Arc head = culm.continued(0.17F, dice(15, 45));
        if (shoot.level() < 3 || nth == 0) shoot.add_stem(culm, {0.0035F, 0.002F, stem, shoot.by_level(5, 2, 1, 1)});
        if (shoot.level() >= 2) {
            add_far_ear(shoot, head, 0.017F, {{0.2F, 0.21F, 0.075F}, {0.34F, 0.28F, 0.13F}});
            continue;
        }
        const float width = shoot.by_level(0.022F, 0.032F, 0.0F, 0.0F);
        shoot.add_ribbon(Stuff::picture, head, {width, width, pale, shoot.by_level(3, 2, 0, 0)});
        for (int branch = 0; branch < shoot.by_level(5, 0, 0, 0); ++branch) {
            const float up = 0.11F * static_cast<float>(branch);
            const Arc arc{head.at(up), 0.085F - 0.08F * up, head.heading + spiral(branch), dice(24, 46), dice(20, 55)};
            shoot.add_ribbon(Stuff::picture, arc, {0.013F, 0.013F, pale, 2});
        }
    }
}

void grow_bulrush(Shoot& shoot, const Dice& plant) {
    constexpr Shades green{{0.06F, 0.11F, 0.03F}, {0.15F, 0.22F, 0.06F}};
    constexpr Shades velvet{{0.05F, 0.022F, 0.01F}, {0.095F, 0.042F, 0.017F}};
    constexpr Float3 buff{0.36F, 0.27F, 0.11F};
    Dice dice = plant.of(0);
    const Arc culm = culm_of(dice, 0, 1.58F, 0, 5);
    const Arc head = culm.continued(dice(0.17F, 0.23F), 1);
    const float radius = dice(0.014F, 0.017F);
    shoot.add_stem(culm, {0.012F, 0.007F, green, shoot.by_level(4, 2, 1, 1)});
    if (shoot.level() >= 2) {
        shoot.add_spot(Stuff::head, SpotShape::square,
                       {head.at(0.5F), head.direction(0), 2 * radius, head.length, velvet});
    } else {
        shoot.add_body(Stuff::head, head, shoot.by_level(9, 5, 0, 0),
                       {{0, 0, velvet.base},
                        {0.025F, 0.75F * radius, velvet.base},
                        {0.1F, radius, velvet.at(0.4F)},
                        {0.9F, radius, velvet.tip},
                        {0.975F, 0.7F * radius, velvet.tip},
                        {1, 0, velvet.tip}});
    }
    if (shoot.level() < 3) shoot.add_ribbon(Stuff::solid, head.continued(0.12F, 8), {0.006F, 0, {buff, buff}, 1});
    for (int leaf = 0; leaf < shoot.by_level(3, 2, 0, 0); ++leaf) {
        const Arc midrib{culm.at(0.25F), dice(1.1F, 1.4F), spiral(leaf), dice(4, 9), dice(20, 70), 3};
        shoot.add_leaf(midrib, {0.022F, green, shoot.by_level(7, 4, 0, 0)});
    }
}

void grow_wheat(Shoot& shoot, const Dice& plant) {
    constexpr Shades straw{{0.2F, 0.14F, 0.035F}, {0.42F, 0.27F, 0.075F}};
    constexpr Shades husk{{0.36F, 0.21F, 0.055F}, {0.63F, 0.42F, 0.15F}};
    for (int nth = 0; nth < 4; ++nth) {
        Dice dice = plant.of(nth);
        Arc culm = culm_of(dice, nth, 0.86F, 0.035F, 13);
        culm.lateness = 4;
        if (nth > 0) culm.start = Arc{{}, 0.05F, culm.heading, 90}.at(1);
        const Arc ear = culm.continued(0.09F, dice(5, 60));
        const float shade = dice(0.8F, 1.1F);
        if (shoot.level() < 3 || nth == 0) shoot.add_stem(culm, {0.0038F, 0.0026F, straw, shoot.by_level(3, 2, 1, 1)});
        if (nth % 2 == 0) add_flag_leaf(shoot, culm, 0.72F, dice.of(0), 0.2F, 0.011F, straw);
        if (shoot.level() == 0) {
            add_grains(shoot, ear, dice.of(1), husk * shade);
        } else if (shoot.level() == 1) {
            shoot.add_ribbon(Stuff::picture, culm.continued(0.145F, 1.3F * ear.bend),
                             {0.03F, 0.018F, Shades{{0.66F, 0.62F, 0.58F}} * shade, 2});
        } else {
            add_far_ear(shoot, culm.continued(0.12F, ear.bend), 0.018F, husk * (0.92F * shade));
        }
    }
}

}  // namespace sward::detail
