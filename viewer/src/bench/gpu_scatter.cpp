#include <limits>

#include <sward/gl/backend.hpp>
#include <sward/gl/scatter.hpp>

#include "bench/headless.hpp"
#include "bench/host.hpp"
#include "bench/scenarios.hpp"
#include "bench/timing.hpp"
#include "bench/yardstick.hpp"

namespace sward::viewer {
namespace {

/// Writes 16 bytes an invocation and does nothing else: the floor for anything that writes instances.
class BufferFill {
public:
    BufferFill(const Gl& gl, std::uint64_t instances)
        : gl_(gl),
          program_(gl, Object::Kind::program, gl.CreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source)),
          buffer_(make_buffer(gl)),
          groups_(static_cast<GLuint>(instances / 256)) {
        gl.NamedBufferStorage(buffer_.name(), static_cast<GLsizeiptr>(instances * sizeof(Instance)), nullptr, 0);
    }

    void run(int times) const {
        gl_.UseProgram(program_.name());
        gl_.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer_.name());
        for (int time = 0; time < times; ++time) gl_.DispatchCompute(groups_, 1, 1);
        gl_.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    }

    double timed_ms() const {
        GLuint name = 0;
        gl_.CreateQueries(GL_TIME_ELAPSED, 1, &name);
        const Object query(gl_, Object::Kind::query, name);
        gl_.BeginQuery(GL_TIME_ELAPSED, name);
        run(1);
        gl_.EndQuery(GL_TIME_ELAPSED);
        GLuint64 nanoseconds = 0;
        gl_.GetQueryObjectui64v(name, GL_QUERY_RESULT, &nanoseconds);
        return static_cast<double>(nanoseconds) / 1e6;
    }

private:
    static constexpr const char* source = R"(#version 450 core
        layout(local_size_x = 256) in;
        layout(std430, binding = 0) writeonly buffer Words { uvec4 words[]; };
        void main() { words[gl_GlobalInvocationID.x] = uvec4(gl_GlobalInvocationID.x); })";

    const Gl& gl_;
    Program program_;
    Buffer buffer_;
    GLuint groups_;
};

/// As a host has it: from the first tick until every cell can be drawn, with tiles cut on a thread pool, and with no
/// budget to spread the work over frames.
Result<double> posts_to_drawable_ms(const Yardstick& yardstick, Settings settings, bool gpu_scatter) {
    Result<gl::Backend> backend =
        gl::Backend::create({.get_proc_address = gl::HeadlessContext::get_proc_address,
                             .settings = {.gpu_scatter = gpu_scatter, .rasteriser = gl::Rasteriser::hardware}});
    if (!backend) return backend.error();
    const Result<std::shared_ptr<Executor>> pool = make_thread_pool();
    if (!pool) return pool.error();
    settings.accept_budget_ms = std::numeric_limits<double>::infinity();
    settings.tiers = false;
    Result<System> system =
        yardstick_system(yardstick, {.settings = settings, .renderer = backend->renderer(), .executor = *pool});
    if (!system) return system.error();
    Status status;
    const double ms = milliseconds_of([&] {
        const auto update = [&] { status = status ? backend->update({}) : status; };
        const Status settled = require_settled(system->settle({.after_tick = update}));
        update();
        if (status) status = settled ? backend->finish() : settled;
    });
    if (!status) return status.error();
    return ms;
}

Result<Report> end_to_end(const Yardstick& yardstick, const Settings& settings, bool gpu_scatter,
                          std::uint64_t rounds) {
    Series times;
    for (std::uint64_t round = 0; round < rounds; ++round) {
        const Result<double> ms = posts_to_drawable_ms(yardstick, settings, gpu_scatter);
        if (!ms) return ms.error();
        times.add(*ms);
    }
    return Report()
        .add("ms", times.median())
        .add("worst_ms", times.percentile(1))
        .add("billion_candidates_per_s", yardstick.candidates / times.median() / 1e6);
}

}  // namespace

Result<Report> bench_gpu_scatter(const BenchOptions& options) {
    const Result<gl::HeadlessContext> context = gl::HeadlessContext::create();
    if (!context) return context.error();
    if (context->is_software()) {
        return Report().add("renderer", context->renderer()).add("skipped", "a software renderer has no GPU to time");
    }
    Result<gl::Scatterer> scatterer =
        gl::Scatterer::create({.get_proc_address = gl::HeadlessContext::get_proc_address});
    if (!scatterer) return scatterer.error();
    const Gl gl = load_headless_gl();
    const Result<Yardstick> yardstick = Yardstick::create();
    if (!yardstick) return yardstick.error();

    std::vector<GroundTile> tiles;
    std::uint64_t tile_bytes = 0;
    yardstick->for_each_cell([&](const Heightfield& chunk, Cell cell) {
        if (std::optional<GroundTile> tile = cut_tile(yardstick->placement, chunk, cell)) {
            tile_bytes += tile->words.size() * sizeof(std::uint32_t);
            tiles.push_back(std::move(*tile));
        }
    });

    const std::uint64_t placed = yardstick->build_all({});
    const BufferFill fill(gl, placed);
    const std::uint64_t rounds = options.length.value_or(9);
    Series times;
    Series fill_times;
    for (std::uint64_t round = 0; round < rounds; ++round) {
        // A GPU lowers its clock while it waits for the read-back, as it doesn't in a game's frames.
        fill.run(2000);
        fill_times.add(fill.timed_ms());
        const auto cells = scatterer->scatter(tiles);
        if (!cells) return cells.error();
        times.add(scatterer->shader_ms());
        std::uint64_t found = 0;
        for (const std::vector<Instance>& instances : *cells) found += instances.size();
        if (found != placed) return Error{"the GPU and the CPU placed different counts", ErrorKind::failed};
    }
    const Result<Settings> settings = grass_settings(options);
    if (!settings) return settings.error();
    announce(options, "end to end");
    const Result<Report> on_gpu = end_to_end(*yardstick, *settings, true, rounds);
    const Result<Report> on_cpu = on_gpu ? end_to_end(*yardstick, *settings, false, rounds) : on_gpu;
    if (!on_cpu) return on_cpu.error();
    return Report()
        .add("renderer", context->renderer())
        .add("cells", tiles.size())
        .add("candidates", static_cast<std::uint64_t>(yardstick->candidates))
        .add("placed", placed)
        .add("tile_bytes_per_cell", tile_bytes / tiles.size())
        .add("end_to_end", *on_gpu)
        .add("end_to_end_with_cpu_scatter", *on_cpu)
        .add("shader_alone", Report()
                                 .add("ms", times.median())
                                 .add("billion_candidates_per_s", yardstick->candidates / times.median() / 1e6)
                                 .add("buffer_fill_ms", fill_times.median())
                                 .add("fill_ratio", times.median() / fill_times.median()));
}

}  // namespace sward::viewer
