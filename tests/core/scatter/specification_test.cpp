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

TEST(Specification, ItsTestVectorsAreWhatTheCodeGives) {
    std::ostringstream page;
    page << std::ifstream(SWARD_SPECIFICATION).rdbuf();
    EXPECT_NE(page.str().find(vectors()), std::string::npos) << vectors();
}

}  // namespace
}  // namespace sward::testing
