// The scatter's kernels on one core. An item is a candidate, unless a benchmark says otherwise.
#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

#include "bench/baseline.hpp"
#include "bench/yardstick.hpp"
#include "meshes.hpp"

namespace {

using namespace sward;
using namespace sward::viewer;

void add(const std::string& name, double items, const std::function<std::uint64_t()>& work) {
    benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
        for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(work());
        state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(items));
    })->Unit(benchmark::kMillisecond);
}

void add_patches(const std::string& name, const Yardstick& yardstick, const PatchOptions& options = {}) {
    add(name, yardstick.candidates, [=] { return yardstick.build_all(options); });
}

Yardstick at_density(Yardstick yardstick, double density) {
    Variety variety = yardstick.type.varieties[0];
    yardstick.candidates *= density / variety.density[0];
    variety.density = density;
    yardstick.placement = *make_placement(yardstick.grid, yardstick.type, variety);
    return yardstick;
}

/// Circles half a metre across, in a square with its corner at the origin.
std::vector<Area> small_areas(std::uint32_t count, double side) {
    std::vector<Area> areas;
    for (std::uint32_t index = 0; index < count; ++index) {
        const Vec2d centre{mix32(2 * index) * 0x1p-32 * side, mix32(2 * index + 1) * 0x1p-32 * side};
        areas.push_back(*Area::create(Circle{centre, 0.25}));
    }
    return areas;
}

void add_meshes(int quads, int density) {
    using benchmarks::MeshGrounds;
    const MeshGrounds grounds = MeshGrounds::of(quads);
    const Placement placement = *make_placement({}, {.layer = LayerId{0}}, {.density = density});
    const auto add_ground = [&](const char* form, const std::shared_ptr<const Surface>& surface, PatchContent content) {
        const std::string name =
            "mesh/" + std::to_string(quads) + "_quads/density_" + std::to_string(density) + "/" + form;
        add(name, MeshGrounds::side * MeshGrounds::side * density, [=] {
            std::uint64_t count = 0;
            for (int cell = 0; cell < 16; ++cell)
                count += build_patch(placement, *surface, {cell % 4, cell / 4}, {.content = content}).instances.size();
            return count;
        });
    };
    add_ground("heightfield", grounds.heightfield, PatchContent::instances);
    add_ground("mesh", grounds.mesh, PatchContent::instances);
    add_ground("mesh/tile_only", grounds.mesh, PatchContent::tiles);
    add_ground("by_hand", grounds.by_hand, PatchContent::instances);
}

}  // namespace

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;

    Baseline baseline;
    const Yardstick plain = *Yardstick::create();
    const Yardstick awkward = *Yardstick::create(awkward_layout);
    const Yardstick small = *Yardstick::create({.quads_per_chunk = 128});

    add("baseline", Baseline::candidates, [&] { return baseline.run(); });
    for (const SimdTarget& target : simd_targets()) {
        add_patches(std::string("patch/yardstick/") + target.name, plain, {{.simd_target = &target}});
        add_patches(std::string("patch/awkward/") + target.name, awkward, {{.simd_target = &target}});
    }
    add_patches("patch/reference", small, {{.path = Path::reference}});
    add_patches("patch/posts_closer_than_slots", *Yardstick::create({.quads_per_chunk = 1280, .spacing = 0.1}));
    add_patches("patch/density_1", at_density(plain, 1));
    add_patches("patch/density_1000", at_density(small, 1000));
    add_patches("patch/with_transforms", small, {.content = PatchContent::transforms});
    add_patches("patch/tile_only", plain, {.content = PatchContent::tiles});
    const Area road = *Area::create(Polyline{{{0, 0}, {60, 70}, {128, 90}}, 6});
    add_patches("patch/with_a_road", small, {{.exclusions = {&road, 1}}});
    const std::vector<Area> stones = small_areas(10'000, 128);
    add_patches("patch/with_10000_exclusions", small, {{.exclusions = stones}});
    add_patches("patch/with_10000_exclusions/reference", small, {{.exclusions = stones, .path = Path::reference}});

    const Yardstick meadow = at_density(small, 32);
    for (const int divisor : {1, 2, 4, 16, 64, 256}) {
        const std::string name = "rank_limit/1_in_" + std::to_string(divisor);
        const float limit = 1.0F / static_cast<float>(divisor);
        add_patches(name, meadow, {{.rank_limit = limit}});
        add_patches(name + "/tile", meadow, {{.rank_limit = limit}, PatchContent::tiles});
        add_patches(name + "/reference", meadow, {{.path = Path::reference, .rank_limit = limit}});
    }

    for (const int quads : {16, 64, 256}) {
        for (const int density : {1, 64, 400}) add_meshes(quads, density);
    }

    const Patch patch = build_patch(plain.placement, *plain.chunks[0], {0, 0});
    add("digest/instances", static_cast<double>(patch.instances.size()), [&] {
        Digest digest;
        digest.add(patch.frame, patch.instances);
        return digest.value();
    });

    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    return 0;
}
