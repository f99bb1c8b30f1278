// Ready-made grass. docs/looks.md shows each preset.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sward/api.hpp"
#include "sward/grass.hpp"
#include "sward/look.hpp"
#include "sward/result.hpp"

#pragma push_macro("Status")  // Xlib's
#undef Status

namespace sward {

/// Types for `SystemDesc`, and what their varieties look like, meshes included. Change either freely.
struct Planting {
    std::vector<GrassType> types;
    std::map<LookHandle, Look> looks;
};

/// One type, made from a preset.
struct PresetUse {
    std::string preset;
    std::optional<LayerId> layer;        ///< None: it grows everywhere.
    std::vector<LayerId> suppressed_by;  ///< Their weights are taken off the layer's.
    std::string name;                    ///< Of the type. Empty: the preset's.
    std::vector<std::string> without;    ///< Varieties to leave out.
};

SWARD_API std::span<const std::string_view> preset_names();

/// A preset's name always grows the same plants, though how they look may improve. Each variety's look handle is its
/// `variety_id`, so plantings with different type names can share a backend, with each other and the host's own looks.
SWARD_API Result<Planting> plant_presets(const std::vector<PresetUse>& uses);

/// Calls `set_look` of a backend or a Canopy for each look, and stops at the first refusal.
template <class Target>
Status set_looks(Target& target, const Planting& planting) {
    for (const auto& [handle, look] : planting.looks) {
        if (Status status = target.set_look(handle, look); !status) return status;
    }
    return {};
}

SWARD_API std::span<const std::string_view> builtin_plant_names();
/// Generates the plant that a world file calls "builtin:NAME".
SWARD_API Result<std::shared_ptr<const Mesh>> builtin_plant(std::string_view name);

}  // namespace sward

#pragma pop_macro("Status")
