#include "motion/trample_maps.hpp"

#include <algorithm>
#include <complex>
#include <string>
#include <utility>

#include <glm/common.hpp>

#include "support/to_glm.hpp"

namespace sward::gpu {
namespace {

constexpr int side = layout::trample_side;

/// Heights in a map are from a multiple of this, so they are seldom rewritten.
constexpr double height_step = 64;

constexpr double least_recovery = 1e-4;

/// A released blade swings at 1.6 Hz and overshoots by a quarter. Its swing is too small to keep after `ring_seconds`.
constexpr std::complex<double> spring_rate{-4.5, 10};
constexpr double ring_seconds = 1.5;

/// An added ground feels the tramplers that come this near its roots, from above and from below. Few plants are taller.
constexpr double reach_down = 4;
constexpr double reach_up = 0.6;

}  // namespace

Status TrampleMaps::advance(const Frame& frame, double elapsed, const RenderSettings& settings,
                            const std::list<Ground>& grounds) {
    column_ = side - column_;
    records_.clear();
    steps_.clear();
    for (Map& map : maps_) {
        map.before = map.now;
        map.trampler_count = 0;
    }
    const double texel_size = 2.0 * settings.trample_range / side;
    const glm::dvec3 grid(texel_size, height_step, texel_size);
    bool fitted = true;
    // Maps that exist go first, so that a new one never takes the place of one that is being trodden on.
    for (const bool existing : {true, false}) {
        for (const Ground& ground : grounds) {
            for (std::size_t i = 0; i <= frame.other_foci.size(); ++i) {
                Map* map = find(ground.id(), i);
                if ((map != nullptr) != existing) continue;
                const glm::dvec3 focus =
                    ground.transform().to_ground(to_glm(i == 0 ? frame.focus : frame.other_foci[i - 1]));
                const Placement placement{(glm::floor(focus / grid) - glm::dvec3(side / 2, 0, side / 2)) * grid,
                                          texel_size};
                const auto first = static_cast<std::uint32_t>(records_.size());
                gather(frame.tramplers, ground, placement);
                const auto count = static_cast<std::uint32_t>(records_.size()) - first;
                if (!existing && count != 0) map = claim(ground.id(), i);
                fitted = fitted && (map != nullptr || count == 0);
                if (map == nullptr) continue;
                map->now = placement;
                map->first_trampler = first;
                map->trampler_count = count;
            }
        }
    }
    for (std::uint32_t row = 0; row < maps_.size(); ++row) {
        if (maps_[row].now) step(row, std::max(elapsed, 0.0), settings);
    }
    if (fitted) return {};
    return Error{"frame.tramplers tread on more than " + std::to_string(maps_.size()) +
                 " pairs of a ground and a focus, so some bend nothing"};
}

void TrampleMaps::gather(std::span<const Trampler> tramplers, const Ground& ground, const Placement& placement) {
    const double size = placement.texel_size * side;
    const glm::dvec3& origin = placement.origin;
    for (const Trampler& trampler : tramplers) {
        const glm::dvec3 from = ground.transform().to_ground(to_glm(trampler.from)) - origin;
        const glm::dvec3 to = ground.transform().to_ground(to_glm(trampler.to)) - origin;
        const glm::dvec3 least = glm::min(from, to) - 2.0 * trampler.radius;
        const glm::dvec3 greatest = glm::max(from, to) + 2.0 * trampler.radius;
        if (greatest.x < 0 || greatest.z < 0 || least.x > size || least.z > size) continue;
        const glm::dvec3 lowest(least.x, least.y - reach_down, least.z);
        const glm::dvec3 highest(greatest.x, greatest.y - trampler.radius + reach_up, greatest.z);
        // The first ground takes trails even where its grass has yet to stream in.
        const bool reaches = ground.id() == GroundId::first || ground.has_roots_near(origin + lowest, origin + highest);
        if (reaches) records_.push_back({from, trampler.radius, to, 0});
    }
}

TrampleMaps::Map* TrampleMaps::find(GroundId ground, std::size_t focus) {
    const auto found = std::ranges::find_if(
        maps_, [&](const Map& map) { return map.now && map.ground == ground && map.focus == focus; });
    return found == maps_.end() ? nullptr : &*found;
}

TrampleMaps::Map* TrampleMaps::claim(GroundId ground, std::size_t focus) {
    Map& map = *std::ranges::min_element(
        maps_, {}, [](const Map& other) { return std::pair(other.trampler_count != 0, other.now ? other.trail : -1); });
    if (map.trampler_count != 0) return nullptr;
    map = {};
    map.ground = ground;
    map.focus = focus;
    return &map;
}

void TrampleMaps::step(std::uint32_t row, double elapsed, const RenderSettings& settings) {
    Map& map = maps_[row];
    map.owed += elapsed / settings.trample_recovery;
    const double recovered = map.owed < least_recovery ? 0 : std::exchange(map.owed, 0);
    const double idle_seconds = std::max(recovered - map.trail, 0.0) * settings.trample_recovery;
    const bool trodden = map.trampler_count != 0;
    map.ringing = trodden ? ring_seconds : map.ringing - (map.trail > 0 ? idle_seconds : elapsed);
    map.trail = trodden ? 1 : std::max(map.trail - recovered, 0.0);
    if (map.ringing <= 0) {
        map.now = {};
        return;
    }

    // A shift of a whole side reads nothing of the last square.
    const glm::dvec3 moved = map.now.origin - map.before.origin;
    const auto shift = [&](double metres) {
        if (map.before.texel_size != map.now.texel_size) return side;
        return static_cast<int>(std::clamp<double>(std::round(metres / map.now.texel_size), -side, side));
    };
    const std::complex<double> ring = std::exp(spring_rate * std::min(elapsed, 10 * ring_seconds));
    layout::TrampleUniforms& uniforms = steps_.emplace_back();
    uniforms.shift = {shift(moved.x), shift(moved.z)};
    uniforms.rise = static_cast<float>(moved.y);
    uniforms.recovered = static_cast<float>(std::min(recovered, 1.0));
    uniforms.texel_size = static_cast<float>(map.now.texel_size);
    uniforms.first_trampler = map.first_trampler;
    uniforms.trampler_count = map.trampler_count;
    uniforms.ring = {ring.real(), ring.imag()};
    uniforms.source = {side - column_, row * side};
    uniforms.target = {column_, row * side};
}

std::uint32_t TrampleMaps::rows() const {
    auto rows = static_cast<std::uint32_t>(maps_.size());
    while (rows > 0 && !maps_[rows - 1].now && !maps_[rows - 1].before) --rows;
    return rows;
}

std::uint32_t TrampleMaps::write(layout::CullUniforms& uniforms, const Ground& ground, const glm::dvec3& origin) const {
    std::uint32_t bits = 0;
    for (std::uint32_t row = 0; row < maps_.size(); ++row) {
        const Map& map = maps_[row];
        if (map.ground != ground.id()) continue;
        for (const auto& [placement, at] :
             {std::pair(map.now, row), std::pair(map.before, layout::max_trample_maps + row)}) {
            if (!placement) continue;
            uniforms.trample_maps[at] =
                glm::dvec4(placement.origin - ground.transform().to_ground(origin), 1 / placement.texel_size);
            bits |= 1U << at;
        }
    }
    return bits;
}

void TrampleMaps::write(layout::CullUniforms& uniforms) const {
    uniforms.now.trample_column = column_;
    uniforms.before.trample_column = side - column_;
    uniforms.before.first_trample_map = layout::max_trample_maps;
}

}  // namespace sward::gpu
