#pragma once

#include "sward/io/plants.hpp"

namespace sward::io {

struct ReviewedPlant {
    LoadedPlant loaded;  ///< With no note on its size.
    MeshPlant mended;    ///< With the keys that its notes advise.
    float size = 0;      ///< Of one plant.
    float reach = 0;     ///< From the root.
};

ReviewedPlant review_plant(const MeshPlant& plant);

/// Metres to a unit of the file, if a plant of this size can hardly be in metres; otherwise 1.
double likely_unit(double size);

/// As `load_plant`, but its size is judged at the scale that the world's varieties give it.
LoadedPlant load_plant_in(const WorldDescription& world, const MeshPlant& plant);

}  // namespace sward::io
