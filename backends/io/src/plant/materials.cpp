#include "plant/materials.hpp"

#include <algorithm>

#include "plant/textures.hpp"
#include "sward/io/limits.hpp"

namespace sward::io {
namespace {

struct BaseColour {
    std::array<float, 4> factor;
    const Json* texture;
};

BaseColour base_colour_of(const Json& material) {
    // Older exports have their colours only in this extension.
    if (const Json& old = extension_in(material, "KHR_materials_pbrSpecularGlossiness"); !old.is_null())
        return {numbers_in<4>(old, "diffuseFactor", {1, 1, 1, 1}), &member_of(old, "diffuseTexture")};
    const Json& model = member_of(material, "pbrMetallicRoughness");
    return {numbers_in<4>(model, "baseColorFactor", {1, 1, 1, 1}), &member_of(model, "baseColorTexture")};
}

Wrap wrap_in(const Json& sampler, std::string_view key) {
    constexpr std::size_t clamp_to_edge = 33071;
    constexpr std::size_t mirrored_repeat = 33648;
    const std::optional<std::size_t> mode = uint_in(sampler, key);
    return mode == clamp_to_edge ? Wrap::clamp : mode == mirrored_repeat ? Wrap::mirror : Wrap::repeat;
}

/// Those that can be read come first. The others are refused by what they hold.
std::size_t image_of(const Json& texture) {
    if (const auto plain = uint_in(texture, "source")) return *plain;
    for (const char* name : {"EXT_texture_webp", "KHR_texture_basisu", "MSFT_texture_dds", "EXT_texture_avif"}) {
        if (const auto source = uint_in(extension_in(texture, name), "source")) return *source;
    }
    corrupt("a texture has no image");
}

}  // namespace

void note_once(LoadedPlant& plant, const std::string& note) {
    if (std::ranges::count(plant.notes, note) == 0) plant.notes.push_back(note);
}

std::array<float, 2> UvTransform::operator()(const glm::vec4& uv) const {
    const float cosine = std::cos(rotation);
    const float sine = std::sin(rotation);
    return {offset[0] + cosine * scale[0] * uv.x + sine * scale[1] * uv.y,
            offset[1] - sine * scale[0] * uv.x + cosine * scale[1] * uv.y};
}

UvTransform uv_transform_of(const GltfFile& file, const Json& primitive) {
    const auto material = uint_in(primitive, "material");
    if (!material) return {};
    const Json& texture = *base_colour_of(file.item("materials", *material, "material")).texture;
    const Json& transform = extension_in(texture, "KHR_texture_transform");
    return {uint_in(transform, "texCoord").value_or(uint_in(texture, "texCoord").value_or(0)),
            numbers_in<2>(transform, "offset", {0, 0}), numbers_in<2>(transform, "scale", {1, 1}),
            numbers_in<1>(transform, "rotation", {0})[0]};
}

Materials::Key Materials::key_of(const Json& primitive) {
    const Json& attributes = member_of(primitive, "attributes");
    if (!source_.texture.empty()) {
        if (attributes.contains(text("TEXCOORD_", uv_transform_of(file_, primitive).set)))
            return {Kind::given_texture, 0};
        note_once(plant_, "its parts that have no texture coordinates don't take the texture");
    }
    if (const auto material = uint_in(primitive, "material")) return {Kind::own, *material};
    const bool coloured = attributes.contains("COLOR_0") && source_.vertex_colours.value_or(true);
    return {coloured ? Kind::vertex_colours : Kind::uncoloured, 0};
}

std::uint32_t Materials::index_for(const Json& primitive) {
    const auto [entry, is_new] = indices_.emplace(key_of(primitive), static_cast<std::uint32_t>(indices_.size()));
    if (!is_new) return entry->second;
    if (indices_.size() > limits::max_mesh_materials)
        fail("it has more than the limit of ", limits::max_mesh_materials, " materials");
    invisible_.push_back(false);

    MeshMaterial material;
    switch (entry->first.first) {
        case Kind::own: material = own_material(entry->first.second); break;
        case Kind::given_texture: material = given_material(); break;
        case Kind::vertex_colours: break;
        case Kind::uncoloured:
            material.colour = {0.13F, 0.24F, 0.04F};
            note_once(plant_, "it has no material, so it is coloured green: texture = \"IMAGE\" gives it one");
            break;
    }
    plant_.mesh.materials.push_back(material);
    return entry->second;
}

void Materials::check_given_texture() const {
    if (!source_.texture.empty() && !indices_.contains({Kind::given_texture, 0}))
        fail("it has no texture coordinates, so it can't take a texture: export it with its UVs");
}

MeshMaterial Materials::given_material() {
    return within(source_.texture, [&] {
        Input input(source_.texture);
        plant_.files.push_back(source_.texture);
        const std::int32_t index = add_texture(input);
        return MeshMaterial{.texture = index, .alpha_cutoff = is_cut_out(plant_.mesh.textures.back()) ? 0.5F : 0};
    });
}

MeshMaterial Materials::own_material(std::size_t index) {
    const Json& from = file_.item("materials", index, "material");
    const BaseColour base = base_colour_of(from);
    MeshMaterial material{.colour = {base.factor[0], base.factor[1], base.factor[2]}};

    // Instances aren't sorted, so they can't blend.
    const std::string_view mode = string_in(from, "alphaMode");
    const float cutoff = mode == "MASK" ? numbers_in<1>(from, "alphaCutoff", {0.5F})[0] : mode == "BLEND" ? 0.5F : 0;
    const float alpha = std::clamp(base.factor[3], 0.0F, 1.0F);
    if (alpha < cutoff) {
        const std::string_view name = string_in(from, "name");
        note_once(plant_, text("material ", name.empty() ? text(index) : excerpt(name), " has an alpha of ", alpha,
                               ", which is under its cutoff of ", cutoff, ", so it is not seen"));
        invisible_.back() = true;
        plant_.mesh.textures.push_back({1, 1, {0, 0, 0, 0}});
        return {.texture = static_cast<std::int32_t>(plant_.mesh.textures.size() - 1), .alpha_cutoff = 0.5F};
    }
    // Kept just under 1, at which a smoothed edge would leave even opaque texels half covered.
    if (cutoff > 0) material.alpha_cutoff = std::min(cutoff / alpha, 0.998F);

    if (const auto texture_index = uint_in(*base.texture, "index")) {
        const Json& texture = file_.item("textures", *texture_index, "texture");
        material.texture = texture_for(texture);
        const auto sampler_index = uint_in(texture, "sampler");
        if (sampler_index && *sampler_index >= list_in(file_.root(), "samplers").size()) {
            note_once(plant_, text("it lacks sampler ", *sampler_index, ", so the textures that name it repeat"));
        } else if (sampler_index) {
            const Json& sampler = file_.item("samplers", *sampler_index, "sampler");
            material.wrap = {wrap_in(sampler, "wrapS"), wrap_in(sampler, "wrapT")};
        }
    }
    return material;
}

std::int32_t Materials::texture_for(const Json& texture) {
    const std::size_t index = image_of(texture);
    if (const auto known = textures_.find(index); known != textures_.end()) return known->second;
    const Json& image = file_.item("images", index, "image");
    const std::string_view uri = string_in(image, "uri");
    const bool is_file = !uri.empty() && !uri.starts_with("data:");
    return textures_[index] = within(is_file ? text("texture ", uri) : text("image ", index), [&] {
               Input input(uri.empty() ? file_.bytes_of_view(required_uint_in(image, "bufferView"))
                                       : file_.bytes_at(uri));
               return add_texture(input);
           });
}

std::int32_t Materials::add_texture(Input& input) {
    std::vector<MeshTexture>& textures = plant_.mesh.textures;
    texture_bytes_ +=
        textures.emplace_back(read_plant_texture(input, limits::max_texture_bytes - texture_bytes_)).pixels.size();
    return static_cast<std::int32_t>(textures.size() - 1);
}

}  // namespace sward::io
