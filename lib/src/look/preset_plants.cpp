#include "look/preset_plants.hpp"

namespace sward::detail::recipes {
namespace {

/// Flowers keep their own colour however far they are.
Look flower_look() {
    Look look = mesh_look(nullptr);
    look.colour_variation = 0.2F;
    look.far_ground_blend = 0;
    look.occlusion = 0.7F;
    look.translucency = 0.75F;
    look.tilt = 9;
    return look;
}

}  // namespace

PresetVariety seed_heads() {
    PresetVariety plant{{.name = "seed-heads",
                         .density = {0.1, 0.3, 0.5, 0.8},
                         .scale = {0.75, 1.15},
                         .slope = {0, 35},
                         .cull = {{8, 14}, {18, 28}, {28, 42}, {35, 55}}},
                        mesh_look(nullptr),
                        "seed-head"};
    plant.look.edge_height = 0.5F;
    plant.look.ground_blend = 0.35F;
    plant.look.translucency = 0.7F;
    plant.look.stiffness = 0.4F;
    plant.look.detail_distance = 5;
    plant.look.thin_distance = 20;
    plant.look.shadow_distance = 12;
    return plant;
}

PresetVariety plumes() {
    PresetVariety plant{{.name = "plumes",
                         .density = {0.3, 0.9, 1.6, 2.4},
                         .scale = {0.7, 1.1},
                         .slope = {0, 32},
                         .cull = {{14, 24}, {40, 60}, {70, 100}, {100, 150}}},
                        mesh_look(nullptr),
                        "plume"};
    plant.look.clump_size = 3;
    plant.look.clump_height = 0.35F;
    plant.look.colour_variation = 0.25F;
    plant.look.far_ground_blend = 0.8F;
    plant.look.occlusion = 0.7F;
    plant.look.translucency = 0.75F;
    plant.look.stiffness = 0;
    plant.look.detail_distance = 4.5F;
    plant.look.thin_distance = 24;
    plant.look.shadow_distance = 24;
    return plant;
}

PresetVariety bulrushes() {
    PresetVariety plant{{.name = "bulrushes",
                         .density = {0.2, 0.5, 0.9, 1.2},
                         .scale = {0.8, 1.1},
                         .slope = {0, 20},
                         .cull = {{10, 18}, {20, 32}, {28, 42}, {35, 55}}},
                        mesh_look(nullptr),
                        "bulrush"};
    plant.look.stiffness = 0.75F;
    plant.look.detail_distance = 6;
    return plant;
}

/// They reach as far as the meadow's blades, which would otherwise be a green band between them and the far map's.
PresetVariety poppies() {
    PresetVariety plant{{.name = "poppies",
                         .density = {1, 3, 5, 7},
                         .scale = {0.95, 1.3},
                         .slope = {0, 30},
                         .cull = {{14, 34}, {50, 90}, {110, 160}, {180, 250}}},
                        flower_look(),
                        "poppy"};
    plant.look.detail_distance = 4;
    plant.look.thin_distance = 36;
    plant.look.shadow_distance = 12;
    return plant;
}

PresetVariety daisies() {
    PresetVariety plant{{.name = "daisies",
                         .density = {1, 3, 5, 7},
                         .scale = {1, 1.4},
                         .slope = {0, 30},
                         .cull = {{14, 24}, {35, 55}, {60, 85}, {90, 130}}},
                        flower_look(),
                        "daisy"};
    plant.look.translucency = 0.55F;
    plant.look.detail_distance = 3;
    plant.look.thin_distance = 24;
    plant.look.shadow_distance = 12;
    return plant;
}

PresetVariety buttercups() {
    PresetVariety plant{{.name = "buttercups",
                         .density = {0.5, 1.5, 2.5, 4},
                         .scale = {1.1, 1.5},
                         .slope = {0, 30},
                         .cull = {{8, 14}, {18, 28}, {28, 42}, {35, 55}}},
                        flower_look(),
                        "buttercup"};
    plant.look.sheen = 0.5F;
    plant.look.roughness = 0.35F;
    plant.look.detail_distance = 2.4F;
    plant.look.thin_distance = 20;
    plant.look.shadow_distance = 0;
    return plant;
}

PresetVariety ears() {
    PresetVariety plant{{.name = "ears",
                         .density = {10, 20, 32, 45},
                         .scale = {0.92, 1.08},
                         .slope = {0, 30},
                         .cull = {{8, 16}, {16, 30}, {26, 48}, {36, 66}}},
                        mesh_look(nullptr),
                        "wheat"};
    plant.look.edge_height = 0.85F;
    plant.look.clump_size = 2.5F;
    plant.look.clump_height = 0.1F;
    plant.look.colour_variation = 0.3F;
    plant.look.far_ground_blend = 1;
    plant.look.occlusion = 0.84F;
    plant.look.translucency = 0.7F;
    plant.look.stiffness = 0.45F;
    plant.look.detail_distance = 2.2F;
    plant.look.thin_distance = 14;
    plant.look.tilt = 5;
    plant.look.shadow_distance = 10;
    return plant;
}

PresetVariety goldenrods() {
    PresetVariety plant{{.name = "goldenrod",
                         .density = {10, 18, 28, 40},
                         .scale = {0.8, 1.15},
                         .slope = {0, 38},
                         .cull = {{20, 40}, {50, 90}, {110, 160}, {180, 250}},
                         .padding = 1.4},
                        flower_look(),
                        "goldenrod"};
    plant.look.height_variation = 0.18F;
    plant.look.edge_height = 0.55F;
    plant.look.clump_size = 1.8F;
    plant.look.clump_height = 0.34F;
    plant.look.clump_colour = 0.25F;
    plant.look.occlusion = 0.92F;
    plant.look.translucency = 0.6F;
    plant.look.stiffness = 0.62F;
    plant.look.detail_distance = 2.8F;
    plant.look.detail_ratio = 2.5F;
    plant.look.thin_distance = 22;
    plant.look.thinning = 1.3F;
    plant.look.shadow_distance = 26;
    return plant;
}

PresetVariety cotton_grass() {
    PresetVariety plant{{.name = "cotton-grass",
                         .density = {10, 18, 28, 40},
                         .scale = {0.8, 1.2},
                         .slope = {0, 38},
                         .cull = {{20, 40}, {50, 90}, {110, 160}, {180, 250}}},
                        flower_look(),
                        "cotton-grass"};
    plant.look.height_variation = 0.12F;
    plant.look.edge_height = 0.6F;
    plant.look.clump_size = 1.3F;
    plant.look.clump_height = 0.35F;
    plant.look.colour_variation = 0.08F;
    plant.look.clump_colour = 0.05F;
    plant.look.stiffness = 0.35F;
    plant.look.detail_distance = 2.6F;
    plant.look.thin_distance = 24;
    plant.look.thinning = 1.3F;
    plant.look.shadow_distance = 16;
    return plant;
}

}  // namespace sward::detail::recipes
