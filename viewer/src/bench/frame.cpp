#include <algorithm>
#include <array>

#include "bench/frame_cost.hpp"
#include "bench/scenarios.hpp"
#include "bench/timing.hpp"
#include "world/open.hpp"

namespace sward::viewer {
namespace {

constexpr std::array<NamedCamera, 1> field_camera{{{"at_its_edge", {{0, eye_height, 20}, 0, -8}}}};

constexpr std::string_view wide_blades = R"(
format = 1
[[types]]
name = "field"
layer = "field"
weight = [0.49, 0.51]
[[types.varieties]]
name = "wide"
density = 100
look = { height = 0.7, width = 0.1 }
)";

/// Level ground, painted within 20 m of the origin along x and z.
Result<io::World> wide_blade_field() {
    const auto fill = [](std::uint64_t /*seed*/, const io::Window& window) {
        io::Posts posts{.heights = std::vector<float>(window.size()), .layers = {{}}};
        for (std::int64_t row = 0; row < window.rows; ++row) {
            for (std::int64_t column = 0; column < window.columns; ++column) {
                const std::int64_t out = std::max(std::abs(window.first_x + column * window.step),
                                                  std::abs(window.first_z + row * window.step));
                posts.layers[0].push_back(
                    static_cast<std::uint8_t>(std::clamp<std::int64_t>((21 - out) * 128, 0, 255)));
            }
        }
        return posts;
    };
    return io::open_world_text(wide_blades, {.procedural = {.layers = {"field"}, .fill = fill}});
}

/// One line of the report: settings on top of those that the benchmark was given.
struct Row {
    /// In the order in which they run, since the last two replace the world.
    enum class Scene : std::uint8_t { landscape, trial, preset, wide_blades };

    std::string name;
    Assignments settings;
    Scene scene = Scene::landscape;
    std::string preset;  ///< What covers the landscape in a Scene::preset.
};

Status add_row(Report& report, GpuScene& scene, const Row& row, std::span<const NamedCamera> cameras) {
    const ViewerSettings given = scene.stage().settings();
    const Result<ViewerSettings> settings = with_assignments(given, row.settings);
    if (!settings) return settings.error();
    if (Status set = scene.stage().set_settings(*settings); !set) return set;
    Report part;
    Series seen;
    Series all;
    for (const NamedCamera& named : cameras) {
        const Result<FrameCost> cost = cost_of_frames(scene, named.camera);
        if (!cost) return cost.error();
        part.add(named.name, cost->report);
        seen.add(cost->cull_and_colour_ms);
        all.add(cost->grass_ms);
    }
    report.add(row.name,
               part.add("cull_and_colour_ms", seen.mean())
                   .add("grass_ms", all.mean())
                   .add("rasteriser_mb", static_cast<double>(scene.stage().grass().stats().rasteriser_bytes) / 1e6));
    return scene.stage().set_settings(given);
}

/// What `render.rasteriser = auto` makes of this machine.
Result<Report> automatic_choice(GpuScene& scene) {
    const Camera& camera = landscape_cameras[0].camera;
    Status status =
        scene.settle(camera, [](ViewerSettings& set) { set.render.rasteriser = gl::Rasteriser::automatic; });
    for (int frame = 0; status && frame < 30; ++frame) status = scene.draw(camera);
    if (!status) return status.error();
    const gl::BackendStats stats = scene.stage().grass().stats();
    return Report()
        .add("chose", std::string(stats.rasteriser == gl::Rasteriser::compute ? "compute" : "hardware"))
        .add("hardware_ms", stats.trial_hardware_ms)
        .add("compute_ms", stats.trial_compute_ms);
}

std::vector<Row> all_rows() {
    const Assignment compute{"render.rasteriser", "compute"};
    const Assignment hardware{"render.rasteriser", "hardware"};
    const Assignment one_sample{"render.msaa", "1"};
    const Assignment four_samples{"render.msaa", "4"};
    const Assignment aliased{"render.antialias", "false"};
    const Assignment far{"grass.cull_scale", "4"};
    const Assignment no_budget{"grass.memory_budget_mb", "0"};
    return {{"compute_default", {compute}},
            {"compute_one_sample", {compute, one_sample, aliased}},
            {"compute_msaa_4", {compute, four_samples}},
            {"hardware_one_sample", {hardware, one_sample}},
            {"hardware_without_occlusion", {hardware, one_sample, {"render.occlusion", "false"}}},
            {"hardware_msaa_4", {hardware, four_samples}},
            {"compute_far", {compute, far, no_budget}},
            {"hardware_far", {hardware, far, no_budget}},
            {"auto", {}, Row::Scene::trial},
            {"compute_goldenrod", {compute}, Row::Scene::preset, "goldenrod"},
            {"compute_cotton_grass", {compute}, Row::Scene::preset, "cotton-grass"},
            {"compute_wheat", {compute}, Row::Scene::preset, "wheat"},
            {"compute_wide_blades", {compute, one_sample, aliased}, Row::Scene::wide_blades},
            {"hardware_wide_blades", {hardware, one_sample}, Row::Scene::wide_blades}};
}

Result<std::vector<Row>> chosen_rows(const std::vector<std::string>& names) {
    std::vector<Row> rows = all_rows();
    for (const std::string& name : names) {
        if (std::ranges::find(rows, name, &Row::name) != rows.end()) continue;
        std::string known;
        for (const Row& row : rows) known.append(known.empty() ? "" : ", ").append(row.name);
        return Error{("no row is called '" + name).append("'; there are ").append(known)};
    }
    if (!names.empty()) std::erase_if(rows, [&](const Row& row) { return std::ranges::count(names, row.name) == 0; });
    return rows;
}

Status run_row(Report& report, GpuScene& scene, const Row& row) {
    if (row.scene == Row::Scene::landscape) return add_row(report, scene, row, landscape_cameras);
    if (row.scene == Row::Scene::trial) {
        const Result<Report> choice = automatic_choice(scene);
        if (!choice) return choice.error();
        report.add(row.name, *choice);
        return {};
    }
    const bool is_preset = row.scene == Row::Scene::preset;
    Result<io::World> field = is_preset ? open_world_or_default({}, row.preset) : wide_blade_field();
    if (!field) return field.error();
    if (Status replaced = scene.stage().replace_world(*std::move(field)); !replaced) return replaced;
    return is_preset ? add_row(report, scene, row, landscape_cameras) : add_row(report, scene, row, field_camera);
}

}  // namespace

Result<Report> bench_frame(const BenchOptions& options) {
    const Result<std::vector<Row>> rows = chosen_rows(options.rows);
    if (!rows) return rows.error();
    const auto scene = GpuScene::create(options);
    if (!scene) return scene.error();
    Report report = (*scene)->report();
    for (const Row& row : *rows) {
        announce(options, row.name);
        if (Status status = run_row(report, **scene, row); !status) return status.error();
    }
    return report;
}

}  // namespace sward::viewer
