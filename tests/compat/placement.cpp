// The pure functions: ground, shapes, scatter, decoding, looks and spaces.
#include <cmath>
#include <string_view>

#include <sward/look.hpp>
#include <sward/patch.hpp>
#include <sward/space.hpp>

#include "host.hpp"

namespace compat {
namespace {

constexpr sward::Grid grid{.seed = 7};
constexpr sward::Cell cell{1, 0};

void use_grid() {
    const sward::GrassType type = meadow();
    check(sward::validate(grid));
    check(sward::validate(std::span(&type, 1)));
    REQUIRE(sward::variety_id("meadow", "blades") == sward::variety_id(type, type.varieties[0]));
    REQUIRE(sward::cell_at(grid, {20, 3}) == cell);
    REQUIRE(sward::cell_rect(grid, cell) == sward::Rect{{16, 0}, {32, 16}});
    REQUIRE(sward::cells_in(grid, {{0, 0}, {32, 16}}) == sward::CellRange{{0, 0}, {2, 1}});
}

void use_heightfield() {
    const auto ground = level_surface({0, 0}, {32, 32}, 5);
    REQUIRE(ground->desc().posts == sward::Size2{33, 33});
    REQUIRE(ground->bounds() == sward::Rect{{0, 0}, {32, 32}});
    REQUIRE(ground->ground_at({3, 4})->height == 5);
    REQUIRE(ground->weight_at(sward::LayerId{9}, {3, 4}) == 0);
    REQUIRE(ground->height_range(ground->bounds()).max >= 5);
    REQUIRE(ground->as_heightfield() == ground.get());
    const auto raised = value_of(ground->edited(level_ground({0, 0}, {32, 32}, 6), ground->bounds()));
    REQUIRE(raised->ground_at({3, 4})->height == 6);
}

void use_scatter() {
    const sward::GrassType type = meadow();
    const sward::Placement placement = value_of(sward::make_placement(grid, type, type.varieties[0]));
    const auto ground = level_surface({0, 0}, {32, 32}, 5);

    std::vector<sward::Instance> instances;
    REQUIRE(sward::scatter(placement, *ground, cell, instances) == plants_in_a_cell);
    REQUIRE(sward::count_candidates(placement, cell, ground->bounds()) == plants_in_a_cell);
    REQUIRE(sward::consider(placement, *ground, cell, 0).instance == instances[0]);
    REQUIRE(std::abs(sward::density_at(placement, *ground, {20, 3}).per_square_metre - 4) < 0.01);
    const sward::Candidate candidate = sward::candidate_at(placement, cell, 0);
    REQUIRE(candidate.density_draw == sward::hash(sward::cell_key(grid.seed, placement.variety, cell), 0) >> 8);

    const sward::PatchFrame frame = sward::frame_of(placement, *ground, cell);
    const sward::Plant plant = sward::decode(frame, instances[0]);
    REQUIRE(plant.position == sward::Vec3d{candidate.point.x, 5, candidate.point.z});
    REQUIRE(sward::transform_of(frame, instances[0]).rows[1][3] + frame.datum.y == 5);

    sward::Digest whole;
    sward::Digest one_by_one;
    whole.add(frame, instances);
    for (const sward::Instance& instance : instances) one_by_one.add(sward::decode(frame, instance));
    REQUIRE(whole == one_by_one);

    const sward::Patch patch = sward::build_patch(
        placement, *ground, cell,
        {.scatter = {.simd_target = &sward::simd_targets().back()}, .content = sward::PatchContent::transforms});
    REQUIRE(patch.clusters[0].count == plants_in_a_cell && patch.transforms.size() == plants_in_a_cell);
    REQUIRE(sward::cut_tile(placement, *ground, cell)->capacity >= plants_in_a_cell);

    const sward::Area half = value_of(sward::Area::create(sward::RotatedBox{{20, 8}, {4, 8}}));
    REQUIRE(std::holds_alternative<sward::RotatedBox>(half.shape()) && half.bounds().contains({20, 8}));
    REQUIRE(half.contains({20, 8}) && !half.touches({{30, 0}, {32, 2}}));
    sward::Tally tally;
    sward::scatter(placement, *ground, cell, instances, {.exclusions = {&half, 1}, .tally = &tally});
    REQUIRE(tally[sward::Refusal::excluded] == plants_in_a_cell / 2);
    REQUIRE(sward::name_of(sward::Refusal::excluded) == std::string_view("excluded"));
}

void use_looks() {
    const sward::Mesh cards = sward::crossed_cards({1, 1, {40, 160, 40, 255}}, 0.5F, 0.5F);
    check(sward::validate(cards));
    check(sward::validate(sward::mesh_look(std::make_shared<sward::Mesh>(cards))));
    REQUIRE(!sward::validate(sward::Look{.height = -1}));
    check(sward::validate(sward::Wind{}));
    REQUIRE(!sward::look_fields().empty() && !sward::wind_fields().empty());
    const sward::Rgb colour = sward::field_colour({});
    REQUIRE(colour.g > colour.b);
}

void use_space() {
    sward::Space space = value_of(sward::Space::create({
        .up = sward::UpAxis::z,
        .handedness = sward::Handedness::left,
        .units_per_metre = 100,
    }));
    REQUIRE(space.to_sward({100, 200, 300}) == sward::Vec3d{1, 3, 2});
    REQUIRE(space.to_plan({100, 200, 300}) == sward::Vec2d{1, 2});
    REQUIRE(space.direction_to_sward({0, 0, 1}) == sward::Vec3f{0, 1, 0});
    REQUIRE(space.direction_to_host({0, 1, 0}) == sward::HostVec{0, 0, 1});
    REQUIRE(space.heightfield_to_sward({.spacing = {50, 50}}).spacing == sward::Vec2d{0.5, 0.5});
    REQUIRE(space.rect_to_sward({{0, 100}, {200, 300}}) == sward::Rect{{0, 1}, {2, 3}});
    REQUIRE(space.shape_to_sward(sward::Circle{{100, 0}, 200}) == sward::Shape{sward::Circle{{1, 0}, 2}});
    REQUIRE(space.transform_to_host({{{1, 0, 0, 0}, {0, 1, 0, 2}, {0, 0, 1, 0}}}).rows[2][3] == 200);
    REQUIRE(space.view_to_sward({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, {})[0] == 100);

    // The host has moved everything it owns back by a kilometre.
    space = space.shifted({100'000, 0, 0});
    REQUIRE(space.to_host({1000, 0, 0}) == sward::HostVec{});
}

}  // namespace

void use_placement() {
    use_grid();
    use_heightfield();
    use_scatter();
    use_looks();
    use_space();
}

}  // namespace compat
