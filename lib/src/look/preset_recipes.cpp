// What each preset grows. Saved worlds name presets, so no value here that places a plant may ever change, and no
// preset may gain or lose a variety. Looks and cull distances may. Lists of four run from quality 0 to 3.
//
// A tall field has a sparse grass that reaches far, and a dense, fine one that fills in near the eye.
#include "look/name_tables.hpp"
#include "look/preset_plants.hpp"
#include "sward/detail/preset.hpp"
#include "sward/presets.hpp"

namespace sward::detail {
namespace recipes {
namespace {

PresetVariety meadow_grass() {
    return {{.name = "meadow-grass",
             .density = {13, 18, 24, 32},
             .scale = {0.8, 1.2},
             .slope = {0, 40},
             .cull = {{10, 34}, {45, 90}, {110, 160}, {170, 250}}},
            {.height = 0.85F,
             .width = 0.023F,
             .taper = 0.35F,
             .lean = 7,
             .curve = 44,
             .height_variation = 0.16F,
             .edge_height = 0.3F,
             .clump_size = 1.5F,
             .clump_height = 0.4F,
             .clump_lean = 0.75F,
             .tufting = 0.28F,
             .clump_colour = 0.4F,
             .root_colour = {0.045F, 0.105F, 0.016F},
             .tip_colour = {0.19F, 0.31F, 0.055F},
             .dry_colour = {0.4F, 0.38F, 0.11F},
             .dryness = 0.22F,
             .ground_blend = 0.2F,
             .occlusion = 0.8F,
             .sheen = 0.55F,
             .thin_distance = 30,
             .thinning = 1.3F,
             .shadow_distance = 42}};
}

PresetVariety fescue() {
    return {{.name = "fescue",
             .density = {24, 45, 75, 120},
             .scale = {0.75, 1.2},
             .slope = {0, 40},
             .cull = {{8, 14}, {18, 30}, {30, 50}, {40, 65}}},
            {.height = 0.75F,
             .width = 0.016F,
             .taper = 0.35F,
             .lean = 7,
             .curve = 40,
             .height_variation = 0.16F,
             .edge_height = 0.3F,
             .clump_size = 1.5F,
             .clump_height = 0.4F,
             .clump_lean = 0.75F,
             .tufting = 0.28F,
             .clump_colour = 0.4F,
             .root_colour = {0.04F, 0.1F, 0.018F},
             .tip_colour = {0.16F, 0.29F, 0.06F},
             .dry_colour = {0.4F, 0.38F, 0.11F},
             .dryness = 0.18F,
             .ground_blend = 0.25F,
             .occlusion = 0.8F,
             .sheen = 0.55F,
             .detail_distance = 3.5F,
             .thin_distance = 11,
             .thinning = 1.4F,
             .shadow_distance = 16}};
}

PresetVariety dry_grass() {
    return {{.name = "dry-grass",
             .density = {13, 18, 24, 32},
             .scale = {0.8, 1.2},
             .slope = {0, 40},
             .cull = {{10, 34}, {45, 90}, {110, 160}, {170, 250}}},
            {.height = 0.82F,
             .width = 0.019F,
             .taper = 0.35F,
             .lean = 7,
             .curve = 40,
             .height_variation = 0.16F,
             .clump_size = 1.5F,
             .clump_height = 0.4F,
             .clump_lean = 0.75F,
             .tufting = 0.28F,
             .clump_colour = 0.4F,
             .root_colour = {0.1F, 0.125F, 0.025F},
             .tip_colour = {0.21F, 0.25F, 0.06F},
             .dry_colour = {0.4F, 0.31F, 0.1F},
             .dryness = 0.6F,
             .ground_blend = 0.25F,
             .occlusion = 0.8F,
             .translucency = 0.5F,
             .sheen = 0.4F,
             .thin_distance = 30,
             .thinning = 1.3F,
             .shadow_distance = 42}};
}

PresetVariety hair_grass() {
    return {{.name = "hair-grass",
             .density = {24, 45, 75, 110},
             .scale = {0.7, 1.2},
             .slope = {0, 40},
             .cull = {{8, 14}, {18, 30}, {30, 50}, {40, 65}}},
            {.height = 0.72F,
             .width = 0.014F,
             .taper = 0.35F,
             .lean = 7,
             .curve = 36,
             .height_variation = 0.16F,
             .clump_size = 1.5F,
             .clump_height = 0.4F,
             .clump_lean = 0.75F,
             .tufting = 0.28F,
             .clump_colour = 0.4F,
             .root_colour = {0.08F, 0.115F, 0.022F},
             .tip_colour = {0.19F, 0.24F, 0.05F},
             .dry_colour = {0.38F, 0.3F, 0.1F},
             .dryness = 0.5F,
             .ground_blend = 0.25F,
             .occlusion = 0.8F,
             .translucency = 0.5F,
             .sheen = 0.4F,
             .detail_distance = 3.5F,
             .thin_distance = 11,
             .thinning = 1.4F,
             .shadow_distance = 16}};
}

PresetVariety reeds() {
    return {{.name = "reeds",
             .density = {7, 16, 28, 42},
             .scale = {0.75, 1.2},
             .slope = {0, 25},
             .cull = {{10, 34}, {45, 90}, {110, 160}, {170, 250}}},
            {.height = 1.45F,
             .width = 0.028F,
             .taper = 0.4F,
             .lean = 5,
             .curve = 30,
             .edge_height = 0.45F,
             .clump_size = 1.4F,
             .clump_lean = 0.7F,
             .root_colour = {0.04F, 0.085F, 0.02F},
             .tip_colour = {0.13F, 0.25F, 0.075F},
             .dry_colour = {0.3F, 0.28F, 0.11F},
             .dryness = 0.15F,
             .sheen = 0.5F,
             .stiffness = 0.6F,
             .thin_distance = 22,
             .thinning = 1.35F,
             .shadow_distance = 42}};
}

PresetVariety turf() {
    return {{.name = "turf",
             .density = {120, 300, 600, 1000},
             .scale = {0.9, 1.1},
             .align_to_normal = 0.5,
             .slope = {0, 42},
             .cull = {{5, 10}, {8, 16}, {12, 22}, {16, 30}}},
            {.height = 0.08F,
             .width = 0.008F,
             .taper = 0.15F,
             .lean = 16,
             .curve = 25,
             .height_variation = 0.1F,
             .edge_height = 0.7F,
             .clump_size = 0.35F,
             .clump_height = 0.05F,
             .clump_lean = 0.15F,
             .tufting = 0.03F,
             .clump_colour = 0.1F,
             .root_colour = {0.06F, 0.14F, 0.018F},
             .tip_colour = {0.13F, 0.3F, 0.04F},
             .dryness = 0,
             .ground_blend = 0.55F,
             .occlusion = 0.45F,
             .stiffness = 0.9F,
             .detail_distance = 2,
             .thin_distance = 14,
             .thinning = 1.4F,
             .shadow_distance = 6,
             .dry_tips = 0.15F,
             .seasonal = 0.5F}};
}

PresetVariety straw() {
    return {{.name = "straw",
             .density = {14, 20, 28, 36},
             .scale = {0.92, 1.08},
             .slope = {0, 30},
             .cull = {{10, 34}, {45, 90}, {110, 160}, {170, 250}}},
            {.height = 0.8F,
             .width = 0.016F,
             .taper = 0.2F,
             .lean = 4,
             .curve = 16,
             .height_variation = 0.08F,
             .edge_height = 0.85F,
             .clump_size = 2.5F,
             .clump_height = 0.06F,
             .clump_lean = 0.3F,
             .tufting = 0.02F,
             .clump_colour = 0.12F,
             .root_colour = {0.2F, 0.125F, 0.03F},
             .tip_colour = {0.42F, 0.26F, 0.07F},
             .dry_colour = {0.5F, 0.34F, 0.125F},
             .dryness = 0.35F,
             .colour_variation = 0.12F,
             .ground_blend = 0.15F,
             .occlusion = 0.8F,
             .translucency = 0.35F,
             .sheen = 0.3F,
             .stiffness = 0.62F,
             .detail_distance = 4,
             .thin_distance = 30,
             .thinning = 1.3F,
             .shadow_distance = 30}};
}

PresetVariety broad_blades() {
    return {{.name = "blades",
             .density = {16, 28, 42, 60},
             .scale = {0.85, 1.15},
             .slope = {0, 42},
             .cull = {{10, 34}, {40, 70}, {80, 120}, {120, 180}}},
            {.height = 0.55F,
             .width = 0.08F,
             .taper = 0.75F,
             .lean = 6,
             .curve = 32,
             .height_variation = 0.2F,
             .clump_size = 2.5F,
             .clump_height = 0.25F,
             .clump_lean = 0.8F,
             .tufting = 0.08F,
             .clump_colour = 0.06F,
             .root_colour = {0.02F, 0.15F, 0.055F},
             .tip_colour = {0.2F, 0.44F, 0.06F},
             .dryness = 0,
             .colour_variation = 0.03F,
             .ground_blend = 0.1F,
             .occlusion = 0.25F,
             .translucency = 0.35F,
             .sheen = 0,
             .roundness = 0.1F,
             .stiffness = 0.15F,
             .thin_distance = 20,
             .shadow_distance = 0,
             .veins = 0,
             .ragged = 0,
             .dry_tips = 0,
             .flatness = 1}};
}

PresetVariety undergrowth() {
    return {{.name = "undergrowth",
             .density = {10, 16, 24, 32},
             .scale = {0.75, 1.2},
             .slope = {0, 40},
             .cull = {{8, 14}, {12, 20}, {15, 26}, {18, 30}}},
            {.height = 0.6F,
             .width = 0.018F,
             .root_colour = {0.03F, 0.06F, 0.014F},
             .tip_colour = {0.09F, 0.15F, 0.032F},
             .dryness = 0.12F,
             .occlusion = 0.8F,
             .sheen = 0.05F,
             .detail_distance = 3,
             .thin_distance = 8,
             .thinning = 1.4F,
             .shadow_distance = 0}};
}

PresetVariety sedge() {
    return {{.name = "sedge",
             .density = {20, 40, 65, 100},
             .scale = {0.75, 1.2},
             .slope = {0, 40},
             .cull = {{10, 24}, {25, 45}, {40, 70}, {55, 95}}},
            {.height = 0.46F,
             .width = 0.015F,
             .taper = 0.45F,
             .lean = 10,
             .curve = 42,
             .clump_size = 1.3F,
             .clump_height = 0.35F,
             .tufting = 0.4F,
             .root_colour = {0.035F, 0.07F, 0.018F},
             .tip_colour = {0.11F, 0.18F, 0.045F},
             .dry_colour = {0.27F, 0.17F, 0.055F},
             .dryness = 0.3F,
             .occlusion = 0.8F,
             .sheen = 0.35F,
             .stiffness = 0.5F,
             .detail_distance = 3.5F,
             .thin_distance = 12,
             .thinning = 1.4F,
             .shadow_distance = 16}};
}

/// A flower as it is dotted about, where it has no drifts of its own.
PresetVariety dotted(PresetVariety flower, PerQuality<double> density) {
    flower.variety.density = density;
    return flower;
}

Preset meadow() {
    return {{0.1, 0.8},
            {meadow_grass(), fescue(), seed_heads(), dotted(poppies(), {0.05, 0.1, 0.15, 0.2}),
             dotted(daisies(), {0.1, 0.2, 0.3, 0.4}), dotted(buttercups(), {0.1, 0.2, 0.3, 0.5})}};
}

struct Row {
    std::string_view name;
    Preset (*make)();
};

constexpr Row table[] = {
    {"meadow", meadow},
    {"lawn", [] { return Preset{{0, 0.35}, {turf()}}; }},
    {"wheat", [] { return Preset{{0.3, 0.6}, {straw(), ears()}}; }},
    {"steppe", [] { return Preset{{0.15, 0.85}, {dry_grass(), hair_grass(), plumes()}}; }},
    {"reeds", [] { return Preset{{0.15, 0.8}, {reeds(), bulrushes()}}; }},
    {"stylised", [] { return Preset{{0.1, 0.7}, {broad_blades()}}; }},
    {"poppies", [] { return Preset{{0, 1}, {poppies()}}; }},
    {"daisies", [] { return Preset{{0, 1}, {daisies(), buttercups()}}; }},
    {"goldenrod", [] { return Preset{{0.1, 0.8}, {goldenrods(), undergrowth()}}; }},
    {"cotton-grass", [] { return Preset{{0.1, 0.8}, {cotton_grass(), sedge()}}; }},
};
constexpr auto names = names_in(table);

}  // namespace
}  // namespace recipes

Result<Preset> find_preset(std::string_view name) {
    for (const recipes::Row& row : recipes::table) {
        if (row.name != british(name)) continue;
        Preset preset = row.make();
        preset.name = row.name;
        return preset;
    }
    return unknown_name("preset", name, recipes::names);
}

}  // namespace sward::detail

std::span<const std::string_view> sward::preset_names() { return detail::recipes::names; }
