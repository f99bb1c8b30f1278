// Changes to what a world grows. Each works on a copy of its description, for Editor::replant.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sward/io/description.hpp>
#include <sward/result.hpp>

namespace sward::viewer {

/// Where a variety is in a description.
struct VarietyPlace {
    std::size_t type = 0;
    std::size_t variety = 0;
    bool operator==(const VarietyPlace&) const = default;
};

/// "type/variety".
std::string full_name(const GrassType& type, const Variety& variety);
/// The existing variety that is nearest to `place`, if the world has any.
std::optional<VarietyPlace> nearest_place(const io::WorldDescription& world, VarietyPlace place);

/// With one variety of plain blades. It is named after its layer, and without one it grows everywhere.
VarietyPlace add_type(io::WorldDescription& world, std::optional<LayerId> layer);
/// The copy has a look and a pattern of its own.
VarietyPlace duplicate_variety(io::WorldDescription& world, VarietyPlace place);
/// A type goes with its last variety, and so do the exclusions and marks that named no other type.
void remove_variety(io::WorldDescription& world, VarietyPlace place);

// Neither moves a plant.
Status rename_variety(io::WorldDescription& world, VarietyPlace place, const std::string& name);
Status rename_type(io::WorldDescription& world, std::size_t type, const std::string& name);

/// The first layer on which some type grows plants, or else the first of all.
LayerId first_growing_layer(const io::WorldDescription& world);

inline constexpr std::string_view plant_extensions[] = {".glb", ".gltf", ".png"};

/// "blades", "builtin:NAME" or a file's path.
std::string plant_name(const io::PlantSource& plant);
/// Takes a `plant_name`; a PNG becomes crossed cards. Returns the files that were read.
Result<std::vector<std::filesystem::path>> set_plant(io::WorldDescription& world, VarietyPlace place,
                                                     std::string_view name);

/// Makes a plant file a new variety, named after it and last in the type at `place`, or in a new type if there is none.
/// `place` becomes the new one's. Returns the files that were read.
Result<std::vector<std::filesystem::path>> add_plant(io::WorldDescription& world, VarietyPlace& place,
                                                     const std::filesystem::path& file);

}  // namespace sward::viewer
