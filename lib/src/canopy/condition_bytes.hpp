// The condition as bytes. docs/condition.md gives the format. Readers throw a Failure for what they refuse.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "canopy/condition_map.hpp"

namespace sward::detail {

using Bytes = std::vector<std::byte>;

Bytes save_whole(const ConditionMap& map);
Bytes save_texels(const ConditionMap& map, const CellRange& texels);
Bytes save_changes(const ConditionMap& map, ConditionVersion since);

void load_saved(ConditionMap& map, std::span<const std::byte> bytes);
void load_changes(ConditionMap& map, std::span<const std::byte> bytes);
void erase_texels(ConditionMap& map, const CellRange& texels);

std::uint32_t digest_of(const ConditionEdit& edit);

}  // namespace sward::detail
