// Seeded cells on meshes, on the patterns that flip by row or column, and with bands and several layers.
#pragma once

#include "support/random_cell.hpp"
#include "sward/mesh_surface.hpp"

namespace sward::testing {

/// A mesh's arrays, with two vertex layers: bytes as layer 0 and floats as layer 1.
struct TestMesh {
    std::vector<float> positions;
    std::vector<std::uint32_t> indices;
    std::vector<std::uint8_t> bytes;
    std::vector<float> floats;

    std::uint32_t add(Vec3d at, int byte = 255, double unit = 0) {
        positions.insert(positions.end(),
                         {static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(at.z)});
        bytes.push_back(static_cast<std::uint8_t>(byte));
        floats.push_back(static_cast<float>(unit));
        return static_cast<std::uint32_t>(bytes.size() - 1);
    }
    /// `vertex(i, j)` adds one. Each quad is split along its main diagonal, and looks up if x rises with i and z with
    /// j.
    template <class Vertex>
    void add_sheet(int columns, int rows, Vertex vertex) {
        const auto first = static_cast<std::uint32_t>(bytes.size());
        const auto row = static_cast<std::uint32_t>(columns + 1);
        for (int j = 0; j <= rows; ++j) {
            for (int i = 0; i <= columns; ++i) {
                const std::uint32_t at = first + static_cast<std::uint32_t>(j) * row + static_cast<std::uint32_t>(i);
                vertex(i, j);
                if (i < columns && j < rows)
                    indices.insert(indices.end(), {at, at + row, at + row + 1, at, at + row + 1, at + 1});
            }
        }
    }
    /// Of a copy, which it keeps alive.
    MeshSurfaceDesc describe() const {
        const auto own = std::make_shared<const TestMesh>(*this);
        return {.positions = own->positions,
                .indices = std::span(own->indices),
                .vertex_layers = {{LayerId{0}, VertexValues<std::uint8_t>{own->bytes}},
                                  {LayerId{1}, VertexValues<float>{own->floats}}},
                .owner = own};
    }
};

inline void choose_layers_at_random(Placement& placement, Dice& dice) {
    const auto band = [&] {
        return dice.pick<std::optional<ValueBand>>({{}, {}, ValueBand{0, 0}, ValueBand{100, 200}, ValueBand{255, 255}});
    };
    // No surface has layer 3.
    const auto first = static_cast<std::uint32_t>(dice.bits() % 4);
    placement.layer = LayerId{first};
    placement.band = band();
    placement.suppressed_by.clear();
    for (const std::uint32_t later : {1U, 2U, 3U}) {
        const LayerId layer{(first + later) % 4};
        if (dice.one_in(2)) {
            placement.also_on.push_back({layer, band()});
        } else if (dice.one_in(2)) {
            placement.suppressed_by.push_back(layer);
        }
    }
}

inline CellCase layered_cell(std::uint64_t seed, double most_slots = 20'000) {
    CellCase result = seed % 4 == 0 ? thin_cell(seed, most_slots) : random_cell(seed, most_slots);
    Dice dice(seed ^ 0x5eed);
    HeightfieldDesc desc = result.ground->as_heightfield()->desc();
    desc.triangulation = dice.pick({Triangulation::alternating_rows, Triangulation::alternating_rows_anti,
                                    Triangulation::alternating_columns, Triangulation::alternating_columns_anti});
    const auto reverse = [&](auto& samples) {
        samples.reverse_x = dice.one_in(3);
        samples.reverse_z = dice.one_in(2);
    };
    std::visit(reverse, desc.heights);
    reverse(desc.holes);
    for (LayerDesc& layer : desc.layers) reverse(layer.weights);
    result.ground = value_of(Heightfield::create(std::move(desc)));
    choose_layers_at_random(result.placement, dice);
    return result;
}

/// A crumpled sheet with loose faces through it, some of them slivers, and a mask as layer 2.
inline CellCase mesh_cell(std::uint64_t seed, double most_slots = 20'000) {
    CellCase result = seed % 4 == 0 ? thin_cell(seed, most_slots) : random_cell(seed, most_slots);
    Dice dice(seed ^ 0xface);
    const Rect cell = cell_rect(result.placement.grid, result.cell);
    const double size = result.placement.grid.cell_size;
    const int quads = dice.pick({1, 3, 9, 20});
    const double width = size * dice.pick({0.6, 1.3, 1.3, 40.0});
    const double relief = width / quads * dice.pick({0.0, 0.3, 1.0, 3.0});
    const int paint = dice.pick({0, 1, 1});
    TestMesh mesh;
    const auto add = [&](Vec3d at) {
        const int byte = paint == 0 ? 255 : dice.pick({0, 40, 150, 255, 255});
        return mesh.add(at, byte, dice.pick({0.0, 0.0, 0.6, 1.0}));
    };
    mesh.add_sheet(quads, quads, [&](int i, int j) {
        const auto along = [&](int index) { return ((index + dice.between(-0.2, 0.2)) / quads - 0.5) * width; };
        add({along(i), dice.between(0, relief), along(j)});
    });
    for (int loose = dice.pick({0, 5, 40}); loose > 0; --loose) {
        const auto anywhere = [&] {
            return Vec3d{dice.between(-size, size), dice.between(0, relief), dice.between(-size, size)};
        };
        const Vec3d first = anywhere();
        const Vec3d second = dice.one_in(2) ? anywhere() : Vec3d{first.x + 1e-3, first.y, first.z - 1e-3};
        mesh.indices.insert(mesh.indices.end(), {add(first), add(second), add(anywhere())});
    }

    MeshSurfaceDesc desc = mesh.describe();
    const Range allowed = result.placement.altitude;
    const double level = allowed.max - allowed.min < 1 ? allowed.min : dice.pick({0.0, -31'000.0, 23'456.7});
    desc.origin = {cell.min.x + size / 2, std::min(level, 24'000.0), cell.min.z + size / 2};
    if (dice.one_in(4))
        desc.bounds = Rect{{cell.min.x + size / 3, cell.min.z - 1}, {cell.max.x + 1, cell.max.z - size / 5}};
    static constexpr std::uint8_t texels[] = {0, 0, 0, 255, 0, 0, 150, 255, 255, 255, 255, 255, 255, 255, 20, 255};
    desc.masks = {{.id = LayerId{2}, .size = {4, 4}, .weights = {texels}}};
    result.ground = value_of(MeshSurface::create(std::move(desc)));
    if (dice.one_in(2)) choose_layers_at_random(result.placement, dice);
    return result;
}

/// Any of those, with rows, exclusions that have falloffs and curves, or both.
inline CellCase farmed_cell(std::uint64_t seed, double most_slots = 20'000) {
    CellCase result = seed % 3 == 0 ? mesh_cell(seed, most_slots) : layered_cell(seed, most_slots);
    Dice dice(seed ^ 0xfa12);
    Placement& placement = result.placement;
    const Rect cell = cell_rect(placement.grid, result.cell);
    const double size = placement.grid.cell_size;
    const bool in_rows = dice.one_in(2);
    if (in_rows) {
        const double odd = dice.between(-360, 360);
        placement.rows = {std::max(size * dice.between(0.02, 1.2), 0.1), dice.pick({0.0, 90.0, 45.0, 180.0, odd, odd})};
        placement.rows.offset = dice.between(-3, 3);
        placement.sown_share = dice.pick({0.01, 0.2, 0.2, 0.8, 0.99});
    }
    const auto point = [&] {
        return Vec2d{cell.min.x + size * dice.between(-0.3, 1.3), cell.min.z + size * dice.between(-0.3, 1.3)};
    };
    for (int count = in_rows ? dice.pick({0, 0, 1}) : dice.pick({1, 2, 3}); count > 0; --count) {
        const Shape shape = dice.pick<Shape>({Circle{point(), size / 9}, RotatedBox{point(), {size / 4, size / 9}, 20},
                                              Polyline{{point(), point(), point()}, size / 20, true},
                                              Polygon{{point(), point(), point()}, true}});
        result.exclusions.push_back(
            value_of(Area::of({.shape = shape, .falloff = size * dice.pick({0.01, 0.1, 0.13, 0.4, 1.5})})));
    }
    return result;
}

}  // namespace sward::testing
