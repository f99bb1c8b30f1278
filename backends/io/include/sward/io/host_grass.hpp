// A world file's grass, for terrain that is the host's own.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sward/exclusion.hpp"
#include "sward/io/world.hpp"
#include "sward/presets.hpp"

namespace sward::io {

struct HostGrassOptions {
    /// The host's id for each layer that the file's types name. With none for a name, that layer is dropped: a type
    /// that grew only on it grows everywhere, and it suppresses nothing. A name that is missing is refused.
    std::map<std::string, std::optional<LayerId>> layers;
    WorldOptions world;  ///< For the host's own built-in plants.
};

struct HostGrass {
    Grid grid;
    Planting planting;  ///< Each variety's look handle is its `variety_id`.
    Wind wind;
    std::vector<Exclusion> exclusions;
    std::vector<std::filesystem::path> files;  ///< All that were read: watch these to reload.
    std::vector<std::string> notes;            ///< What was assumed or looks wrong. Show these to the user.
    WorldCondition condition;                  ///< For `apply_condition`. Each of its images has to have a region.
    Season season;
};

/// Reads a world file and its plants, but no heightmap, weight map or edits, which need not exist. A file that is meant
/// only for this needs no [terrain] or [layers].
SWARD_API Result<HostGrass> load_grass(const std::filesystem::path& path, const HostGrassOptions& options = {});

}  // namespace sward::io
