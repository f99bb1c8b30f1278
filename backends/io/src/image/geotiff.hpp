#pragma once

#include <tiffio.h>

#include "image/decoder.hpp"

namespace sward::io {

/// Fills in `no_data` and `georeference` from GeoTIFF's and GDAL's tags. The header's size must be set.
void read_geotiff_tags(TIFF* tiff, ImageHeader& header);

}  // namespace sward::io
