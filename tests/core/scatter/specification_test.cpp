// The test vectors of docs/placement.md are what the code gives.
#include <gtest/gtest.h>

#include <fstream>
#include <iomanip>
#include <sstream>

#include "support/terrain.hpp"
#include "sward/patch.hpp"

namespace sward::testing {
namespace {

template <class Word>
std::string hex(Word word) {
    std::ostringstream text;
    text << std::hex << std::setfill('0') << std::setw(2 * sizeof(Word)) << word;
    return text.str();
}

std::string vectors() {
    const Terrain terrain{.origin = {-5, 7},
                          .spacing = {2.5, 3},
                          .quads = {2, 2},
                          .height = [](int i, int j) { return 100 + i * j * 1.25 - i * 0.5; },
                          .paints = {{LayerId{0}, [](int i, int j) { return 255 - 70 * i - 40 * j; }}}};
    const Placement placement =
        placement_of({.name = "fescue", .density = 0.5, .jitter = 0.8, .scale = {0.7, 1.3}, .slope = {0, 40}},
                     {.name = "meadow", .layer = LayerId{0}, .weight = {0.2, 0.9}}, {.seed = 7, .cell_size = 4});
    const auto ground = terrain.whole();
    const Cell cell{-1, 2};
    const CellKey key = cell_key(7, placement.variety, cell);
    const PatchFrame frame = frame_of(placement, *ground, cell);

    std::ostringstream text;
    text << "identity " << hex(static_cast<std::uint64_t>(placement.variety)) << "  start " << hex(key.start)
         << "  stride " << hex(key.stride) << "  salt " << hex(key.salt) << "  datum " << frame.datum.y << "\n\n";
    text << "slot  first     second    instance, or refusal\n";
    std::vector<Plant> plants;
    for (std::uint32_t slot = 0; slot < placement.slots_per_side * placement.slots_per_side; ++slot) {
        const auto [refusal, instance] = consider(placement, *ground, cell, slot);
        text << slot << "     " << hex(hash(key, slot)) << "  " << hex(jitter_hash(key, hash(key, slot))) << "  ";
        if (refusal) {
            text << name_of(*refusal) << '\n';
            continue;
        }
        text << hex(instance.position) << ' ' << hex(instance.height) << ' ' << hex(instance.gradient) << ' '
             << hex(instance.traits) << '\n';
        plants.push_back(decode(frame, instance));
    }
    const Plant& plant = plants.at(0);
    text << std::fixed << std::setprecision(5) << "\nslot " << plant.id.slot << " decoded: position "
         << plant.position.x << ' ' << plant.position.y << ' ' << plant.position.z << "  normal " << plant.normal.x
         << ' ' << plant.normal.y << ' ' << plant.normal.z << "\nyaw " << plant.yaw << "  scale " << plant.scale
         << "  weight " << plant.weight << "  tint " << plant.tint << "  phase " << plant.phase << "  rank "
         << plant.rank << "\n\ntile";
    const GroundTile tile = cut_tile(placement, *ground, cell).value();
    auto words = tile.words;
    while (words.back() == 0) words.pop_back();
    for (std::size_t i = 0; i < words.size(); ++i) text << (i % 10 == 0 ? '\n' : ' ') << hex(words[i]);
    return text.str();
}

std::string vectors_of_rows_and_falloffs() {
    const Grid grid{.seed = 7, .cell_size = 4};
    const Cell cell{-249'999, 2};
    const Vec2d corner = cell_rect(grid, cell).min;
    const auto ground = Terrain{.origin = corner, .quads = {4, 4}}.whole();
    const Variety variety{.name = "fescue", .density = 4.0};
    const Placement crop = placement_of(variety, {.name = "meadow", .rows = {1.5, 20, 0.5, 0.25}}, grid);
    std::ostringstream text;
    text << "sown";
    for (std::uint32_t slot = 0; slot < crop.slots_per_side * crop.slots_per_side; ++slot) {
        if (slot % crop.slots_per_side == 0) text << '\n';
        text << (consider(crop, *ground, cell, slot).refusal ? '.' : 'x');
    }

    const auto from_corner = [corner](double x, double z) { return Vec2d{corner.x + x, corner.z + z}; };
    const Polyline line{{from_corner(0, 0), from_corner(0.5, 0.125), from_corner(0.75, 1)}, 1, true};
    const Area path = value_of(Area::of({.shape = line, .falloff = 4}));
    text << "\n\ncurve" << std::fixed << std::setprecision(6);
    for (const Vec2d point : path.points()) text << '\n' << point.x - corner.x << ' ' << point.z - corner.z;

    const Placement meadow = placement_of(variety, {.name = "meadow", .weight = {0.2, 0.7}}, grid);
    const GroundTile tile = cut_tile(meadow, *ground, cell, {.exclusions = {&path, 1}}).value();
    constexpr std::size_t first_word_of_plane_1 = 35 + 14 + 10;
    const auto plane = std::span(tile.words).subspan(first_word_of_plane_1);
    text << "\n\nplane of caps";
    for (std::uint32_t i = 0; i < plane[1] * plane[2]; ++i)
        text << (i % plane[1] == 0 ? '\n' : ' ') << hex(tile.words[plane[0] + i]);
    return text.str();
}

TEST(Specification, ItsTestVectorsAreWhatTheCodeGives) {
    std::ostringstream page;
    page << std::ifstream(SWARD_SPECIFICATION).rdbuf();
    for (const std::string& text : {vectors(), vectors_of_rows_and_falloffs()})
        EXPECT_NE(page.str().find(text), std::string::npos) << text;
}

}  // namespace
}  // namespace sward::testing
