#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sward/io/description.hpp"
#include "world/value.hpp"

namespace sward::io {

/// A type's `layer`, `band` and `suppressed_by`.
void parse_type_layers(const Value& table, const WorldDescription& world, GrassType& type);

/// Whether some type grows on a band of this layer.
bool has_band(const WorldDescription& world, LayerId layer);

/// A note for each band of this layer that holds none of its values.
std::vector<std::string> notes_on_bands(const WorldDescription& world, LayerId layer,
                                        std::span<const std::uint8_t> values);

}  // namespace sward::io
