#pragma once

#include <span>
#include <variant>

#include "sward/grass.hpp"

// The fields of varieties and types under their names in a world file. The reader, the writer and live editors all loop
// over these, as they do over look_fields() and wind_fields().
namespace sward::io {

using FieldValue = std::variant<bool*, double*, Range*, PerQuality<double>*, PerQuality<Cull>*>;

template <class Owner>
struct GrassField {
    const char* name;
    FieldValue (*of)(Owner& owner);
    Range range;  ///< Of each number in it.
    const char* help;
};

/// Every member but `name`, `id` and `look`.
SWARD_API std::span<const GrassField<Variety>> variety_fields();
/// Every member but `name`, the layers and the varieties.
SWARD_API std::span<const GrassField<GrassType>> type_fields();

}  // namespace sward::io
