#include <sward/gl/scatter.hpp>

#include "bench/scenarios.hpp"
#include "bench/timing.hpp"
#include "bench/yardstick.hpp"
#include "draw/gl_objects.hpp"
#include "headless_context.hpp"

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
    Gl gl{};
    if (gladLoadGLContext(&gl, gl::HeadlessContext::get_proc_address) == 0) {
        return Error{"OpenGL's functions could not be loaded", ErrorKind::unsupported};
    }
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
    Series times;
    Series fill_times;
    for (std::uint64_t round = 0; round < options.length.value_or(9); ++round) {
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
    return Report()
        .add("renderer", context->renderer())
        .add("cells", tiles.size())
        .add("candidates", static_cast<std::uint64_t>(yardstick->candidates))
        .add("placed", placed)
        .add("tile_bytes_per_cell", tile_bytes / tiles.size())
        .add("scatter_ms", times.median())
        .add("billion_candidates_per_s", yardstick->candidates / times.median() / 1e6)
        .add("buffer_fill_ms", fill_times.median())
        .add("fill_ratio", times.median() / fill_times.median());
}

}  // namespace sward::viewer
