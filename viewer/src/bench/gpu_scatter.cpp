#include <sward/gl/scatter.hpp>

#include "bench/scenarios.hpp"
#include "bench/timing.hpp"
#include "bench/yardstick.hpp"
#include "draw/gl_objects.hpp"
#include "headless_context.hpp"

namespace sward::viewer {
namespace {

/// The GPU's time to set that many bytes to a constant: a floor for anything that writes them.
double fill_ms(const Gl& gl, std::uint64_t bytes, std::uint64_t rounds) {
    const Buffer buffer = make_buffer(gl);
    gl.NamedBufferStorage(buffer.name(), static_cast<GLsizeiptr>(bytes), nullptr, 0);
    GLuint name = 0;
    gl.CreateQueries(GL_TIME_ELAPSED, 1, &name);
    const GlObject<&Gl::DeleteQueries> query(gl, name);
    Series times;
    for (std::uint64_t round = 0; round < rounds; ++round) {
        const auto value = static_cast<GLuint>(round + 1);
        gl.BeginQuery(GL_TIME_ELAPSED, query.name());
        gl.ClearNamedBufferData(buffer.name(), GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, &value);
        gl.EndQuery(GL_TIME_ELAPSED);
        GLuint64 nanoseconds = 0;
        gl.GetQueryObjectui64v(query.name(), GL_QUERY_RESULT, &nanoseconds);
        times.add(static_cast<double>(nanoseconds) / 1e6);
    }
    return times.median();
}

}  // namespace

Result<Report> bench_gpu_scatter(const BenchOptions& options) {
    const Result<gl::HeadlessContext> context = gl::HeadlessContext::create();
    if (!context) return context.error();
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

    const std::uint64_t rounds = options.length.value_or(context->is_software() ? 1 : 9);
    Series times;
    std::uint64_t placed = 0;
    for (std::uint64_t round = 0; round < rounds; ++round) {
        const auto cells = scatterer->scatter(tiles);
        if (!cells) return cells.error();
        times.add(scatterer->shader_ms());
        placed = 0;
        for (const std::vector<Instance>& instances : *cells) placed += instances.size();
    }
    const double fill = fill_ms(gl, placed * sizeof(Instance), rounds);
    return Report()
        .add("renderer", context->renderer())
        .add("cells", tiles.size())
        .add("candidates", static_cast<std::uint64_t>(yardstick->candidates))
        .add("placed", placed)
        .add("tile_bytes_per_cell", tile_bytes / tiles.size())
        .add("scatter_ms", times.median())
        .add("billion_candidates_per_s", yardstick->candidates / times.median() / 1e6)
        .add("buffer_fill_ms", fill)
        .add("fill_ratio", times.median() / fill);
}

}  // namespace sward::viewer
