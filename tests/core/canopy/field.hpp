// A level field of 64 m with a tall type and a short one.
#pragma once

#include <gmock/gmock.h>

#include <memory>
#include <random>
#include <string>
#include <vector>

#include "support/must.hpp"
#include "support/refusal.hpp"
#include "support/terrain.hpp"
#include "sward/canopy.hpp"
#include "sward/condition.hpp"
#include "sward/condition_tiles.hpp"
#include "sward/system.hpp"

namespace sward::testing {

using test::must;
using Bytes = std::vector<std::byte>;

inline const VarietyId hay = variety_id("meadow", "hay");
inline const VarietyId turf = variety_id("lawn", "turf");

/// Upright and all of one height.
inline Look level_look(float height) {
    return {.height = height, .lean = 0, .curve = 0, .height_variation = 0, .clump_height = 0, .tufting = 0};
}

inline std::vector<GrassType> field_types() {
    return {{.name = "meadow", .varieties = {{.name = "hay", .density = {10, 20, 50, 100}, .look = LookHandle{1}}}},
            {.name = "lawn", .varieties = {{.name = "turf", .density = {10, 20, 50, 200}, .look = LookHandle{2}}}}};
}

inline System make_field(SystemDesc desc = {}, const Terrain& terrain = {.origin = {-32, -32}, .quads = {64, 64}}) {
    if (desc.types.empty()) desc.types = field_types();
    System system = must(System::create(std::move(desc)));
    std::uint64_t id = 0;
    for (const auto& chunk : terrain.chunks(32)) must(system.add_chunk(ChunkId{++id}, chunk));
    must(system.canopy().set_look(LookHandle{1}, level_look(1)));
    must(system.canopy().set_look(LookHandle{2}, level_look(0.25F)));
    return system;
}

class UpdateRecorder final : public Renderer {
public:
    Result<Prepared> prepare(const PatchInfo&, Patch&&) override { return Prepared{}; }
    void commit(Changes&& changes) noexcept override { last = std::move(changes); }

    Changes last;
};

/// Any kind of edit, of any kind of shape, and mostly cuts.
inline void edit_at_random(Condition& condition, std::mt19937& random) {
    const auto between = [&random](double low, double high) {
        return low + (high - low) * static_cast<double>(random() % 4096) / 4096;
    };
    const Vec2d at{between(-20, 20), between(-20, 20)};
    const auto close = [&] { return Vec2d{at.x + between(-1.5, 1.5), at.z + between(-1.5, 1.5)}; };
    const Shape shapes[] = {Circle{at, between(0.1, 1.2)}, RotatedBox{at, {between(0.1, 1), 0.4}, between(0, 360)},
                            Polyline{{at, close(), close()}, between(0.1, 0.6)},
                            Polygon{{at, close(), close(), close()}}};
    Footprint where{shapes[random() % 4], random() % 2 == 0 ? 0 : between(0, 0.4)};
    if (random() % 8 == 0) where.types = {random() % 2 == 0 ? "meadow" : "lawn"};
    switch (random() % 32) {
        case 0: return must(condition.burn(where, between(0, 1)));
        case 1: return must(condition.set_dryness(where, between(0, 1)));
        case 2: return must(condition.set_tint(where, {1, 0.5F, 0}, between(0, 1)));
        case 3: return must(condition.set_height_scale(where, between(0, 2)));
        case 4: return must(condition.clear(where));
        default: must(condition.cut(where, between(0, 0.8)));
    }
}

}  // namespace sward::testing
