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

Float2 spoke(float turns) { return {std::sin(radians(360.0F * turns)), std::cos(radians(360.0F * turns))}; }

/// A round boss, packed like a sunflower's.
void paint_florets(Canvas& canvas, float radius, Float3 middle, Float3 rim) {
    constexpr float count = 90.0F;
    canvas.dab({}, radius, rim * 0.8F);
    for (int i = 0; i < static_cast<int>(count); ++i) {
        const float out = static_cast<float>(i) / count;
        canvas.dab(spoke(static_cast<float>(i) * 0.381966F) * (radius * std::sqrt(out)), 0.09F * radius,
                   blend(middle, rim, out) * canvas.random(0.9F, 1.05F));
    }
}

/// Broad petals that overlap, each a fan of veins.
void paint_fans(Canvas& canvas, int petals, Float3 base, Float3 edge) {
    constexpr int veins = 14;
    for (int petal = 0; petal < petals; ++petal) {
        const float shade = canvas.random(0.86F, 1.0F);
        for (int vein = -veins; vein <= veins; ++vein) {
            const float aside = static_cast<float>(vein) / veins;
            const Float2 along = spoke((static_cast<float>(petal) + 0.52F * aside) / static_cast<float>(petals));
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
        const Float2 along = spoke((static_cast<float>(petal) + canvas.random(-0.2F, 0.2F)) / petals);
        const Float2 tip = along * canvas.random(0.78F, 0.88F);
        canvas.line(along * 0.2F, tip, {0.05F, {205, 210, 185}},
                    {0.105F, Float3{244, 243, 236} * canvas.random(0.93F, 1.0F)});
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
        const Float2 from{0.0F, canvas.random(-1.5F, -0.5F) - 1.7F * std::abs(aside)};
        const Float2 to{aside, canvas.random(2.0F, 2.7F) - 2.0F * std::abs(aside)};
        const Float2 pull{0.3F * aside, 0.5F * (from.y + to.y)};
        const Float3 down = Float3{228, 220, 206} * canvas.random(0.82F, 1.0F);
        for (int hair = 0; hair < 170; ++hair) {
            const float t = std::sqrt(canvas.random(0.02F, 1.0F));
            const Float2 root = blend(blend(from, pull, t), blend(pull, to, t), t);
            const Float3 colour = blend(Float3{170, 146, 116}, down, t) * canvas.random(0.88F, 1.0F);
            canvas.line(root, root + Float2{0.06F * aside + canvas.random(-0.1F, 0.1F), 0.2F}, {0.009F, colour * 0.9F},
                        {0.003F, colour});
        }
        canvas.stroke(from, pull, to, {0.014F, {125, 98, 62}}, {0.006F, down * 0.85F});
    }
    return canvas.finish();
}

MeshTexture panicle_texture() {
    Canvas canvas(64, 256, {186, 176, 112});
    canvas.line({0, -4}, {0, 3.6F}, {0.07F, {130, 150, 70}}, {0.03F, {170, 165, 100}});
    for (int spikelet = 0; spikelet < 70; ++spikelet) {
        const float up = canvas.random(-3.6F, 2.9F);
        const Float2 at{canvas.random(-0.75F, 0.75F) * std::min(0.9F + 0.2F * up + 0.4F, 0.85F - 0.2F * up), up + 0.5F};
        const Float3 husk = blend(Float3{168, 168, 96}, Float3{216, 196, 142}, canvas.random(0.0F, 1.0F));
        canvas.line({0, up - 0.3F}, at, {0.02F, husk * 0.8F}, {0.02F, husk});
        canvas.line(at, at + Float2{0.2F * at.x, 0.42F}, {0.085F, husk}, {0.03F, husk * 1.1F});
    }
    return canvas.finish();
}

MeshTexture bulrush_texture() {
    Canvas canvas(32, 256, {78, 52, 32});
    canvas.line({0, -8}, {0, 7.7F}, {0.2F, {104, 122, 62}}, {0.08F, {176, 150, 96}});
    canvas.line({0, -6.8F}, {0, 1.6F}, {0.76F, {62, 40, 25}}, {0.72F, {70, 45, 27}});
    canvas.line({0, -6.8F}, {0, 1.6F}, {0.42F, {84, 55, 33}}, {0.4F, {96, 64, 38}});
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
        const Float3 husk = Float3{230, 190, 112} * canvas.random(0.88F, 1.02F);
        const Float2 awn{side * canvas.random(0.35F, 0.95F), tip.y + 2.4F};
        canvas.line(tip, awn, {0.03F, husk}, {0.012F, husk * 1.05F});
        canvas.line(base, tip, {0.27F, husk * 0.72F}, {0.1F, husk * 0.9F});
        canvas.line(base, tip, {0.19F, husk * 0.92F}, {0.06F, husk * 1.06F});
    }
    return canvas.finish();
}

}  // namespace sward::detail
