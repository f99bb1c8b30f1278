// Blades and cut-out cards in the wind.
#pragma once

#include "picture/rig.hpp"

namespace sward::testing {

inline Look striped_card(std::uint32_t side = 32) {
    MeshTexture stripes{side, side, {}};
    for (std::uint32_t i = 0; i < side * side; ++i) {
        const bool solid = i % side * 4 / side % 2 == 0;
        stripes.pixels.insert(stripes.pixels.end(), {255, static_cast<std::uint8_t>(i / side * 255 / side), 64,
                                                     solid ? std::uint8_t{255} : std::uint8_t{0}});
    }
    return plain_look(crossed_cards(stripes, 1, 1, 2));
}

inline void sow_blades_and_cards(Meadow& meadow, const Look& card = striped_card(), double card_density = 0.1) {
    Look blades = even_blades();
    blades.curve = 60;
    blades.detail_distance = 2;
    meadow.sow(level_ground(), {.density = 8}, blades);
    meadow.sow(level_ground(), {.density = card_density}, card);
    meadow.frame = {.time = 3, .wind = {}};
}

inline gl::CameraView over_the_meadow(const Lens& lens = {.depth = fine_depth}) {
    return view_from({0, 1.7, 6}, {0, 0, 0}, lens);
}

}  // namespace sward::testing
