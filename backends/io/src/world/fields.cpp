#include "sward/io/fields.hpp"

namespace sward::io {
namespace {

template <auto member, class Owner>
FieldValue member_of(Owner& owner) {
    return &(owner.*member);
}

constexpr Range share{0, 1};
constexpr Range density{0, limits::max_density};
constexpr Range degrees{0, 90};

constexpr GrassField<Variety> of_variety[] = {
    {"density", member_of<&Variety::density>, density, "Plants per square metre of ground plan, at full weight"},
    {"grid_density", member_of<&Variety::grid_density>, density,
     "Fixes the slot grid, so that density can be tuned below it without moving a plant; 0 follows density"},
    {"jitter", member_of<&Variety::jitter>, share,
     "0 plants a regular grid; 1 lets a plant stand anywhere in its slot"},
    {"scale", member_of<&Variety::scale>, {0, 1000}, "The smallest and the largest plant"},
    {"random_yaw", member_of<&Variety::random_yaw>, share, "Turns each plant its own way"},
    {"align_to_normal", member_of<&Variety::align_to_normal>, share,
     "0 grows straight up, 1 along the ground's normal"},
    {"min_slope", [](Variety& variety) -> FieldValue { return &variety.slope.min; }, degrees,
     "Nothing grows on flatter ground, in degrees"},
    {"max_slope", [](Variety& variety) -> FieldValue { return &variety.slope.max; }, degrees,
     "Nothing grows on steeper ground, in degrees"},
    {"altitude",
     member_of<&Variety::altitude>,
     {-limits::max_height, limits::max_height},
     "The lowest and the highest ground that it grows on, in metres"},
    {"cull",
     member_of<&Variety::cull>,
     {0, limits::max_coordinate},
     "Fading starts at the first distance and ends at the second, in metres; an end of 0 is no limit"},
    {"padding", member_of<&Variety::padding>, {0, 1000}, "How far a plant of scale 1 reaches from its root, in metres"},
};

constexpr GrassField<GrassType> of_type[] = {
    {"weight", member_of<&GrassType::weight>, share, "Nothing grows below the first weight, and all above the second"},
    {"density_scaling", member_of<&GrassType::density_scaling>, share, "Whether the density scale thins it"},
    {"row_spacing",
     [](GrassType& type) -> FieldValue { return &type.rows.spacing; },
     {0, 100},
     "Sows it in rows this many metres apart, 0.1 or more; 0 is no rows"},
    {"row_direction",
     [](GrassType& type) -> FieldValue { return &type.rows.direction; },
     {-360, 360},
     "The way the rows run, in degrees: 0 is along z and 90 along x"},
    {"row_width",
     [](GrassType& type) -> FieldValue { return &type.rows.width; },
     {0, 80},
     "Of a row's band of roots, in metres; 0 is a fifth of the spacing"},
    {"row_offset",
     [](GrassType& type) -> FieldValue { return &type.rows.offset; },
     {-100, 100},
     "Moves the rows sideways, in metres"},
};

}  // namespace

std::span<const GrassField<Variety>> variety_fields() { return of_variety; }
std::span<const GrassField<GrassType>> type_fields() { return of_type; }

}  // namespace sward::io
