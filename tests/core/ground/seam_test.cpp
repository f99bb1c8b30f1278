// Chunks of one terrain, whose shared edges were rounded once for each of them.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "support/must.hpp"
#include "support/painted_ground.hpp"
#include "sward/system.hpp"

namespace sward::testing {
namespace {

constexpr std::uint32_t quads_per_chunk = 40;

/// Calls `visit(chunks, point)` for points on and beside each seam of a row of chunks, along either axis.
template <class Visitor>
void on_seams(Visitor visit) {
    int gaps = 0;
    for (const double origin : {0.0, -7.7, 999'000.1, -990'000.0}) {
        for (const double spacing : {0.3, 0.1, 0.4, 0.7, 1.0 / 3, 1.0, 19.9}) {
            for (const bool along_x : {true, false}) {
                const double start = origin > 0 ? origin - 8000 : origin;
                const Terrain terrain{.origin = {start, start},
                                      .spacing = {spacing, spacing},
                                      .quads = along_x ? Size2{8 * quads_per_chunk, 2} : Size2{2, 8 * quads_per_chunk}};
                const Chunks chunks = terrain.chunks(quads_per_chunk);
                for (std::size_t index = 0; index + 1 < chunks.size(); ++index) {
                    const double end = along_x ? chunks[index]->bounds().max.x : chunks[index]->bounds().max.z;
                    const double next = along_x ? chunks[index + 1]->bounds().min.x : chunks[index + 1]->bounds().min.z;
                    gaps += end < next ? 1 : 0;
                    for (const double at : {end, next, std::nextafter(end, -HUGE_VAL), std::nextafter(next, HUGE_VAL),
                                            end - 1e-6, end + 1e-6, end - 1e-4, end + 1e-4}) {
                        SCOPED_TRACE(::testing::Message()
                                     << "spacing " << spacing << ", seam " << index << " from " << start);
                        visit(chunks, along_x ? Vec2d{at, start + spacing} : Vec2d{start + spacing, at});
                    }
                }
            }
        }
    }
    EXPECT_GT(gaps, 0) << "the rounding has to leave some gap";
}

/// A host's own surface, which knows nothing of rounding.
class StrictSurface : public Surface {
public:
    explicit StrictSurface(const Rect& bounds) : bounds_(bounds) {}
    Rect bounds() const override { return bounds_; }
    std::optional<GroundPoint> ground_at(Vec2d point) const override {
        return bounds_.contains(point) ? std::optional(GroundPoint{}) : std::nullopt;
    }
    float weight_at(LayerId, Vec2d) const override { return 1; }
    Range height_range(const Rect&) const override { return {}; }

private:
    Rect bounds_;
};

TEST(Seams, SomeChunkHasGroundAtEveryPoint) {
    on_seams([](const Chunks& chunks, Vec2d point) {
        EXPECT_TRUE(
            std::ranges::any_of(chunks, [&](const auto& chunk) { return chunk->ground_at(point).has_value(); }));
    });
}

TEST(Seams, EveryChunkThatHasGroundAtAPointGivesItsDensity) {
    const Placement placement = placement_of({.density = 4.0});
    on_seams([&](const Chunks& chunks, Vec2d point) {
        for (const auto& chunk : chunks) {
            const double expected = chunk->ground_at(point) ? 4 : 0;
            EXPECT_EQ(density_at(placement, *chunk, point).per_square_metre, expected);
            EXPECT_EQ(density_at(placement, StrictSurface(chunk->bounds()), point).per_square_metre, expected);
        }
    });
}

System system_on(const Chunks& chunks) {
    System system =
        value_of(System::create({.types = {{.name = "all", .varieties = {{.name = "v", .density = 4.0}}}}}));
    std::uint32_t id = 0;
    for (const auto& chunk : chunks) test::must(system.add_chunk(ChunkId{++id}, chunk));
    return system;
}

TEST(Seams, CoverIsWholeOnThem) {
    on_seams([](const Chunks& chunks, Vec2d point) {
        EXPECT_EQ(value_of(system_on(chunks).cover_at(point)).per_square_metre, 4);
    });
}

TEST(Seams, CoverIsWholeWhereAHostsFloatOriginsLeaveAGapOrAnOverlap) {
    for (const double gap : {-4e-4, 4e-4}) {
        const double next = 16 + gap;
        const System system =
            system_on({Terrain{}.whole(), Terrain{.origin = {next, 0}}.whole(), Terrain{.origin = {0, next}}.whole(),
                       Terrain{.origin = {next, next}}.whole()});
        const double seam = 16 + gap / 2;
        for (const Vec2d point : {Vec2d{seam, 5}, Vec2d{5, seam}, Vec2d{seam, seam}}) {
            EXPECT_EQ(value_of(system.cover_at(point)).per_square_metre, 4) << gap;
        }
        EXPECT_EQ(value_of(system.cover_at({seam, -1e-4})).per_square_metre, 0) << gap;
    }
}

TEST(Seams, AQueryAlongThemFindsWhatItDoesOnOneChunk) {
    for (const double origin : {0.0, -7.7, 990'000.1}) {
        const Terrain terrain{.origin = {origin, origin}, .spacing = {0.3, 0.3}, .quads = {160, 160}};
        const auto at = [origin](double x, double z) { return Vec2d{origin + x, origin + z}; };
        const Polyline line{{at(12, 0), at(12, 36), at(48, 36), at(0, 0)}, 0.5};
        const std::vector<Plant> whole = value_of(system_on({terrain.whole()}).plants_in(line));
        EXPECT_GT(whole.size(), 200U);
        EXPECT_TRUE(value_of(system_on(terrain.chunks(quads_per_chunk)).plants_in(line)) == whole) << origin;
    }
}

TEST(Seams, TheTerrainStillEndsAtItsEdge) {
    const auto exact = Terrain{}.whole();
    EXPECT_FALSE(exact->ground_at({16, 8}));
    EXPECT_FALSE(exact->ground_at({8, -1e-12}));
    const auto rounded = Terrain{.spacing = {0.3, 0.3}}.whole();
    EXPECT_FALSE(rounded->ground_at({4.8 + 1e-5, 1}));
}

}  // namespace
}  // namespace sward::testing
