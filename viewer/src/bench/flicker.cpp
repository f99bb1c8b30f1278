// How much the far field sparkles when the camera moves, against a supersampled reference.
#include <array>
#include <cmath>
#include <vector>

#include "bench/gpu_scene.hpp"
#include "bench/scenarios.hpp"

namespace sward::viewer {
namespace {

constexpr Camera first_camera{{-143, 37.9, -222}, 240, -8};
constexpr Camera second_camera{{-143, 37.9, -222.02}, 240, -8};

/// The luminance of the rows that show the far field, in 8-bit steps.
using Band = std::vector<double>;
using BandPair = std::array<Band, 2>;

/// Rows 440 to 560 of 1080.
Band far_field_of(const Picture& picture) {
    const auto start_of = [&](int row) {
        return std::size_t{3} * static_cast<std::size_t>(row * picture.size.height / 1080 * picture.size.width);
    };
    Band band;
    for (std::size_t i = start_of(440); i < start_of(560); i += 3) {
        band.push_back(
            std::round(0.2126 * picture.pixels[i] + 0.7152 * picture.pixels[i + 1] + 0.0722 * picture.pixels[i + 2]));
    }
    return band;
}

Band less(Band a, const Band& b) {
    for (std::size_t i = 0; i < a.size(); ++i) a[i] -= b[i];
    return a;
}

double standard_deviation(const Band& band) {
    double sum = 0;
    double squares = 0;
    for (const double value : band) {
        sum += value;
        squares += value * value;
    }
    const auto count = static_cast<double>(band.size());
    return std::sqrt(std::max(squares / count - sum * sum / (count * count), 0.0));
}

/// One frame from each camera, at the same moment of the wind.
Result<BandPair> take_pair(GpuScene& scene, const ViewerSettings& given, const Assignments& changes) {
    const Result<ViewerSettings> settings = with_assignments(given, changes);
    if (!settings) return settings.error();
    Stage& stage = scene.stage();
    Status status = stage.set_settings(*settings);
    if (status) status = scene.settle(first_camera);
    if (!status) return status.error();
    const Result<Picture> first = stage.renderer().capture(stage.frame(first_camera, scene.size(), 0));
    if (!first) return first.error();
    const Result<Picture> second = stage.renderer().capture(stage.frame(second_camera, scene.size(), 0));
    if (!second) return second.error();
    return BandPair{far_field_of(*first), far_field_of(*second)};
}

}  // namespace

Result<Report> bench_flicker(const BenchOptions& options) {
    const auto created = GpuScene::create(options);
    if (!created) return created.error();
    GpuScene& scene = **created;
    const ViewerSettings given = scene.stage().settings();
    const Result<BandPair> reference =
        take_pair(scene, given, {{"render.resolution", "2"}, {"render.msaa", "16"}, {"render.rasteriser", "hardware"}});
    if (!reference) return reference.error();
    const Band true_change = less((*reference)[1], (*reference)[0]);

    Report report = scene.report();
    const std::vector<std::pair<const char*, Assignments>> rows{
        {"one_sample", {{"render.rasteriser", "hardware"}, {"render.msaa", "1"}}},
        {"msaa_4", {{"render.rasteriser", "hardware"}, {"render.msaa", "4"}}},
        {"antialias", {{"render.rasteriser", "compute"}, {"render.msaa", "1"}, {"render.antialias", "true"}}},
        {"antialias_and_taa", {{"render.rasteriser", "compute"}, {"render.antialias", "true"}, {"render.taa", "true"}}},
    };
    for (const auto& [name, changes] : rows) {
        announce(options, name);
        const Result<BandPair> frames = take_pair(scene, given, changes);
        if (!frames) return frames.error();
        const auto& [first, second] = *frames;
        report.add(name, Report()
                             .add("flicker", standard_deviation(less(less(second, first), true_change)))
                             .add("error", standard_deviation(less(second, (*reference)[1]))));
    }
    return report;
}

}  // namespace sward::viewer
