#include "terrain/rules.hpp"

#include <algorithm>
#include <cmath>

#include "exact_math.hpp"
#include "failure.hpp"
#include "sward/hash.hpp"

namespace sward::io {
namespace {

double smoothstep(double t) {
    t = std::clamp(t, 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

double weight_in(const Band& band, double value) {
    const double beyond = std::max(band.range.min - value, value - band.range.max);
    if (beyond <= 0) return 1;
    return beyond < band.blend ? smoothstep(1 - beyond / band.blend) : 0;
}

/// Smooth, from -1 to 1, with a random value at each whole x and z.
double value_noise(std::uint64_t key, Vec2d point) {
    const double left = std::floor(point.x);
    const double top = std::floor(point.z);
    const auto corner = [&](double x, double z) {
        const auto bits = [](double whole) { return static_cast<std::uint64_t>(static_cast<std::int64_t>(whole)); };
        return static_cast<double>(mix64(mix64(key ^ bits(x)) ^ bits(z)) >> 40) / (1 << 23) - 1;
    };
    const double u = smoothstep(point.x - left);
    const double v = smoothstep(point.z - top);
    const double near = corner(left, top) * (1 - u) + corner(left + 1, top) * u;
    const double far = corner(left, top + 1) * (1 - u) + corner(left + 1, top + 1) * u;
    return near * (1 - v) + far * v;
}

double weight_in(const NoisePatches& patches, std::uint64_t key, Vec2d point) {
    point = {point.x / patches.size, point.z / patches.size};
    double sum = 0;
    for (const double amplitude : {1.0, 0.5, 0.25}) {
        // Each octave is turned, so that none lines up with the axes or with another.
        point = {0.8 * point.x - 0.6 * point.z + 0.37, 0.6 * point.x + 0.8 * point.z + 0.71};
        key = mix64(key);
        sum += amplitude * value_noise(key, point);
        point = {2 * point.x, 2 * point.z};
    }
    // The sum is bell-shaped with a deviation of 0.49. This curve is close to its distribution function, which spreads
    // it evenly over 0 to 1 and so makes `coverage` a share of the ground.
    const double t = std::clamp(0.5 + sum / 2.6, 0.0, 1.0);
    const double rank = t * t * t * (t * (t * 6 - 15) + 10);
    // The edge is centred on the coverage, and narrows where it would pass 0 or 1, so that it keeps the mean weight.
    const double edge = std::min({patches.blend, 2 * patches.coverage, 2 * (1 - patches.coverage)});
    if (edge <= 0) return rank < patches.coverage || patches.coverage == 1 ? 1 : 0;
    return smoothstep(0.5 + (patches.coverage - rank) / edge);
}

}  // namespace

Rules::Rules(const RuleLayer& layer, std::string_view name, std::uint64_t world_seed) : layer_(layer) {
    if (!layer.noise) return;
    if (!(layer.noise->size >= limits::spacing.min)) {
        fail("layer ", excerpt(name), ": noise.size must be at least ", limits::spacing.min, ", not ",
             layer.noise->size);
    }
    std::uint64_t seed = layer.noise->seed;
    if (seed == 0) {
        for (const char letter : name) seed = mix64(seed ^ static_cast<unsigned char>(letter));
    }
    noise_key_ = mix64(mix64(world_seed) ^ seed);
}

std::uint8_t Rules::weight(Vec2d point, double height, Vec2d gradient) const {
    double weight = layer_.fill;
    if (layer_.height) weight *= weight_in(*layer_.height, height);
    if (layer_.slope && weight > 0) {
        const double degrees = exact_atan_degrees(std::sqrt(gradient.x * gradient.x + gradient.z * gradient.z));
        // To a ten-thousandth of a degree, so that a slope exactly at a limit is inside it.
        weight *= weight_in(*layer_.slope, std::round(degrees * 1e4) / 1e4);
    }
    if (layer_.noise && weight > 0) weight *= weight_in(*layer_.noise, noise_key_, point);
    return static_cast<std::uint8_t>(std::floor(std::clamp(weight, 0.0, 1.0) * 255 + 0.5));
}

}  // namespace sward::io
