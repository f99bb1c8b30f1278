#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sward/exclusion.hpp"
#include "sward/grass.hpp"
#include "sward/heightfield.hpp"
#include "sward/io/condition.hpp"
#include "sward/io/image_options.hpp"
#include "sward/io/scenery.hpp"
#include "sward/io/shot.hpp"
#include "sward/look.hpp"
#include "sward/season.hpp"

// What a world file says. docs/world-files.md explains each key. Paths here are ready to open: they are no longer
// relative to the world file.
namespace sward::io {

/// The newest format that this version reads, and the one that it writes.
inline constexpr int world_format = 1;

struct TerrainDescription {
    std::filesystem::path heightmap;
    ImageOptions image;
    std::optional<Vec2d> spacing;  ///< None: a GeoTIFF's own, or else 1 m.
    std::optional<Range> height;   ///< What 0 and the largest value (1.0 in a float file) mean.
    std::optional<Vec2d> origin;   ///< Of pixel (0, 0). None: 0, 0.
    std::optional<double> no_data;
    Triangulation triangulation = Triangulation::main_diagonal;
    bool operator==(const TerrainDescription&) const = default;
};

/// A layer of the procedural ground.
struct SuppliedLayer {
    bool operator==(const SuppliedLayer&) const = default;
};

/// Either way the image is stretched over the whole terrain.
enum class ImageAlignment : std::uint8_t {
    posts,   ///< The outermost pixels' centres lie on the terrain's edges.
    texels,  ///< Their outer sides do.
};

struct ImageLayer {
    std::filesystem::path path;
    ImageOptions image;
    /// None: `posts` if the image's grid refines or coarsens the heightmap's by a whole factor, and otherwise `texels`.
    std::optional<ImageAlignment> alignment;
    bool invert = false;
    bool operator==(const ImageLayer&) const = default;
};

/// Full weight inside `range`, which falls smoothly to none over `blend` beyond either end.
struct Band {
    Range range;
    double blend = 0;
    bool operator==(const Band&) const = default;
};

struct NoisePatches {
    double size = 24;        ///< Metres across a patch.
    double coverage = 0.5;   ///< About this share of the ground is in a patch.
    double blend = 0.2;      ///< 0 for hard edges, up to 1.
    std::uint64_t seed = 0;  ///< Layers with the same one share their patches. 0: made from the layer's name.
    bool operator==(const NoisePatches&) const = default;
};

/// The product of its rules at each post. With none and a `fill` of 0, it is a blank layer to paint on.
struct RuleLayer {
    double fill = 1;
    std::optional<Band> height;  ///< Metres.
    std::optional<Band> slope;   ///< Degrees.
    std::optional<NoisePatches> noise;
    bool operator==(const RuleLayer&) const = default;
};

struct LayerDescription {
    std::string name;
    std::variant<RuleLayer, ImageLayer, SuppliedLayer> source;
    bool operator==(const LayerDescription&) const = default;
};

struct Blades {
    std::filesystem::path texture = {};  ///< For Look::blade_texture. Empty for none.
    bool operator==(const Blades&) const = default;
};

/// `mesh = "builtin:NAME"`.
struct BuiltinPlant {
    std::string name;
    bool operator==(const BuiltinPlant&) const = default;
};

/// The point of a mesh that stands where a plant is placed.
enum class PlantRoot : std::uint8_t {
    origin,  ///< The file's, or a chosen node's own.
    base,    ///< The middle of its lowest part.
};

struct MeshPlant {
    std::filesystem::path path;
    /// None: the origin, except that a chosen node or a variant that stands clearly away from its own gets `base`.
    std::optional<PlantRoot> root = {};
    std::vector<std::string> nodes = {};  ///< By name, each a variant. None: the whole scene.
    bool variants = false;                ///< Without `nodes`, makes a variant of each plant in the scene.
    /// None: they are used, with a note if they look like wind masks.
    std::optional<bool> vertex_colours = {};
    std::filesystem::path texture = {};  ///< Takes the place of the materials' own textures and colours.
    bool operator==(const MeshPlant&) const = default;
};

struct CardPlant {
    std::filesystem::path path;
    double height = 0.6;  ///< Metres. The width follows the image's.
    std::uint32_t count = 3;
    bool operator==(const CardPlant&) const = default;
};

using PlantSource = std::variant<Blades, BuiltinPlant, MeshPlant, CardPlant>;

struct Appearance {
    PlantSource plant;
    Look look;  ///< Its mesh and its blade texture are null until the world is loaded.
};

struct WorldDescription {
    std::filesystem::path path;  ///< Of the world file; empty for a text or a bare heightmap.
    Grid grid;
    std::optional<TerrainDescription> terrain;  ///< None: the procedural ground.
    std::vector<LayerDescription> layers;       ///< A LayerId is an index into these. Supplied ones come first.
    std::vector<GrassType> types;
    std::vector<Appearance> appearances;  ///< A variety's LookHandle is an index into these.
    std::vector<Exclusion> exclusions;
    Wind wind;
    std::filesystem::path edits_file;  ///< Of the last save; empty if it had no terrain edits.
    /// The preset that a type started from, by the type's name. `types` is complete without it; a save uses it to write
    /// only what differs.
    std::map<std::string, std::string> presets = {};
    WorldCondition condition = {};
    GroundColours ground = {};
    Light light = {};
    Shot shot = {};
    Season season = {};
};

}  // namespace sward::io
