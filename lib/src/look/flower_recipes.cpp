#include <algorithm>
#include <array>
#include <cmath>

#include "look/plant_recipes.hpp"

namespace sward::detail {
namespace {

constexpr Shades herb_stem{{0.065F, 0.1F, 0.022F}, {0.15F, 0.21F, 0.05F}};
constexpr Shades herb_leaf{{0.055F, 0.1F, 0.022F}, {0.115F, 0.18F, 0.042F}};

/// The nth of a plant's flower stalks. Each is shorter than the one before, and leans out further.
Arc flower_stalk(Dice& dice, int nth, float tallest, float nod) {
    const auto rank = static_cast<float>(nth);
    return {.length = tallest * (1 - 0.11F * rank) * dice(0.93F, 1.04F),
            .heading = spiral(nth) + dice(-30, 30),
            .tilt = 2 + 4 * rank + dice(0, 3),
            .bend = nod * dice(0.35F, 1.3F),
            .lateness = 3,
            .twist = dice(-70, 70)};
}

/// Leaves up the middle of a stalk, which only the two finest levels have.
void add_stalk_leaves(Shoot& shoot, const Arc& stalk, Dice dice, float length, float width) {
    for (int leaf = 0; leaf < shoot.by_level(2, 1, 0, 0); ++leaf) {
        const Arc midrib{stalk.at(dice(0.5F, 0.6F) - 0.2F * static_cast<float>(leaf)), length * dice(0.8F, 1.2F),
                         stalk.heading + spiral(leaf + 1), dice(25, 45), dice(30, 70)};
        shoot.add_leaf(midrib, {width, herb_leaf, shoot.by_level(3, 2, 1, 1)});
    }
}

/// A flower at the two coarsest levels: a cup of flat sides, and then one triangle.
void add_far_flower(Shoot& shoot, const Arc& stalk, float radius, float depth, const Shades& shades, int sides) {
    if (shoot.level() == 3) {
        const Float3 mean = shades.at(0.85F);
        shoot.add_spot(Stuff::head, SpotShape::wedge,
                       {stalk.at(1) + stalk.direction(1) * (0.5F * depth),
                        {0, 1, 0},
                        2.1F * radius,
                        1.2F * radius + 0.7F * depth,
                        {mean, mean}});
        return;
    }
    const Arc axis = stalk.continued(std::max(depth, 0.4F * radius));
    shoot.add_body(Stuff::head, axis, sides,
                   {{0, 0, shades.at(0.3F)}, {1, (1 + 0.75F * share(1, sides)) * radius, shades.tip}});
}

void add_poppy_flower(Shoot& shoot, const Arc& stalk, Dice dice) {
    const float openness = dice(0, 1);
    const float radius = blend(0.038F, 0.05F, openness);
    const float depth = blend(0.052F, 0.03F, openness);
    if (shoot.level() >= 2) {
        add_far_flower(shoot, stalk, radius, depth, {{0.26F, 0.008F, 0.006F}, {0.52F, 0.016F, 0.008F}}, 5);
        return;
    }
    // Two broad petals lie outside, and two more upright ones within.
    for (int petal = 0; petal < 4; ++petal) {
        const bool is_inner = petal % 2 == 1;
        shoot.add_petal(Stuff::picture, stalk,
                        {.turn = 90 * static_cast<float>(petal) + dice(-10, 10),
                         .span = is_inner ? 125.0F : 150.0F,
                         .tip_span = is_inner ? 125.0F : 150.0F,
                         .length = radius * (is_inner ? 0.86F : 1.12F),
                         .depth = depth * (is_inner ? 1.15F : 0.95F) * dice(0.85F, 1.1F),
                         .droop = depth * dice(0, 0.25F),
                         .ruffle = 0.003F,
                         .shades = Shades{{0.4F, 0.4F, 0.4F}, {1, 1, 1}} * dice(0.68F, 1),
                         .rows = shoot.by_level(3, 2, 0, 0),
                         .columns = shoot.by_level(5, 2, 0, 0)});
    }
    if (shoot.level() > 0) return;
    constexpr Float3 soot{0.012F, 0.008F, 0.018F};
    shoot.add_body(Stuff::solid, stalk.continued(0.018F), 5,
                   {{0.2F, 0.004F, herb_stem.base}, {0.85F, 0.006F, herb_stem.tip}, {1, 0, {0.3F, 0.33F, 0.12F}}});
    constexpr int stamens = 14;
    for (int stamen = 0; stamen < stamens; ++stamen) {
        shoot.add_petal(Stuff::solid, stalk,
                        {.turn = 360 * share(stamen, stamens),
                         .tip_span = 13,
                         .length = dice(0.011F, 0.015F),
                         .depth = dice(0.013F, 0.019F),
                         .shades = {soot, soot * 2}});
    }
}

/// An egg on the end of a stalk.
void add_bud(Shoot& shoot, const Arc& stalk, float size, Float3 tip) {
    if (shoot.level() > 0) {
        shoot.add_spot(Stuff::solid, SpotShape::diamond,
                       {stalk.continued(size).at(0.5F), stalk.direction(1), 0.75F * size, size, {herb_stem.tip, tip}});
        return;
    }
    shoot.add_body(Stuff::solid, stalk.continued(size), 5,
                   {{0, 0, herb_stem.base},
                    {0.25F, 0.29F * size, herb_stem.tip},
                    {0.72F, 0.28F * size, blend(herb_stem.tip, tip, 0.4F)},
                    {1, 0, tip}});
}

void add_daisy_flower(Shoot& shoot, const Arc& stalk, Dice dice) {
    constexpr Shades white{{0.17F, 0.19F, 0.12F}, {0.62F, 0.62F, 0.6F}};
    constexpr Float3 yolk{0.52F, 0.26F, 0.008F};
    const float radius = dice(0.025F, 0.031F);
    const float depth = dice(0.003F, 0.013F);
    if (shoot.level() >= 2) {
        add_far_flower(shoot, stalk, shoot.by_level(0.0F, 0.0F, 0.8F, 0.9F) * radius, depth,
                       {white.at(0.5F), white.at(0.8F)}, 4);
        return;
    }
    const int petals = shoot.by_level(18, 9, 0, 0);
    for (int petal = 0; petal < petals; ++petal) {
        const float pitch = 360 * share(1, petals);
        shoot.add_petal(Stuff::head, stalk,
                        {.turn = pitch * (static_cast<float>(petal) + dice(-0.15F, 0.15F)),
                         .span = 0.96F * pitch,
                         .tip_span = shoot.by_level(0.36F, 0.72F, 0.0F, 0.0F) * pitch,
                         .length = radius * dice(0.88F, 1.08F),
                         .depth = depth + dice(0.002F, 0.006F),
                         .droop = dice(0.002F, 0.009F),
                         .shades = white * dice(0.7F, 1),
                         .rows = shoot.by_level(3, 1, 0, 0)});
    }
    const Arc boss = stalk.continued(0.008F);
    if (shoot.level() > 0) {
        shoot.add_body(Stuff::solid, boss, 5, {{0.5F, 0.009F, yolk * 0.8F}, {1.1F, 0, yolk}});
        return;
    }
    shoot.add_body(Stuff::solid, boss, 7,
                   {{-0.9F, 0, herb_stem.tip},
                    {-0.1F, 0.0084F, herb_stem.at(0.6F)},
                    {0.25F, 0.0084F, yolk * 0.5F},
                    {0.75F, 0.0056F, yolk},
                    {0.72F, 0, {0.26F, 0.21F, 0.01F}}});
}

void add_buttercup_flower(Shoot& shoot, const Arc& stalk, Dice dice) {
    constexpr Shades gold{{0.2F, 0.085F, 0.002F}, {0.64F, 0.39F, 0.006F}};
    const float radius = dice(0.013F, 0.016F);
    const float depth = dice(0.007F, 0.012F);
    if (shoot.level() >= 2) {
        add_far_flower(shoot, stalk, radius, depth, gold * 0.9F, 3);
        return;
    }
    for (int petal = 0; petal < 5; ++petal) {
        shoot.add_petal(Stuff::head, stalk,
                        {.turn = 72 * static_cast<float>(petal) + dice(-4, 4),
                         .span = 96,
                         .tip_span = shoot.by_level(46.0F, 66.0F, 0.0F, 0.0F),
                         .length = radius,
                         .depth = depth * dice(0.85F, 1.15F),
                         .shades = gold * dice(0.75F, 1),
                         .rows = shoot.by_level(3, 1, 0, 0),
                         .columns = shoot.by_level(3, 1, 0, 0)});
    }
    if (shoot.level() > 0) return;
    shoot.add_body(Stuff::solid, stalk.continued(0.005F), 5,
                   {{0.3F, 0.004F, gold.base}, {1, 0, {0.35F, 0.42F, 0.04F}}});
}

/// How far a goldenrod's head has come.
struct Ripeness {
    float height;
    Float3 tint;
};
constexpr std::array<Ripeness, 3> goldenrod_heads{
    {{0.27F, {1, 1.04F, 1}}, {0.235F, {0.95F, 0.92F, 0.8F}}, {0.17F, {0.62F, 0.82F, 1}}}};

Float3 tinted(Float3 colour, Float3 tint) { return {colour.x * tint.x, colour.y * tint.y, colour.z * tint.z}; }

/// Arching sprays of florets, which shorten towards the nodding tip of `spire`. Each shades the ones below it.
void add_goldenrod_head(Shoot& shoot, const Arc& spire, Float3 tint, const Dice& head) {
    const bool is_pictured = shoot.level() < 2;
    const Float3 gold = tinted(is_pictured ? Float3{1, 1, 1} : Float3{0.5F, 0.315F, 0.006F}, tint);
    const Shades shades{tinted(gold, {0.46F, 0.5F, 0.6F}), gold};
    if (shoot.level() == 3) {
        shoot.add_spot(Stuff::head, SpotShape::peak,
                       {spire.at(0.5F),
                        spire.direction(0.4F),
                        0.38F * spire.length,
                        0.85F * spire.length,
                        {shades.at(0.1F), shades.tip}});
        return;
    }
    const int sprays = shoot.by_level(17, 9, 5, 0);
    const float width = spire.length * shoot.by_level(0.085F, 0.13F, 0.17F, 0.0F);
    const auto add_spray = [&](const Arc& arc, const Shades& own) {
        if (is_pictured) {
            shoot.add_ribbon(Stuff::picture, arc, {width, 0.75F * width, own, shoot.by_level(3, 2, 0, 0)});
        } else {
            shoot.add_spot(Stuff::head, SpotShape::diamond,
                           {arc.at(0.5F), arc.direction(0.5F), width, 0.9F * arc.length, own});
        }
    };
    for (int spray = 0; spray < sprays; ++spray) {
        Dice dice = head.of(spray);
        const float up = 0.78F * share(spray, sprays);
        const Arc branch{.start = spire.at(up),
                         .length = spire.length * (0.56F - 0.52F * up) * dice(0.8F, 1.15F),
                         .heading = spiral(spray) + dice(-20, 20),
                         .tilt = dice(22, 42) + 20 * up,
                         .bend = dice(55, 90)};
        add_spray(branch, shades * (dice(0.8F, 1) + 0.2F * up));
    }
    const Arc tip{spire.at(0.4F), 0.6F * spire.length, spire.heading, spire.tilt + 0.4F * spire.bend,
                  0.6F * spire.bend};
    add_spray(tip, {shades.at(0.4F), shades.tip});
}

}  // namespace

void grow_poppy(Shoot& shoot, const Dice& plant) {
    const Strip stem{0.0042F, 0.003F, herb_stem, shoot.by_level(7, 3, 1, 1)};
    for (int nth = 0; nth < 2; ++nth) {
        Dice dice = plant.of(nth);
        const Arc stalk = flower_stalk(dice, nth, 0.8F, 42);
        if (shoot.level() < 3 || nth == 0) shoot.add_stem(stalk, stem);
        add_poppy_flower(shoot, stalk, dice.of(0));
        add_stalk_leaves(shoot, stalk, dice.of(1), 0.15F, 0.028F);
    }
    if (shoot.level() >= 2) return;
    // A bud hangs its head.
    Dice dice = plant.of(2);
    const Arc stalk = flower_stalk(dice, 2, 0.8F, 14);
    const Arc crook = stalk.continued(0.085F, dice(125, 160));
    shoot.add_stem(stalk, {0.0036F, 0.0026F, herb_stem, shoot.by_level(3, 1, 0, 0)});
    shoot.add_stem(crook, {0.0026F, 0.0024F, {herb_stem.tip, herb_stem.tip}, shoot.by_level(5, 2, 0, 0)});
    add_bud(shoot, crook, 0.026F, {0.22F, 0.27F, 0.09F});
}

void grow_daisy(Shoot& shoot, const Dice& plant) {
    const Strip stem{0.0036F, 0.0026F, herb_stem, shoot.by_level(5, 2, 1, 1)};
    for (int nth = 0; nth < shoot.by_level(3, 3, 3, 2); ++nth) {
        Dice dice = plant.of(nth);
        const Arc stalk = flower_stalk(dice, nth, 0.7F, 36);
        if (shoot.level() < 3 || nth == 0) shoot.add_stem(stalk, stem);
        add_daisy_flower(shoot, stalk, dice.of(0));
        if (nth == 0) add_stalk_leaves(shoot, stalk, dice.of(1), 0.09F, 0.014F);
    }
}

void grow_buttercup(Shoot& shoot, const Dice& plant) {
    Dice dice = plant.of(0);
    Arc stalk = flower_stalk(dice, 0, 0.43F, 8);
    stalk.lateness = 1;
    shoot.add_stem(stalk, {0.003F, 0.0024F, herb_stem, shoot.by_level(3, 2, 1, 1)});
    add_stalk_leaves(shoot, stalk, dice.of(0), 0.07F, 0.022F);
    // It forks into three flowers and a bud.
    for (int nth = 0; nth < shoot.by_level(4, 3, 3, 2); ++nth) {
        Dice fork = plant.of(1 + nth);
        const Arc branch{stalk.at(1 - 0.1F * static_cast<float>(nth)), fork(0.14F, 0.2F), spiral(nth), fork(15, 34),
                         fork(-16, 14)};
        if (shoot.level() < 3)
            shoot.add_stem(branch, {0.002F, 0.0016F, {herb_stem.at(0.8F), herb_stem.tip}, shoot.by_level(2, 1, 1, 1)});
        if (nth < 3) {
            add_buttercup_flower(shoot, branch, fork.of(0));
        } else {
            add_bud(shoot, branch, 0.009F, {0.55F, 0.45F, 0.03F});
        }
    }
}

void grow_goldenrod(Shoot& shoot, const Dice& plant) {
    constexpr Shades green{{0.05F, 0.085F, 0.016F}, {0.115F, 0.17F, 0.03F}};
    Dice dice = plant.of(0);
    const Arc stalk{{}, dice(0.82F, 0.98F), dice(0, 360), dice(1, 5), dice(3, 12), 2, dice(-40, 40)};
    const auto [height, tint] = goldenrod_heads.at(shoot.variant());
    const Arc spire = stalk.continued(height, dice(20, 60));
    add_goldenrod_head(shoot, spire, tint, plant.of(1));
    if (shoot.level() == 3) {
        shoot.add_ribbon(Stuff::leaf, stalk, {0, 0.034F, {green.base, green.at(0.6F)}, 1});
        return;
    }
    shoot.add_stem(stalk, {0.006F, 0.0035F, herb_stem, shoot.by_level(3, 2, 1, 1)});
    if (shoot.level() < 2) {
        const Arc neck{spire.start, 0.5F * height, spire.heading, spire.tilt, 0.5F * spire.bend};
        shoot.add_stem(neck, {0.0035F, 0.002F, {herb_stem.tip, {0.2F, 0.19F, 0.02F}}, shoot.by_level(2, 1, 0, 0)});
    }
    const int leaves = shoot.by_level(18, 9, 3, 0);
    for (int leaf = 0; leaf < leaves; ++leaf) {
        Dice own = plant.of(2).of(leaf);
        const float down = share(leaf, leaves);
        const Arc midrib{stalk.at(0.99F - 0.5F * down), blend(0.1F, 0.17F, std::sqrt(down)) * own(0.85F, 1.15F),
                         spiral(leaf) + own(-15, 15), own(38, 62), own(25, 75)};
        shoot.add_leaf(midrib, {shoot.by_level(0.019F, 0.038F, 0.075F, 0.0F), green * own(0.7F, 1.25F),
                                shoot.by_level(3, 2, 1, 1)});
    }
}

}  // namespace sward::detail
