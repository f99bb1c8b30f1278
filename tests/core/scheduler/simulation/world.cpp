#include "core/scheduler/simulation/world.hpp"

namespace sward::testing {
namespace {

std::vector<GrassType> simulated_types(ScriptDice& dice, double cell_size, double plants) {
    const double one_a_cell = plants / (cell_size * cell_size);
    const auto type = [&](const char* name, LayerId layer, VarietyId id, double end_cull_in_cells) {
        const double end = end_cull_in_cells * cell_size;
        const Variety variety{.name = name,
                              .id = id,
                              .density = {4 * one_a_cell, 4 * one_a_cell, 6 * one_a_cell, 9 * one_a_cell},
                              .slope = {0, 60},
                              .cull = {Cull{0, end / 2}, Cull{0, end}, Cull{0, end}, Cull{0, end}}};
        return GrassType{.name = name, .layer = layer, .varieties = {variety}};
    };
    std::vector types{type("meadow", meadow_layer, blades, cell_size > 4 && dice.one_in(4) ? 0 : 1.93),
                      type("flowers", flower_layer, poppies, 1.07)};
    types[1].density_scaling = false;
    types[1].varieties[0].density[0] = 0;
    return types;
}

}  // namespace

Rect plot_rect(int plot) {
    const int row = plot / 2;
    return square({(plot % 2 - 0.5) * plot_side, (row - 0.5) * plot_side}, plot_side / 2);
}

bool has_tiers(Focus focus, std::uint64_t world_seed) { return focus == Focus::tiers || world_seed % 8 == 0; }
bool has_cones(Focus focus, std::uint64_t world_seed) { return focus != Focus::tiers && world_seed % 8 == 1; }

SystemDesc simulated_system(ScriptDice dice, Focus focus, bool gate, bool tiers) {
    // Few cells to a chunk, with edges on the chunks' or off them, or else many.
    const double cell_size = dice.pick({6.0, 6.0, 7.0, 5.0, 5.0, tiers ? 3.0 : 1.25});
    const double plants = tiers ? 9 : 1;
    Settings settings{.show_delay_ticks = dice.pick({2, 2, 2, 1, 3, 6}), .gate = gate, .memory_budget_mb = 0};
    settings.edit_chunks = dice.pick({16, 16, 16, 3});
    if (dice.one_in(2)) settings.edit_budget_ms = infinity;
    if (focus == Focus::budget) settings.memory_budget_mb = plants * dice.between(600, 4000) / (1 << 20);
    return {.grid = {.seed = 7, .cell_size = cell_size},
            .types = simulated_types(dice, cell_size, plants),
            .settings = settings};
}

}  // namespace sward::testing
