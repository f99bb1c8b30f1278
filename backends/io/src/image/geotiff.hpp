#pragma once

#include <tiffio.h>

#include "image/decoder.hpp"

namespace sward::io {

/// Fills in `no_data`, `georeference` and `first_reading` from GeoTIFF's and GDAL's tags. The header's size and
/// channels must be set.
void read_geotiff_tags(TIFF* tiff, const ImageOptions& options, ImageHeader& header);

}  // namespace sward::io
