#include "device/resources.hpp"

#include <algorithm>

namespace sward::gpu {

std::size_t TextureShape::bytes() const {
    const std::size_t texel = format == TexelFormat::four_words ? 16 : format == TexelFormat::depth ? 2 : 4;
    std::size_t total = 0;
    for (std::uint32_t level = 0; level < levels; ++level) {
        total += texel * std::max(size.x >> level, 1U) * std::max(size.y >> level, 1U);
    }
    return total;
}

std::vector<Sampler> every_sampler() {
    using enum Sampler::Filter;
    std::vector<Sampler> samplers{
        {nearest}, {linear}, {linear, Sampler::Lit::if_less}, {linear, Sampler::Lit::if_greater}};
    for (const Wrap u : {Wrap::repeat, Wrap::clamp, Wrap::mirror}) {
        for (const Wrap v : {Wrap::repeat, Wrap::clamp, Wrap::mirror})
            samplers.push_back({.filter = trilinear, .wrap = {u, v}});
    }
    return samplers;
}

}  // namespace sward::gpu
