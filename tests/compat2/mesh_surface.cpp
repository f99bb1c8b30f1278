#include <sward/mesh_surface.hpp>

#include "../compat/host.hpp"

using namespace compat;

int main() {
    const float corners[] = {0, 0, 2, 8, 0, 2, 0, 8, 2};
    const std::uint8_t biomes[] = {3, 3, 3};
    const sward::Space space = value_of(sward::Space::create({.up = sward::UpAxis::z}));
    const auto roof = value_of(sward::MeshSurface::create(sward::mesh_to_sward(
        space,
        {.positions = corners, .vertex_layers = {{sward::LayerId{1}, sward::VertexValues<std::uint8_t>{biomes}}}})));
    REQUIRE(roof->as_mesh() == roof.get() && roof->bounds() == (sward::Rect{{0, 0}, {8, 8}}));
    REQUIRE(roof->ground_at({1, 1})->height == 2 && !roof->ground_at({7, 7}));
    REQUIRE(roof->height_range(roof->bounds()) == (sward::Range{2, 2}));
    REQUIRE(roof->weight_at(sward::LayerId{0}, {1, 1}) == 0);

    const sward::GrassType type{.layer = sward::LayerId{0}, .also_on = {{sward::LayerId{1}, sward::ValueBand{3, 3}}}};
    REQUIRE(sward::type_weight(type, *roof, {1, 1}) == 1);
    const sward::Outcome outcome = sward::validate({&type, 1});
    REQUIRE(static_cast<bool>(outcome));

    using sward::Triangulation;
    REQUIRE(sward::triangulation_from(Triangulation::alternating_rows, 0, 63) == Triangulation::alternating_rows_anti);
    REQUIRE(sward::split_of(Triangulation::alternating_columns, -1, 0) == Triangulation::anti_diagonal);
}
