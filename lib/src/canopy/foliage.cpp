#include "canopy/foliage.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "canopy/shared_rules.hpp"
#include "support/trigonometry.hpp"
#include "sward/blade_texture.hpp"

namespace sward::detail {
namespace {

constexpr int sample_plants = 64;
constexpr int mesh_slices = 16;
constexpr float mean_cosine = 2 / std::numbers::pi_v<float>;

/// Evenly spread draws: plant `i` of a lattice that has another odd `stride` for each kind of draw.
float lattice_draw(int i, int stride) {
    return (static_cast<float>(i * stride % sample_plants) + 0.5F) / sample_plants;
}

/// Nothing where the texture is cut out.
std::optional<Rgb> texture_at(const Mesh& mesh, const MeshMaterial& material, float u, float v) {
    if (material.texture == no_texture) return Rgb{1, 1, 1};
    const MeshTexture& texture = mesh.textures[static_cast<std::size_t>(material.texture)];
    const auto texel = [](float at, std::uint32_t size, Wrap wrap) {
        if (wrap == Wrap::repeat) at -= std::floor(at);
        if (wrap == Wrap::mirror) at = std::abs(at - 2 * std::floor(at / 2 + 0.5F));
        const float share = glsl::min(1, glsl::max(0, at));
        return std::min<std::size_t>(static_cast<std::size_t>(share * static_cast<float>(size)), size - 1);
    };
    const std::uint8_t* const pixel = &texture.pixels[4 * (texel(v, texture.height, material.wrap[1]) * texture.width +
                                                           texel(u, texture.width, material.wrap[0]))];
    if (static_cast<float>(pixel[3]) < 255 * material.alpha_cutoff) return std::nullopt;
    return Rgb{linear_from_srgb(pixel[0]), linear_from_srgb(pixel[1]), linear_from_srgb(pixel[2])};
}

class MeanColour {
public:
    void add(Rgb colour, float weight) {
        sum_ = {sum_.r + colour.r * weight, sum_.g + colour.g * weight, sum_.b + colour.b * weight};
        weight_ += weight;
    }
    Rgb mean() const { return weight_ > 0 ? Rgb{sum_.r / weight_, sum_.g / weight_, sum_.b / weight_} : Rgb{}; }

    float weight() const { return weight_; }

private:
    Rgb sum_;
    float weight_ = 0;
};

bool is_bloom(const MeshMaterial& material) {
    return material.tissue == Tissue::petal || material.tissue == Tissue::down;
}

/// A piece of a mesh that its texture doesn't cut out. Areas are shares of the mean over its variants.
struct MeshSample {
    Vec3f position{};
    Rgb colour{};
    float surface = 0;
    LeafArea area{};
    bool faces_eye = false;
    bool is_bloom = false;
};

/// Visits samples that are spread evenly over each triangle of a level, above the ground.
template <class Visit>
void for_each_sample(const Mesh& mesh, const MeshLevel& level, Visit visit) {
    std::size_t indices = 0;
    for (const MeshPart& part : level.parts) indices += part.indices.size();
    // A card is a few large triangles, most of which its texture cuts out.
    const auto samples = static_cast<std::uint32_t>(std::clamp<std::size_t>(200'000 / (indices + 1), 4, 1024));
    const float share = 0.5F / static_cast<float>(samples * variant_count(mesh));
    for (const MeshPart& part : level.parts) {
        const MeshMaterial& material = mesh.materials[part.material];
        MeshSample sample{.is_bloom = is_bloom(material)};
        for (std::size_t first = 0; first + 2 < part.indices.size(); first += 3) {
            const MeshVertex& a = part.vertices[part.indices[first]];
            const MeshVertex& b = part.vertices[part.indices[first + 1]];
            const MeshVertex& c = part.vertices[part.indices[first + 2]];
            const auto from_a = [&a](const Vec3f& p) {
                return Vec3f{p.x - a.position.x, p.y - a.position.y, p.z - a.position.z};
            };
            const Vec3f p = from_a(b.position);
            const Vec3f q = from_a(c.position);
            const Vec3f normal{p.y * q.z - p.z * q.y, p.z * q.x - p.x * q.z, p.x * q.y - p.y * q.x};
            sample.faces_eye = !part.spreads.empty() && part.spreads[part.indices[first]].axis != Vec3f{};
            sample.surface = share * std::sqrt(normal.x * normal.x + normal.y * normal.y + normal.z * normal.z);
            sample.area = {share * std::abs(normal.y), share * (sample.faces_eye ? 1 : mean_cosine) *
                                                           std::sqrt(normal.x * normal.x + normal.z * normal.z)};
            for (std::uint32_t i = 1; i <= samples; ++i) {
                // Steps of two irrational sizes spread evenly, however many are taken.
                float s = static_cast<float>(i * 0xc13fa9a9) * 0x1p-32F;
                float t = static_cast<float>(i * 0x91e10da5) * 0x1p-32F;
                if (s + t > 1) s = 1 - s, t = 1 - t;
                const auto uv = [&](std::size_t k) {
                    return a.uv[k] + (b.uv[k] - a.uv[k]) * s + (c.uv[k] - a.uv[k]) * t;
                };
                sample.position = {a.position.x + p.x * s + q.x * t, a.position.y + p.y * s + q.y * t,
                                   a.position.z + p.z * s + q.z * t};
                const std::optional<Rgb> texel = texture_at(mesh, material, uv(0), uv(1));
                if (!(sample.position.y >= 0) || !texel) continue;
                const auto channel = [&](float Rgb::* of) {
                    return (*texel).*of * material.colour.*of *
                           (a.colour.*of * (1 - s - t) + b.colour.*of * s + c.colour.*of * t);
                };
                sample.colour = {channel(&Rgb::r), channel(&Rgb::g), channel(&Rgb::b)};
                visit(sample);
            }
        }
    }
}

/// From the coarsest level that has any. That is the one that a far map takes over from, and fewest of its petals hide
/// one another.
Bloom measure_bloom(const Mesh& mesh) {
    const bool has_any = std::ranges::any_of(mesh.materials, is_bloom);
    MeanColour bloom;
    for (std::size_t level = mesh.levels.size(); has_any && bloom.weight() == 0 && level-- > 0;) {
        for_each_sample(mesh, mesh.levels[level], [&bloom](const MeshSample& sample) {
            // A sheet shows half of its area on average, and a head's sheets overlap.
            if (sample.is_bloom) bloom.add(sample.colour, (sample.faces_eye ? 1 : 0.4F) * sample.surface);
        });
    }
    return {bloom.mean(), bloom.weight()};
}

void measure_mesh(const Mesh& mesh, PlantForm& form) {
    float top = 1e-3F;
    for (const MeshPart& part : mesh.levels[0].parts) {
        for (const MeshVertex& vertex : part.vertices) top = std::max(top, vertex.position.y);
    }
    MeanColour upper;
    MeanColour lower;
    std::array<float, mesh_slices> surfaces{};
    std::vector<Slice>& slices = form.slices;
    slices.reserve(mesh_slices);
    for (float i = 0; i < mesh_slices; ++i) slices.push_back({top * i / mesh_slices, top * (i + 1) / mesh_slices});
    for_each_sample(mesh, mesh.levels[0], [&](const MeshSample& sample) {
        const Vec3f& at = sample.position;
        if (!sample.is_bloom) {
            // The upper parts of a plant count for more, since its neighbours hide the rest.
            upper.add(sample.colour, sample.surface * at.y * at.y);
            lower.add(sample.colour, sample.surface * (top - at.y) * (top - at.y));
        }
        const auto nth = static_cast<std::size_t>(glsl::min(mesh_slices - 1, at.y / top * mesh_slices));
        slices[nth].radius += sample.surface * std::sqrt(at.x * at.x + at.z * at.z);
        slices[nth].area.plan += sample.area.plan;
        slices[nth].area.side += sample.area.side;
        surfaces[nth] += sample.surface;
    });
    for (std::size_t i = 0; i < surfaces.size(); ++i) slices[i].radius /= std::max(surfaces[i], 1e-12F);
    form.bloom = measure_bloom(mesh);
    const bool is_all_bloom = upper.weight() == 0;
    form.colour = is_all_bloom ? form.bloom.colour : upper.mean();
    form.stubble_colour = is_all_bloom ? form.bloom.colour : lower.mean();
}

/// Appends the slices of one blade as shape.glsl poses it in still air, and returns how far out its upper part hangs.
float add_blade(std::vector<Slice>& slices, const Look& look, int i, float scale, float size) {
    constexpr float degrees = 180 / std::numbers::pi_v<float>;
    constexpr float mean_outward = 0.4F;
    const float lean = glsl::sward_blade_lean(look.lean / degrees, look.tufting, lattice_draw(i, 27), mean_outward);
    const float curve = glsl::sward_blade_curve(look.curve / degrees, lattice_draw(i, 11));
    const SinCos first = sin_cos(std::min(lean, 1.25F) * degrees);
    const SinCos last = sin_cos(std::min(lean + curve, 2.2F) * degrees);
    const double squared = 0.5 + 0.5 * (first.sin * last.sin + first.cos * last.cos);
    const double leg = 3 * look.height * size / (std::sqrt(squared) + 4 * std::sqrt(0.25 + 0.75 * squared) + 1);
    const auto along = [leg](double a, double b, float t) {
        return static_cast<float>(leg * (a * (2 - t) + b * t) * t);
    };

    constexpr float pieces = 8;
    for (float piece = 0; piece < pieces; ++piece) {
        const float t0 = piece / pieces;
        const float t1 = (piece + 1) / pieces;
        const float t = (t0 + t1) / 2;
        const float y0 = along(first.cos, last.cos, t0);
        const float y1 = along(first.cos, last.cos, t1);
        const float rise = std::abs(y1 - y0);
        const float run = along(first.sin, last.sin, t1) - along(first.sin, last.sin, t0);
        const float length = std::sqrt(rise * rise + run * run);
        // A drawn blade is narrowed, and turns a little of its width to the eye when it is edge-on.
        const float width = 0.78F * look.width * scale * (1 - t * glsl::mix(t * t, 1, look.taper));
        slices.push_back({std::min(y0, y1), std::max(y0, y1), {width * run, width * (0.58F * rise + 0.12F * length)}});
    }
    return along(first.sin, last.sin, 0.9F);
}

/// Appends the slices of one mesh as shape.glsl sinks and tilts it.
void add_mesh(std::vector<Slice>& slices, const PlantForm& form, int i, float size) {
    const SinCos tilt = sin_cos(glsl::sward_mesh_tilt(form.look.tilt, lattice_draw(i, 27)));
    const auto sin = static_cast<float>(tilt.sin);
    const auto cos = static_cast<float>(tilt.cos);
    for (const Slice& slice : form.slices) {
        const auto [plan, side] = slice.area;
        // Leaning raises one side of a slice and lowers the other, and trades what faces up for what faces out.
        const float spread = slice.radius * sin;
        slices.push_back({((slice.low - form.look.sink) * cos - spread) * size,
                          ((slice.high - form.look.sink) * cos + spread) * size,
                          {glsl::mix(plan, side, sin * sin) * size * size,
                           glsl::mix(side, mean_cosine * (plan + side) * 0.8F, sin * sin) * size * size}});
    }
}

Rgb mixed_colour(const Rgb& a, const Rgb& b, float share) {
    return {glsl::mix(a.r, b.r, share), glsl::mix(a.g, b.g, share), glsl::mix(a.b, b.b, share)};
}

/// What a mesh's own colour comes to over a field of them.
Rgb dyed(const Rgb& own, const Look& look) {
    float wash = 0;
    for (int i = 0; i < sample_plants; ++i) wash += glsl::sward_wash(look.wash, lattice_draw(i, 1)) / sample_plants;
    return mixed_colour({own.r * look.tint.r, own.g * look.tint.g, own.b * look.tint.b}, look.wash_colour, wash);
}

}  // namespace

PlantForm PlantForm::of(const Look& look) {
    PlantForm form{.look = look};
    if (look.mesh) measure_mesh(*look.mesh, form);
    form.look.mesh = nullptr;
    return form;
}

PlantForm PlantForm::in(const Season& season) const {
    PlantForm form{.look = in_season(look, season), .slices = slices};
    if (slices.empty()) {
        form.colour = field_colour(form.look);
        form.stubble_colour = mixed_colour(blade_colours(form.look).root, form.colour, 0.6F);
        auto colour_at = [drying = form.look](float dryness) mutable {
            drying.dryness = dryness;
            return field_colour(drying);
        };
        const Rgb green = colour_at(0);
        const Rgb dry = colour_at(1);
        form.drying = {dry.r - green.r, dry.g - green.g, dry.b - green.b};
    } else {
        form.colour = dyed(colour, form.look);
        form.stubble_colour = dyed(stubble_colour, form.look);
        form.bloom = {dyed(bloom.colour, form.look), bloom.area * form.look.growth * form.look.growth};
    }
    return form;
}

Foliage::Foliage(const PlantForm& form, Range scales) {
    std::vector<Slice> slices;
    slices.reserve(sample_plants * mesh_slices);
    std::array<float, sample_plants> tips{};
    for (int i = 0; i < sample_plants; ++i) {
        const float scale =
            glsl::mix(static_cast<float>(scales.min), static_cast<float>(scales.max), lattice_draw(i, 1));
        const float size = scale * glsl::sward_own_factor(form.look.height_variation, lattice_draw(i, 19));
        const std::size_t first = slices.size();
        if (form.slices.empty()) overhang_ += add_blade(slices, form.look, i, scale, size) / sample_plants;
        add_mesh(slices, form, i, size * form.look.growth);
        for (std::size_t k = first; k < slices.size(); ++k) tips[i] = std::max(tips[i], slices[k].high);
    }
    std::ranges::sort(tips);
    for (std::size_t i = 0; i < heights_.size(); ++i) heights_[i] = tips[(2 * i + 1) * sample_plants / 8];
    top_ = std::max(tips.back(), 1e-4F);
    bins_per_metre_ = bins / top_;

    for (const Slice& slice : slices) {
        const float high = slice.high * bins_per_metre_;
        const float per_bin = 1 / std::max(high - slice.low * bins_per_metre_, 1e-3F);
        for (int bin = 0; bin < bins; ++bin) {
            const float share = glsl::clamp((high - static_cast<float>(bin)) * per_bin, 0, 1) / sample_plants;
            above_[bin].plan += slice.area.plan * share;
            above_[bin].side += slice.area.side * share;
        }
    }
    const float uprightness = std::max(1 - 2 * above_[0].plan / std::max(above_[0].side, 1e-12F), 0.0F);
    for (int bin = 0; bin < bins; ++bin) cover_[bin] = above_[bin].plan + uprightness * above_[bin].side;
}

}  // namespace sward::detail
