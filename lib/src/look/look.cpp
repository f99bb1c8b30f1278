#include "sward/look.hpp"

#include <cstdio>

#include "sward/blade_texture.hpp"
#include "sward/detail/errors.hpp"

namespace sward {
namespace {

constexpr Field<Look> look_table[] = {
    {"height", &Look::height, 0.001F, 20, "Blades: length in metres, before the instance's scale"},
    {"width", &Look::width, 0.0001F, 2, "Blades: width in metres at the widest"},
    {"taper", &Look::taper, 0, 1, "Blades: 0 stays wide until near the tip, 1 is a triangle"},
    {"lean", &Look::lean, 0, 80, "Blades: mean tilt at the root, in degrees"},
    {"curve", &Look::curve, 0, 150, "Blades: mean further tilt at the tip, in degrees"},
    {"height_variation", &Look::height_variation, 0, 0.9F, "How much neighbours differ in height"},
    {"edge_height", &Look::edge_height, 0, 1, "The fraction of the height that is left where the paint gives out"},
    {"clump_size", &Look::clump_size, 0.05F, 100, "Metres from one clump to the next"},
    {"clump_height", &Look::clump_height, 0, 0.9F, "How much clumps differ in height"},
    {"clump_lean", &Look::clump_lean, 0, 1, "Blades: how much they follow their clump's direction"},
    {"tufting", &Look::tufting, 0, 1, "Blades: how much they splay from their clump's centre and shorten at its rim"},
    {"clump_colour", &Look::clump_colour, 0, 1, "How much clumps differ in colour"},
    {"root_colour", &Look::root_colour, 0, 1, "Blades: linear colour at the root"},
    {"tip_colour", &Look::tip_colour, 0, 1, "Blades: linear colour at the tip"},
    {"dry_colour", &Look::dry_colour, 0, 1, "Blades: linear colour of dry drifts and stray dead blades"},
    {"dryness", &Look::dryness, 0, 1, "Blades: how much of the field takes the dry colour"},
    {"colour_variation", &Look::colour_variation, 0, 1, "How much neighbours differ in colour"},
    {"ground_blend", &Look::ground_blend, 0, 1, "How much colour comes from the ground, near the camera"},
    {"far_ground_blend", &Look::far_ground_blend, 0, 1, "How much colour comes from the ground at the end cull"},
    {"occlusion", &Look::occlusion, 0, 1, "Darkening at the root"},
    {"translucency", &Look::translucency, 0, 1, "Light that comes through from behind"},
    {"sheen", &Look::sheen, 0, 1, "Strength of highlights"},
    {"roughness", &Look::roughness, 0.05F, 1, "Breadth of highlights"},
    {"roundness", &Look::roundness, 0, 1, "Blades: how far normals curve across the width"},
    {"stiffness", &Look::stiffness, 0, 1, "1 ignores the wind"},
    {"trample", &Look::trample, 0, 1, "0 ignores tramplers"},
    {"detail_distance", &Look::detail_distance, 0.1F, 10000, "Metres at which the second level of detail takes over"},
    {"detail_ratio", &Look::detail_ratio, 1.1F, 10, "Each further level takes over this many times as far away"},
    {"thin_distance", &Look::thin_distance, 0.5F, 10000, "Metres beyond which instances drop out and the rest widen"},
    {"thinning", &Look::thinning, 0, 2, "(thin_distance / distance) to this power survive; 0 keeps all"},
    {"shadow_distance", &Look::shadow_distance, 0, 10000, "Metres beyond which it casts no shadow; 0 casts none"},
    {"veins", &Look::veins, 0, 1, "Blades: how clearly the midrib and the veins show, close up"},
    {"ragged", &Look::ragged, 0, 1, "Blades: how many have torn tips and nicked edges, close up"},
    {"dry_tips", &Look::dry_tips, 0, 1, "Blades: how far their tips have died back, close up"},
    {"flatness", &Look::flatness, 0, 1, "Blades: 1 lights each as the ground under it, for a painted style"},
    {"texture_blend", &Look::texture_blend, 0, 1, "Blades: 1 takes the texture's colours, and 0 only its pattern"},
    {"tint", &Look::tint, 0, 1, "Meshes: linear colour that multiplies its own colours and textures"},
    {"tilt", &Look::tilt, 0, 90, "Meshes: the most that one leans, each its own way, in degrees"},
    {"sink", &Look::sink, 0, 20, "Meshes: metres of its foot that are under the ground, before any scale"},
    {"growth", &Look::growth, 0.05F, 1, "Meshes: the share of its full size that it has reached"},
    {"wash", &Look::wash, 0, 1, "Meshes: how much of the field takes the wash colour in place of its own"},
    {"wash_colour", &Look::wash_colour, 0, 1, "Meshes: linear colour of the plants that the wash has reached"},
    {"seasonal", &Look::seasonal, 0, 1, "How much the season changes it; 0 is evergreen"},
};

constexpr Field<Wind> wind_table[] = {
    {"direction", &Wind::direction, -360, 360, "Where it blows to, in degrees: 0 is -z and 90 is +x"},
    {"strength", &Wind::strength, 0, 2, "0 is still air, 1 a strong wind and 2 a storm"},
    {"gustiness", &Wind::gustiness, 0, 1, "The share of the strength that comes in gusts"},
    {"gust_size", &Wind::gust_size, 0.5F, 1000, "Metres from one gust to the next, along the wind"},
    {"gust_speed", &Wind::gust_speed, 0, 100, "Metres a second at which gusts travel"},
    {"flutter", &Wind::flutter, 0, 2, "Each plant's own quick motion"},
};

float mix(float a, float b, float t) { return a + (b - a) * t; }
Rgb mix(Rgb a, Rgb b, float t) { return {mix(a.r, b.r, t), mix(a.g, b.g, t), mix(a.b, b.b, t)}; }

}  // namespace

Look mesh_look(std::shared_ptr<const Mesh> mesh) {
    Look look;
    look.mesh = std::move(mesh);
    look.height_variation = 0;
    look.edge_height = 0.8F;
    look.clump_height = 0;
    look.clump_colour = 0.1F;
    look.colour_variation = 0.1F;
    look.far_ground_blend = 0.5F;
    look.occlusion = 0.45F;
    look.translucency = 0.4F;
    look.sheen = 0.1F;
    look.stiffness = 0.55F;
    look.detail_distance = 10;
    look.thin_distance = 35;
    return look;
}

std::span<const Field<Look>> look_fields() { return look_table; }
std::span<const Field<Wind>> wind_fields() { return wind_table; }

Status detail::check_range(std::string_view name, float value, float min, float max) {
    if (value >= min && value <= max) return {};
    char text[96];
    std::snprintf(text, sizeof text, " is %g, but must be from %g to %g", value, min, max);
    return Error{std::string(name) + text};
}

Status validate(const Look& look) {
    return detail::without_exceptions([&]() -> Status {
        if (Status status = check_fields("look.", look_fields(), look); !status) return status;
        return look.mesh ? validate(*look.mesh) : Status{};
    });
}

Status validate(const Wind& wind) {
    return detail::without_exceptions([&] { return check_fields("wind.", wind_fields(), wind); });
}

Rgb field_colour(const Look& look) {
    // From afar one sees mostly the upper parts of blades.
    constexpr float tip_share = 0.75F;
    const BladeColours colours = blade_colours(look);
    return mix(colours.root, mix(colours.tip, look.dry_colour, look.dryness), tip_share);
}

}  // namespace sward
