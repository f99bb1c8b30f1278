#include "procedural/plant_textures.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "procedural/noise.hpp"

namespace sward::viewer {
namespace {

using glm::vec2;
using glm::vec3;

/// Colours are sRGB from 0 to 255. Positions run from -1 to 1 across the width, at the same scale up the height.
class Canvas {
public:
    /// `ground` is the colour of the clear texels, which filtering mixes into the edges.
    Canvas(std::uint32_t width, std::uint32_t height, vec3 ground) : texture_{width, height, {}} {
        for (std::uint32_t i = 0; i < width * height; ++i) {
            for (const float value : {ground.r, ground.g, ground.b, 0.0F}) {
                texture_.pixels.push_back(static_cast<std::uint8_t>(value));
            }
        }
    }

    void dab(vec2 centre, float radius, vec3 colour) {
        const vec2 size(texture_.width, texture_.height);
        const vec2 middle = 0.5F * (size + vec2(centre.x, -centre.y) * size.x);
        const float reach = 0.5F * radius * size.x + 0.5F;
        const glm::uvec2 first = glm::clamp(middle - reach, vec2(0.0F), size);
        const glm::uvec2 end = glm::clamp(middle + reach + 1.0F, vec2(0.0F), size);
        for (std::uint32_t y = first.y; y < end.y; ++y) {
            for (std::uint32_t x = first.x; x < end.x; ++x) {
                const float cover = std::clamp(reach - glm::distance(vec2(x, y) + 0.5F, middle), 0.0F, 1.0F);
                std::uint8_t* texel = &texture_.pixels[4 * (std::size_t{y} * texture_.width + x)];
                for (int i = 0; i < 3; ++i) {
                    texel[i] = static_cast<std::uint8_t>(std::min(glm::mix<float>(texel[i], colour[i], cover), 255.0F));
                }
                texel[3] = std::max(texel[3], static_cast<std::uint8_t>(cover * 255.0F));
            }
        }
    }

    struct Nib {
        float radius = 0.0F;
        vec3 colour;
    };

    /// A curve that leaves `from` towards `pull`, and changes from one nib to the other.
    void stroke(vec2 from, vec2 pull, vec2 to, const Nib& first, const Nib& last) {
        const int dabs = 2 + static_cast<int>(glm::distance(from, to) * static_cast<float>(texture_.width) * 0.7F);
        for (int i = 0; i <= dabs; ++i) {
            const float t = static_cast<float>(i) / static_cast<float>(dabs);
            dab(glm::mix(glm::mix(from, pull, t), glm::mix(pull, to, t), t), glm::mix(first.radius, last.radius, t),
                glm::mix(first.colour, last.colour, t));
        }
    }

    void line(vec2 from, vec2 to, const Nib& first, const Nib& last) {
        stroke(from, 0.5F * (from + to), to, first, last);
    }

    float random(float low, float high) {
        return glm::mix(low, high, static_cast<float>(mix_bits(++draws_) >> 8U) / 16777216.0F);
    }

    MeshTexture finish() { return std::move(texture_); }

private:
    MeshTexture texture_;
    std::uint32_t draws_ = 0;
};

vec2 spoke(float turns) { return {std::sin(glm::radians(360.0F * turns)), std::cos(glm::radians(360.0F * turns))}; }

/// A round boss, packed like a sunflower's.
void paint_florets(Canvas& canvas, float radius, vec3 middle, vec3 rim) {
    constexpr float count = 90.0F;
    canvas.dab({}, radius, 0.8F * rim);
    for (int i = 0; i < static_cast<int>(count); ++i) {
        const float share = static_cast<float>(i) / count;
        canvas.dab(spoke(static_cast<float>(i) * 0.381966F) * (radius * std::sqrt(share)), 0.09F * radius,
                   glm::mix(middle, rim, share) * canvas.random(0.9F, 1.05F));
    }
}

/// Broad petals that overlap, each a fan of veins.
void paint_fans(Canvas& canvas, int petals, vec3 base, vec3 edge) {
    constexpr int veins = 14;
    for (int petal = 0; petal < petals; ++petal) {
        const float shade = canvas.random(0.86F, 1.0F);
        for (int vein = -veins; vein <= veins; ++vein) {
            const float aside = static_cast<float>(vein) / veins;
            const vec2 along = spoke((static_cast<float>(petal) + 0.52F * aside) / static_cast<float>(petals));
            const float length = (0.9F - 0.3F * aside * aside * std::abs(aside)) * canvas.random(0.96F, 1.0F);
            const float tone = shade * canvas.random(0.93F, 1.0F);
            canvas.line({}, along * length, {0.02F, base * tone}, {0.07F, edge * tone});
        }
    }
}

}  // namespace

MeshTexture poppy_texture() {
    Canvas canvas(128, 128, {200, 26, 14});
    paint_fans(canvas, 4, {105, 4, 8}, {226, 34, 14});
    paint_florets(canvas, 0.17F, {110, 130, 70}, {30, 14, 26});
    return canvas.finish();
}

MeshTexture buttercup_texture() {
    Canvas canvas(64, 64, {245, 200, 20});
    paint_fans(canvas, 5, {235, 165, 8}, {255, 220, 30});
    paint_florets(canvas, 0.22F, {150, 170, 40}, {225, 165, 15});
    return canvas.finish();
}

MeshTexture daisy_texture() {
    constexpr int petals = 19;
    Canvas canvas(128, 128, {232, 232, 222});
    for (int petal = 0; petal < petals; ++petal) {
        const vec2 along = spoke((static_cast<float>(petal) + canvas.random(-0.2F, 0.2F)) / petals);
        canvas.line(along * 0.2F, along * canvas.random(0.78F, 0.88F), {0.05F, {205, 210, 185}},
                    {0.105F, vec3(244, 243, 236) * canvas.random(0.93F, 1.0F)});
    }
    paint_florets(canvas, 0.27F, {205, 175, 25}, {245, 185, 15});
    return canvas.finish();
}

MeshTexture plume_texture() {
    Canvas canvas(128, 384, {204, 192, 172});
    canvas.line({0, -3}, {0, -0.5F}, {0.04F, {140, 122, 70}}, {0.02F, {150, 122, 85}});
    // A fan of tassels, each a dark spine in pale down.
    constexpr int tassels = 11;
    for (int tassel = 0; tassel < tassels; ++tassel) {
        const float aside = 0.8F * std::sin(2.4F * static_cast<float>(tassel)) * canvas.random(0.85F, 1.0F);
        const vec2 from(0.0F, canvas.random(-1.5F, -0.5F) - 1.7F * std::abs(aside));
        const vec2 to(aside, canvas.random(2.0F, 2.7F) - 2.0F * std::abs(aside));
        const vec2 pull(0.3F * aside, 0.5F * (from.y + to.y));
        const vec3 down = vec3(228, 220, 206) * canvas.random(0.82F, 1.0F);
        for (int hair = 0; hair < 170; ++hair) {
            const float t = std::sqrt(canvas.random(0.02F, 1.0F));
            const vec2 root = glm::mix(glm::mix(from, pull, t), glm::mix(pull, to, t), t);
            const vec3 colour = glm::mix(vec3(170, 146, 116), down, t) * canvas.random(0.88F, 1.0F);
            canvas.line(root, root + vec2(0.06F * aside + canvas.random(-0.1F, 0.1F), 0.2F), {0.009F, 0.9F * colour},
                        {0.003F, colour});
        }
        canvas.stroke(from, pull, to, {0.014F, {125, 98, 62}}, {0.006F, 0.85F * down});
    }
    return canvas.finish();
}

MeshTexture panicle_texture() {
    Canvas canvas(64, 256, {186, 176, 112});
    canvas.line({0, -4}, {0, 3.6F}, {0.07F, {130, 150, 70}}, {0.03F, {170, 165, 100}});
    for (int spikelet = 0; spikelet < 70; ++spikelet) {
        const float up = canvas.random(-3.6F, 2.9F);
        const vec2 at(canvas.random(-0.75F, 0.75F) * std::min(0.9F + 0.2F * up + 0.4F, 0.85F - 0.2F * up), up + 0.5F);
        const vec3 husk = glm::mix(vec3(168, 168, 96), vec3(216, 196, 142), canvas.random(0.0F, 1.0F));
        canvas.line({0, up - 0.3F}, at, {0.02F, 0.8F * husk}, {0.02F, husk});
        canvas.line(at, at + vec2(0.2F * at.x, 0.42F), {0.085F, husk}, {0.03F, 1.1F * husk});
    }
    return canvas.finish();
}

}  // namespace sward::viewer
