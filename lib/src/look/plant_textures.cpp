#include "look/plant_textures.hpp"

#include <algorithm>
#include <cmath>

#include "look/small_vectors.hpp"
#include "sward/hash.hpp"

namespace sward::detail {
namespace {

/// Colours are sRGB from 0 to 255. Positions run from -1 to 1 across the width, at the same scale up the height.
class Canvas {
public:
    /// `ground` is the colour of the clear texels, which filtering mixes into the edges.
    Canvas(std::uint32_t width, std::uint32_t height, Float3 ground) : texture_{width, height, {}} {
        for (std::uint32_t i = 0; i < width * height; ++i) {
            for (const float value : {ground.x, ground.y, ground.z, 0.0F}) {
                texture_.pixels.push_back(static_cast<std::uint8_t>(value));
            }
        }
    }

    void dab(Float2 centre, float radius, Float3 colour) {
        const Float2 size{static_cast<float>(texture_.width), static_cast<float>(texture_.height)};
        const Float2 middle = (size + Float2{centre.x, -centre.y} * size.x) * 0.5F;
        const float reach = 0.5F * radius * size.x + 0.5F;
        const float channels[] = {colour.x, colour.y, colour.z};
        const auto texel_at = [](float at, float side) {
            return static_cast<std::uint32_t>(std::clamp(at, 0.0F, side));
        };
        for (std::uint32_t y = texel_at(middle.y - reach, size.y); y < texel_at(middle.y + reach + 1, size.y); ++y) {
            for (std::uint32_t x = texel_at(middle.x - reach, size.x); x < texel_at(middle.x + reach + 1, size.x);
                 ++x) {
                const Float2 here{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
                const float cover = std::clamp(reach - distance(here, middle), 0.0F, 1.0F);
                std::uint8_t* texel = &texture_.pixels[4 * (std::size_t{y} * texture_.width + x)];
                for (int i = 0; i < 3; ++i) {
                    texel[i] = static_cast<std::uint8_t>(std::min(blend<float>(texel[i], channels[i], cover), 255.0F));
                }
                texel[3] = std::max(texel[3], static_cast<std::uint8_t>(cover * 255.0F));
            }
        }
    }

    struct Nib {
        float radius = 0.0F;
        Float3 colour;
    };

    /// A curve that leaves `from` towards `pull`, and changes from one nib to the other.
    void stroke(Float2 from, Float2 pull, Float2 to, const Nib& first, const Nib& last) {
        const int dabs = 2 + static_cast<int>(distance(from, to) * static_cast<float>(texture_.width) * 0.7F);
        for (int i = 0; i <= dabs; ++i) {
            const float t = static_cast<float>(i) / static_cast<float>(dabs);
            dab(blend(blend(from, pull, t), blend(pull, to, t), t), blend(first.radius, last.radius, t),
                blend(first.colour, last.colour, t));
        }
    }

    void line(Float2 from, Float2 to, const Nib& first, const Nib& last) {
        stroke(from, (from + to) * 0.5F, to, first, last);
    }

    float random(float low, float high) {
        return blend(low, high, static_cast<float>(mix64(++draws_) >> 40U) / 16777216.0F);
    }

    MeshTexture finish() { return std::move(texture_); }

private:
    MeshTexture texture_;
    std::uint64_t draws_ = 0;
};

}  // namespace

MeshTexture poppy_texture() {
    Canvas canvas(96, 96, {204, 40, 24});
    // Creases run out from a black blotch to a ragged edge.
    constexpr int creases = 44;
    float tone = 1;
    for (int crease = -creases; crease <= creases; ++crease) {
        const float aside = static_cast<float>(crease) / creases;
        const float edge =
            1.9F * std::sqrt(1 - 0.9F * aside * aside * std::abs(aside)) - 1 + 0.035F * std::sin(17 * aside);
        const Float2 tip{0.95F * aside, edge + canvas.random(-0.015F, 0.015F)};
        const Float2 blotch{tip.x, -0.42F - 0.6F * aside * aside + canvas.random(-0.05F, 0.05F)};
        tone = blend(tone, canvas.random(0.78F, 1.08F), 0.55F);
        canvas.line({tip.x, -1}, tip, {0.035F, Float3{168, 14, 14} * tone}, {0.035F, Float3{228, 52, 26} * tone});
        canvas.line({tip.x, -1}, blotch, {0.035F, {14, 8, 16}}, {0.02F, {44, 8, 18}});
    }
    return canvas.finish();
}

MeshTexture spray_texture() {
    Canvas canvas(64, 256, {190, 148, 20});
    canvas.line({0, -4}, {0, 3.4F}, {0.1F, {128, 146, 52}}, {0.07F, {130, 126, 34}});
    // Tiny flower heads crowd along it, the shaded ones first. Each is a dark cup under a few bright rays.
    constexpr int heads = 170;
    for (int head = 0; head < heads; ++head) {
        const float up = canvas.random(-2.9F, 3.7F);
        const float girth = std::min({0.72F, 0.3F + 0.4F * (up + 2.9F), 0.12F + 0.3F * (3.7F - up)});
        const Float2 at{girth * canvas.random(-1, 1), up};
        const float lit = std::min(1.5F * static_cast<float>(head) / heads, 1.0F);
        const Float3 gold = blend(Float3{140, 112, 14}, Float3{228, 182, 22}, lit);
        canvas.dab(at, 0.16F, gold * 0.7F);
        for (int ray = 0; ray < 6; ++ray) {
            const Float2 tip{canvas.random(-0.18F, 0.18F), canvas.random(-0.1F, 0.22F)};
            canvas.dab(at + tip, 0.06F, gold * canvas.random(0.94F, 1.08F));
        }
    }
    return canvas.finish();
}

MeshTexture cotton_texture() {
    Canvas canvas(160, 160, {222, 220, 214});
    canvas.line({0, -0.75F}, {0, -0.1F}, {0.16F, {196, 192, 182}}, {0.3F, {206, 204, 198}});
    // Silky hairs swell out from the base, gather into wisps, and thin out until they stand apart.
    constexpr int hairs = 260;
    for (int hair = 0; hair < hairs; ++hair) {
        const float aside = canvas.random(-1, 1);
        const float wisp = std::round(aside * 3) / 3;
        const float reach = canvas.random(0.45F, 1) * (1.92F - 0.6F * aside * aside);
        const Float2 tip{0.85F * blend(aside, wisp, 0.5F) + canvas.random(-0.1F, 0.1F), reach - 0.95F};
        const Float3 silk = Float3{232, 231, 228} * canvas.random(0.82F + 0.14F * static_cast<float>(hair) / hairs, 1);
        canvas.stroke({0.05F * aside, -0.97F}, {0.8F * aside, -0.45F}, tip, {0.012F, silk * 0.95F}, {0.003F, silk});
    }
    return canvas.finish();
}

MeshTexture tassel_texture() {
    Canvas canvas(32, 256, {208, 198, 180});
    for (int hair = 0; hair < 520; ++hair) {
        const float t = canvas.random(0.12F, 1);
        const Float2 root{0, 14.6F * t - 8};
        const float girth = std::min({0.95F, 3 * t, 0.35F + 2 * (1 - t)});
        const Float3 colour = blend(Float3{186, 164, 132}, Float3{226, 218, 204}, t) * canvas.random(0.88F, 1);
        canvas.line(root, root + Float2{girth * canvas.random(-1, 1), 1.2F}, {0.05F, colour * 0.92F}, {0.012F, colour});
    }
    canvas.line({0, -8}, {0, 5}, {0.09F, {150, 126, 76}}, {0.03F, {196, 178, 150}});
    return canvas.finish();
}

MeshTexture panicle_texture() {
    Canvas canvas(64, 256, {186, 176, 112});
    canvas.line({0, -4}, {0, 3.6F}, {0.055F, {130, 150, 70}}, {0.025F, {170, 165, 100}});
    for (int spikelet = 0; spikelet < 44; ++spikelet) {
        const float up = canvas.random(-3.6F, 2.9F);
        const Float2 at{canvas.random(-0.75F, 0.75F) * std::min(0.9F + 0.2F * up + 0.4F, 0.85F - 0.2F * up), up + 0.5F};
        const Float3 husk = blend(Float3{130, 134, 76}, Float3{216, 196, 150}, canvas.random(0.0F, 1.0F));
        canvas.line({0, up - 0.3F}, at, {0.02F, husk * 0.8F}, {0.02F, husk});
        canvas.line(at, at + Float2{0.2F * at.x, 0.42F}, {0.09F, husk * 0.72F}, {0.025F, husk * 1.05F});
    }
    return canvas.finish();
}

MeshTexture wheat_texture() {
    Canvas canvas(64, 256, {218, 180, 104});
    canvas.line({0, -4}, {0, 0.8F}, {0.1F, {200, 168, 90}}, {0.06F, {190, 150, 80}});
    // Grains alternate up the stalk, from the top so that each lies over the next, and each ends in a long awn.
    for (int grain = 17; grain >= 0; --grain) {
        const float side = grain % 2 == 0 ? 1.0F : -1.0F;
        const Float2 base{0.1F * side, -3.7F + 0.26F * static_cast<float>(grain)};
        const Float2 tip = base + Float2{(0.4F - 0.012F * static_cast<float>(grain)) * side, 0.62F};
        const Float3 husk = Float3{226, 186, 114} * canvas.random(0.86F, 1.02F);
        const Float2 awn{side * canvas.random(0.35F, 0.95F), tip.y + 2.4F};
        canvas.line(tip, awn, {0.022F, husk}, {0.008F, husk * 1.05F});
        canvas.line(base, tip, {0.27F, husk * 0.58F}, {0.1F, husk * 0.8F});
        canvas.line(base, tip, {0.19F, husk * 0.92F}, {0.06F, husk * 1.06F});
    }
    return canvas.finish();
}

}  // namespace sward::detail
