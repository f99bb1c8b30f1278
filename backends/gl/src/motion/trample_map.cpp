#include "motion/trample_map.hpp"

#include <glm/common.hpp>

#include "to_glm.hpp"

namespace sward::gl {
namespace {

constexpr GLsizei side = layout::trample_side;

/// Heights in the map are from a multiple of this, so they are seldom rewritten.
constexpr double height_step = 64;

constexpr double least_recovery = 1e-4;

}  // namespace

void TrampleMap::Snapshot::write(layout::Motion& motion, const glm::dvec3& from) const {
    motion.trample_origin = origin - from;
    motion.trample_scale = texel_size == 0 ? 0.0F : static_cast<float>(1 / texel_size);
}

TrampleMap::TrampleMap(Device& device, Program program)
    : device_(device), program_(std::move(program)), sampler_(make_sampler(device, GL_NEAREST, GL_CLAMP_TO_EDGE)) {}

void TrampleMap::gather(std::span<const Trampler> tramplers, const glm::dvec3& origin, double size) {
    records_.clear();
    for (const Trampler& trampler : tramplers) {
        const glm::dvec3 from = to_glm(trampler.from) - origin;
        const glm::dvec3 to = to_glm(trampler.to) - origin;
        const glm::dvec3 least = glm::min(from, to) - 2.0 * trampler.radius;
        const glm::dvec3 greatest = glm::max(from, to) + 2.0 * trampler.radius;
        if (greatest.x < 0 || greatest.z < 0 || least.x > size || least.z > size) continue;
        records_.push_back({from, trampler.radius, to, 0});
    }
}

Status TrampleMap::make_textures() {
    for (Snapshot* snapshot : {&now_, &before_}) {
        if (snapshot->texture) continue;
        Result<Texture> texture = make_texture(device_, {GL_RGBA32F, sizeof(glm::vec4), side, side});
        if (!texture) return texture.error();
        snapshot->texture = std::move(*texture);
    }
    return {};
}

Status TrampleMap::advance(StateGuard& state, const Frame& frame, double elapsed, const RenderSettings& settings) {
    const double texel_size = 2.0 * settings.trample_range / side;
    const glm::dvec3 steps(texel_size, height_step, texel_size);
    const glm::dvec3 origin = (glm::floor(to_glm(frame.focus) / steps) - glm::dvec3(side / 2, 0, side / 2)) * steps;
    gather(frame.tramplers, origin, texel_size * side);

    owed_ += std::max(elapsed, 0.0) / settings.trample_recovery;
    const double recovered = owed_ < least_recovery ? 0 : std::exchange(owed_, 0);
    strongest_ = records_.empty() ? strongest_ - recovered : 1;
    std::swap(now_, before_);
    now_.texel_size = 0;
    if (strongest_ <= 0) return {};
    if (Status status = make_textures(); !status) return status;
    if (Status status = upload<layout::TramplerRecord>(device_, record_buffer_, records_); !status) return status;
    now_.origin = origin;
    now_.texel_size = texel_size;

    // A shift of a whole side reads nothing of the last map.
    const glm::dvec3 moved = origin - before_.origin;
    const auto shift = [&](double metres) {
        if (before_.texel_size != texel_size) return side;
        return static_cast<GLint>(std::clamp<double>(std::round(metres / texel_size), -side, side));
    };
    const DebugGroup group(device_, "Sward trample");
    const Gl& gl = device_.gl;
    state.use_program(program_);
    gl.Uniform2i(0, shift(moved.x), shift(moved.z));
    gl.Uniform1f(1, static_cast<float>(moved.y));
    gl.Uniform1f(2, static_cast<float>(std::min(recovered, 1.0)));
    gl.Uniform1f(3, static_cast<float>(texel_size));
    gl.Uniform1ui(4, static_cast<GLuint>(records_.size()));
    state.bind_storage(0, record_buffer_);
    state.bind_texture(0, GL_TEXTURE_2D, before_.texture.name(), sampler_);
    state.bind_image_for_writing(now_.texture, GL_RGBA32F);
    gl.MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    constexpr GLuint groups = layout::trample_side / layout::trample_group_side;
    gl.DispatchCompute(groups, groups, 1);
    gl.MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    return {};
}

}  // namespace sward::gl
