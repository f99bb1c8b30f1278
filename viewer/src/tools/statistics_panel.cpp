#include <algorithm>
#include <numeric>

#include "tools/panels.hpp"
#include "tools/widgets.hpp"
#include "world/text.hpp"

namespace sward::viewer {
namespace {

void row(const char* name, const std::string& value) {
    ImGui::TextDisabled("%s", name);
    ImGui::SameLine();
    const float spare = ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(value.c_str()).x;
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(0.0F, spare));
    ImGui::TextUnformatted(value.c_str());
}

void row(const char* name, std::uint64_t count) {
    std::string digits = std::to_string(count);
    for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
    row(name, digits);
}

std::string megabytes(std::uint64_t bytes) { return formatted("%.1f MiB", static_cast<double>(bytes) / (1 << 20)); }

void plot(const char* name, std::span<const float> ring, std::size_t count) {
    const auto filled = ring.first(std::clamp<std::size_t>(count, 1, ring.size()));
    const float worst = *std::max_element(filled.begin(), filled.end());
    const float mean = std::accumulate(filled.begin(), filled.end(), 0.0F) / static_cast<float>(filled.size());
    row(name, formatted("%.*f ms, worst %.*f", mean < 10 ? 2 : 0, mean, worst < 10 ? 2 : 0, worst));
    ImGui::PushID(name);
    ImGui::PlotLines("##plot", ring.data(), static_cast<int>(ring.size()), static_cast<int>(count % ring.size()),
                     nullptr, 0, std::max(worst, 0.1F) * 1.1F, {ImGui::GetContentRegionAvail().x, em(2.2F)});
    ImGui::PopID();
}

void show_streaming(const World& world) {
    const Stats& stats = world.system().stats();
    row("Chunks resident", stats.chunks);
    row("Chunks to come", world.chunks_pending());
    row("Chunks visited", stats.chunks_visited);
    row("Cells wanted", stats.cells_wanted);
    row("Cells built", stats.cells_built);
    row("Cells in flight", stats.cells_in_flight);
    row("Cells over budget", stats.cells_over_budget);
    row("Failures", stats.failures);
    row("Memory held", megabytes(stats.bytes));
}

void show_edits(const Stats& stats) {
    row("Latency in ticks", stats.edit_latency_ticks);
    row("Worst latency", stats.worst_edit_latency_ticks);
    row("On time", stats.edits_on_time);
    row("Late", stats.edits_late);
    row("Chunks waiting", stats.chunks_edited);
}

void show_drawing(Stage& stage) {
    const gl::BackendStats backend = stage.grass().stats();
    const FrameStats frame = stage.renderer().stats();
    row("Scatter", stage.settings().render.gpu_scatter ? "compute shader" : "SIMD");
    row("Rasteriser", backend.rasteriser == gl::Rasteriser::compute ? "compute" : "hardware");
    row("Grass triangles", frame.grass.triangles);
    row("Terrain triangles", frame.terrain_triangles);
    row("Shadow casters", frame.grass_shadows.drawn);
    row("Grass on the GPU", megabytes(backend.instance_bytes + backend.scratch_bytes));
    if (!stage.settings().render.timers) return hint("The setting render.timers adds GPU times.");
    row("GPU scatter", formatted("%.3f ms", backend.scatter_ms));
    row("GPU cull", formatted("%.3f ms", frame.grass.cull_ms));
    row("GPU colour", formatted("%.3f ms", frame.grass.colour_ms));
    row("GPU shadows", formatted("%.3f ms", frame.grass_shadows.cull_ms + frame.grass_shadows.depth_ms));
}

}  // namespace

void show_statistics(Session& session, const FrameTimes& times) {
    const Vec3d& eye = session.camera().position;
    plot("Frame", times.frames, times.count);
    plot("Tick", times.ticks, times.count);
    row("Plants drawn", session.stage().renderer().stats().grass.drawn);
    row("Plants resident", session.stage().grass().stats().resident);
    row("Camera", formatted("%.0f, %.0f, %.0f", eye.x, eye.y, eye.z));
    if (ImGui::CollapsingHeader("Streaming")) show_streaming(session.world());
    if (ImGui::CollapsingHeader("Edits")) show_edits(session.world().system().stats());
    if (ImGui::CollapsingHeader("Drawing")) show_drawing(session.stage());
}

}  // namespace sward::viewer
