// How grass is drawn and how it moves. Plain data that placement and the scheduler never read, so changing it
// moves no plant. Lengths are metres, angles degrees and colours linear.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "sward/api.hpp"
#include "sward/mesh.hpp"
#include "sward/result.hpp"

#pragma push_macro("Status")  // Xlib's
#undef Status

namespace sward {

class BladeTexture;

/// One variety's appearance. look_fields() has each field's help text and range.
struct Look {
    /// Null draws blades. A mesh takes no notice of the fields marked "blades", nor blades of "meshes".
    std::shared_ptr<const Mesh> mesh;

    // Shape.
    float height = 0.7F;            ///< Blades: length before the instance's scale.
    float width = 0.02F;            ///< Blades: at the widest.
    float taper = 0.4F;             ///< Blades: 0 stays wide until near the tip, 1 is a triangle.
    float lean = 9.0F;              ///< Blades: mean tilt at the root.
    float curve = 48.0F;            ///< Blades: mean further tilt at the tip.
    float height_variation = 0.2F;  ///< Between neighbours, as a fraction of the height.
    float edge_height = 0.4F;       ///< The height left where the paint gives out, as a fraction.

    // Clumps.
    float clump_size = 1.2F;
    float clump_height = 0.3F;  ///< How much clumps differ in height.
    float clump_lean = 0.65F;   ///< Blades: how much they follow their clump's direction.
    float tufting = 0.3F;       ///< Blades: how much they splay from their clump's centre and shorten at its rim.
    float clump_colour = 0.3F;  ///< How much clumps differ in colour.

    // Colour.
    Rgb root_colour{0.05F, 0.11F, 0.018F};  ///< Blades.
    Rgb tip_colour{0.17F, 0.30F, 0.055F};   ///< Blades.
    Rgb dry_colour{0.40F, 0.37F, 0.11F};    ///< Blades: the tips of dry drifts and of stray dead blades.
    float dryness = 0.2F;                   ///< Blades: how much of the field takes the dry colour.
    float colour_variation = 0.2F;          ///< Between neighbours.
    float ground_blend = 0.0F;              ///< How much of its colour comes from the ground, near the camera.
    float far_ground_blend = 1.0F;          ///< The same at the end cull distance.

    // Light.
    float occlusion = 0.7F;  ///< Darkening at the root.
    float translucency = 0.6F;
    float sheen = 0.5F;
    float roughness = 0.45F;
    float roundness = 0.5F;  ///< Blades: how far normals curve across the width.

    // Motion.
    float stiffness = 0.3F;  ///< 1 ignores the wind.
    float trample = 1.0F;    ///< 0 ignores tramplers.

    // Distance. None of this depends on the cull distances.
    float detail_distance = 8.0F;   ///< Where the second level of detail takes over.
    float detail_ratio = 2.3F;      ///< Each further level takes over this many times as far away.
    float thin_distance = 18.0F;    ///< Beyond it instances drop out by rank and the survivors widen.
    float thinning = 1.25F;         ///< (thin_distance / distance) to this power survive. 0 keeps all.
    float shadow_distance = 30.0F;  ///< Casts no shadow beyond it. 0 casts none.

    // A blade's surface.
    float veins = 0.6F;          ///< Blades: how clearly the midrib and the veins show, close up.
    float ragged = 0.5F;         ///< Blades: how many have torn tips and nicked edges, close up.
    float dry_tips = 0.5F;       ///< Blades: how far their tips have died back, close up.
    float flatness = 0.0F;       ///< Blades: 1 lights each as the ground under it, for a painted style.
    float texture_blend = 1.0F;  ///< Blades: 1 takes the texture's colours, and 0 only its pattern.
    /// Blades: a picture that is stretched over each, or null. See sward/blade_texture.hpp.
    std::shared_ptr<const BladeTexture> blade_texture{};

    // Each plant as a whole.
    Rgb tint{1.0F, 1.0F, 1.0F};            ///< Meshes: multiplies their colours and textures.
    float tilt = 0.0F;                     ///< Meshes: the most that one leans, each its own way.
    float sink = 0.0F;                     ///< Meshes: how much of its foot is under the ground, before any scale.
    float growth = 1.0F;                   ///< Meshes: the share of its full size that it has reached.
    float wash = 0.0F;                     ///< Meshes: how much of the field takes `wash_colour` in place of its own.
    Rgb wash_colour{0.2F, 0.13F, 0.055F};  ///< Meshes.
    float seasonal = 1.0F;                 ///< How much the Season changes it. 0 is evergreen.
};

/// A Look with the defaults that suit a mesh: later thinning and levels, and less shading of its own.
SWARD_API Look mesh_look(std::shared_ptr<const Mesh> mesh);

struct Wind {
    float direction = 60.0F;  ///< Where it blows to: 0 is -z and 90 is +x.
    float strength = 0.45F;   ///< 0 is still air, 1 a strong wind and 2 a storm.
    float gustiness = 0.8F;   ///< The share of the strength that comes in gusts.
    float gust_size = 9.0F;   ///< From one gust to the next, along the wind.
    float gust_speed = 5.0F;  ///< Metres a second.
    float flutter = 0.5F;     ///< Each plant's own quick motion.
};

/// One member of a struct by name, so that files, consoles and editors can handle them all in a loop.
template <class Owner>
struct Field {
    const char* name;
    std::variant<float Owner::*, Rgb Owner::*, bool Owner::*> member;
    float min;  ///< Inclusive. For a colour, of each channel.
    float max;
    const char* help;
};

namespace detail {
/// Names the field, its range and the value, if that is out of range.
SWARD_API Status check_range(std::string_view name, float value, float min, float max);
}  // namespace detail

/// Checks each of `fields` in `owner`. Messages put `prefix` before a field's name.
template <class Owner>
Status check_fields(std::string_view prefix, std::span<const Field<Owner>> fields, const Owner& owner) {
    for (const Field<Owner>& field : fields) {
        Rgb values{field.min, field.min, field.min};
        if (const auto* number = std::get_if<float Owner::*>(&field.member)) values.r = owner.**number;
        if (const auto* colour = std::get_if<Rgb Owner::*>(&field.member)) values = owner.**colour;
        for (const float value : {values.r, values.g, values.b}) {
            if (Status status = detail::check_range(field.name, value, field.min, field.max); !status) {
                return Error{std::string(prefix) + status.error().message};
            }
        }
    }
    return {};
}

/// Every member but `mesh` and `blade_texture`.
SWARD_API std::span<const Field<Look>> look_fields();
SWARD_API std::span<const Field<Wind>> wind_fields();

/// Names the first field that is out of range. Checks the mesh too.
SWARD_API Status validate(const Look& look);
SWARD_API Status validate(const Wind& wind);

/// What a field of these blades averages to from afar. Ground of this colour hides the end of the grass.
SWARD_API Rgb field_colour(const Look& look);

}  // namespace sward

#pragma pop_macro("Status")
