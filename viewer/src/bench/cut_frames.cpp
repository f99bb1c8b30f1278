// What drawing the condition adds to the GPU's time for a frame of the default world.
#include <array>

#include <sward/condition.hpp>

#include "bench/frame_cost.hpp"
#include "bench/scenarios.hpp"
#include "bench/timing.hpp"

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
    for (std::uint64_t round = 0; round < scene.length(5, 1); ++round) {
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
    return report;
}

}  // namespace sward::viewer
