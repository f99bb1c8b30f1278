// The scenarios of `sward bench`. docs/performance.md says what each measures.
#pragma once

#include <sward/result.hpp>

#include "bench/part_progress.hpp"
#include "bench/report.hpp"
#include "commands/bench.hpp"

namespace sward::viewer {

/// For the part of a scenario that needs OpenGL, where the rest is for servers too.
inline Result<Report> or_skipped(Result<Report> part) {
    if (part || part.error().kind != ErrorKind::unsupported) return part;
    return Report().add("skipped", part.error().message);
}

Result<Report> bench_scatter(const BenchOptions& options);
Result<Report> bench_gpu_scatter(const BenchOptions& options);

Result<Report> bench_threads(const BenchOptions& options);
Result<Report> bench_idle(const BenchOptions& options);
Result<Report> bench_scale(const BenchOptions& options);
Result<Report> bench_teleport(const BenchOptions& options);
Result<Report> bench_edit(const BenchOptions& options);
Result<Report> bench_cut(const BenchOptions& options);
Result<Report> bench_soak(const BenchOptions& options);

Result<Report> bench_fly(const BenchOptions& options);
Result<Report> bench_frame(const BenchOptions& options);
/// The part of bench_cut that needs OpenGL.
Result<Report> bench_cut_frames(const BenchOptions& options);
/// The same for bench_edit.
Result<Report> bench_edit_frames(const BenchOptions& options);
Result<Report> bench_flicker(const BenchOptions& options);
Result<Report> bench_memory(const BenchOptions& options);
Result<Report> bench_gl_soak(const BenchOptions& options);

// Only in a build with Vulkan.
Result<Report> bench_backends(const BenchOptions& options);
Result<Report> bench_vulkan_soak(const BenchOptions& options);

}  // namespace sward::viewer
