#include "bench/scale.hpp"

#include <cmath>
#include <numbers>
#include <vector>

#include "bench/host.hpp"
#include "bench/scenarios.hpp"

namespace sward::viewer {
namespace scale {
namespace {

constexpr std::uint32_t chunk_posts = 65;

std::span<const float> rolling_heights() {
    static const std::vector<float> heights = [] {
        std::vector<float> values;
        const auto wave = [](std::uint32_t post) { return std::sin(post * 2 * std::numbers::pi / (chunk_posts - 1)); };
        for (std::uint32_t j = 0; j < chunk_posts; ++j) {
            for (std::uint32_t i = 0; i < chunk_posts; ++i) values.push_back(static_cast<float>(wave(i) + wave(j)));
        }
        return values;
    }();
    return heights;
}

}  // namespace

Field::Field(const Settings& settings, const Options& options)
    : system(must(System::create({.types = {{.name = "grass",
                                             .varieties = {{.name = "blades",
                                                            .density = options.density,
                                                            .cull = Cull{options.cull / 2, options.cull}}}}},
                                  .settings = settings,
                                  .renderer = std::make_shared<NullRenderer>(options.content),
                                  .executor = options.has_executor ? executor : nullptr,
                                  .cells_per_task = options.cells_per_task}))) {}

void Field::add_chunks(const Rect& rect) {
    constexpr double side = chunk_posts - 1;
    for (double z = std::floor(rect.min.z / side) * side; z < rect.max.z; z += side) {
        for (double x = std::floor(rect.min.x / side) * side; x < rect.max.x; x += side) {
            const HeightfieldDesc desc{
                .origin = {x, z}, .posts = {chunk_posts, chunk_posts}, .heights = Samples<float>{rolling_heights()}};
            must(system.add_chunk(ChunkId{chunks++}, must(Heightfield::create(desc))));
        }
    }
}

double Field::tick() {
    return cpu_ms_of([this] { must(system.tick()); });
}

void Field::settle() {
    const SettleEnd end = must(system.settle({.timeout_seconds = 600}));
    if (end != SettleEnd::settled && end != SettleEnd::over_budget) throw Refused{{name_of(end), ErrorKind::failed}};
    executor->drain();
}

Report compared(const char* size, double usual, double large, const char* figure, double at_usual, double at_large) {
    return Report()
        .add("1x", Report().add(size, std::llround(usual)).add(figure, at_usual))
        .add("10x", Report().add(size, std::llround(large)).add(figure, at_large))
        .add("ratio", at_large / at_usual);
}

}  // namespace scale

Result<Report> bench_scale(const BenchOptions& options) {
    using namespace scale;
    struct Row {
        const char* name;
        Report (*run)(const Settings&);
    };
    constexpr Row rows[] = {{"set_exclusions", setting_exclusions},
                            {"show_exclusions", showing_exclusions},
                            {"add_chunk", adding_a_chunk},
                            {"cover_at", asking_for_cover},
                            {"views", walking_views},
                            {"fly_over_budget", flying_over_budget},
                            {"fly_with_backlog", flying_with_a_backlog},
                            {"find_cells", finding_cells},
                            {"edit_two_corners", editing_two_corners},
                            {"unnamed_edit", comparing_whole_chunks},
                            {"plants_in", asking_along_a_line},
                            {"bookkeeping", bookkeeping}};
    const Result<Settings> settings = grass_settings(options);
    if (!settings) return settings.error();
    Report report;
    for (const Row& row : rows) {
        announce(options, row.name);
        report.add(row.name, row.run(*settings));
    }
    return report;
}

}  // namespace sward::viewer
