// What cuts add to a frame of the default world, while they are made and afterwards.
#include <array>

#include <sward/condition.hpp>

#include "bench/frame_cost.hpp"
#include "bench/must.hpp"
#include "bench/paced_frames.hpp"
#include "bench/scenarios.hpp"

namespace sward::viewer {
namespace {

/// Every second pass of a mower over a hectare, so that each tile has edges and tall grass still hides the ground.
Status mow_stripes(Condition& condition, Vec2d centre) {
    for (int pass = -50; pass < 50; ++pass) {
        const double z = centre.z + pass;
        const Footprint stripe{Polyline{{{centre.x - 50, z}, {centre.x + 50, z}}, 0.5}, 0.1};
        if (const Result<Harvest> cut = condition.cut(stripe, 0.08); !cut) return cut.error();
    }
    return {};
}

struct FieldState {
    const char* name;
    Status (*edit)(Condition& condition, Vec2d camera);
};

constexpr std::array<FieldState, 5> field_states{{
    {"untouched", [](Condition&, Vec2d) { return Status{}; }},
    // This says how far two measurements of the same thing differ.
    {"untouched_again", [](Condition&, Vec2d) { return Status{}; }},
    {"mown_out_of_view", [](Condition& condition, Vec2d at) { return mow_stripes(condition, {at.x + 5000, at.z}); }},
    {"mown_in_view", mow_stripes},
    // Every plant finds a tile and keeps its height, so the lookups are not paid for by fewer pixels.
    {"tinted_in_view",
     [](Condition& condition, Vec2d at) { return condition.set_tint({Circle{at, 200}}, {0.3F, 0.3F, 0.1F}, 0.5); }},
}};

/// Walks at 2 m/s behind a mower 2 m wide, which cuts in every frame or is only pushed along.
Report walk_behind_mower(GpuScene& scene, bool cutting) {
    Camera camera = scene.on_foot(scene.start());
    must(scene.rest(camera));
    World& world = scene.stage().world();
    Series cuts;
    PacedFrames paced(scene);
    for (std::uint64_t frame = 0; frame < scene.length(300, 10); ++frame) {
        camera = scene.on_foot(camera, 2.0 / 60);
        must(world.pass_time(1.0 / 60));
        const Footprint blade{Circle{plan_of(camera.ray().at(4)), 1}};
        if (cutting) cuts.add(milliseconds_of([&] { must(world.system().condition().cut(blade, 0.08)); }));
        must(paced.run(camera));
    }
    return cutting ? paced.report().add("cut_p50_ms", cuts.median()) : paced.report();
}

}  // namespace

Result<Report> bench_cut_frames(const BenchOptions& options) {
    const auto created = GpuScene::create(options);
    if (!created) return created.error();
    GpuScene& scene = **created;
    const Camera& camera = scene.start();
    Condition& condition = scene.stage().world().system().condition();
    const Result<std::vector<std::byte>> untouched = condition.save();
    if (!untouched) return untouched.error();

    // The states take turns, so that a clock which drifts favours none.
    std::array<Series, field_states.size()> times;
    std::array<Report, field_states.size()> parts;
    PartProgress progress(options, "drawing");
    const std::uint64_t rounds = scene.length(5, 1);
    for (std::uint64_t round = 0; round < rounds; ++round) {
        progress.reach(round, rounds);
        for (std::size_t i = 0; i < field_states.size(); ++i) {
            Status status = condition.load(*untouched);
            if (status) status = field_states[i].edit(condition, {camera.position.x, camera.position.z});
            if (!status) return status.error();
            const Result<FrameCost> cost = cost_of_frames(scene, camera);
            if (!cost) return cost.error();
            times[i].add(cost->grass_ms);
            parts[i] = cost->report;
            parts[i].add("condition_mb", static_cast<double>(scene.stage().grass().stats().condition_bytes) / 1e6);
        }
    }
    Report report = scene.report();
    for (std::size_t i = 0; i < field_states.size(); ++i)
        report.add(field_states[i].name, parts[i].add("over_untouched", times[i].median() / times[0].median()));
    must(condition.load(*untouched));
    announce(options, "walking and mowing");
    report.add("walking", walk_behind_mower(scene, false));
    return report.add("mowing", walk_behind_mower(scene, true));
}

}  // namespace sward::viewer
