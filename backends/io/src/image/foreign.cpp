#include "image/foreign.hpp"

#include <array>

#include "text.hpp"

namespace sward::io {
namespace {

using namespace std::string_view_literals;

constexpr const char* unpack = ": unpack it first";
constexpr const char* to_png = ", which Sward does not read: save it as PNG";
constexpr const char* to_geotiff = ", which Sward does not read: convert it with gdal_translate FILE terrain.tif";
constexpr const char* to_grid = ", not a grid of heights: make one from it, with PDAL or gdal_grid for instance";
constexpr const char* from_model =
    ", not a heightmap: bake a terrain's heights to PNG or EXR, or export a plant as glTF";
constexpr const char* from_editor = ", which only its editor reads: export the heights from there as RAW, PNG or EXR";

struct ForeignFormat {
    std::string_view mark;  ///< Bytes at `offset`, or an extension.
    const char* name;
    const char* advice;
    std::size_t offset = 0;
};

constexpr ForeignFormat by_content[] = {
    {"version https://git-lfs", "a Git LFS pointer", ", not the file itself: run git lfs pull"},
    {"SWRDEDIT", "a world's terrain edits", ": open the .toml file that names it"},
    {"PK\3\4", "a ZIP archive", unpack},
    {"\x1F\x8B\x08", "a gzip archive", unpack},
    {"7z\xBC\xAF", "a 7-Zip archive", unpack},
    {"Rar!\x1A", "a RAR archive", unpack},
    {"\xFD\x37zXZ", "an xz archive", unpack},
    {"1AY&SY", "a bzip2 archive", unpack, 4},
    {"ustar", "a tar archive", unpack, 257},
    {"GIF8", "a GIF image", to_png},
    {"8BPS", "a Photoshop document", to_png},
    {"gimp xcf", "a GIMP document", to_png},
    {"DDS |", "a DDS texture", to_png},
    {"\xABKTX 11", "a KTX texture", to_png},
    {"\xABKTX 20", "a KTX2 texture", to_png},
    {"WEBPVP8", "a WebP image", to_png, 8},
    {"ftypavif", "an AVIF image", to_png, 4},
    {"ftypheic", "a HEIC image", to_png, 4},
    {"#?RADIANCE", "a Radiance HDR image", ", which Sward does not read: save it as EXR"},
    {"jP  \r\n", "a JPEG 2000 image", to_geotiff, 4},
    {"\x89HDF", "an HDF5 or netCDF file", to_geotiff},
    {"CDF\1", "a netCDF file", to_geotiff},
    {"CDF\2", "a netCDF file", to_geotiff},
    {"EHFA_HEADER", "an ERDAS Imagine file", to_geotiff},
    {"SQLite format 3", "a GeoPackage or another SQLite database", to_geotiff},
    {"UHL1", "a DTED file", to_geotiff},
    {"TERRAGEN", "a Terragen terrain", to_geotiff},
    {"binterr", "a Binary Terrain file", to_geotiff},
    {"HF2\0"sv, "an HF2 heightfield", to_geotiff},
    {"DSAA", "a Surfer grid", to_geotiff},
    {"DSBB", "a Surfer grid", to_geotiff},
    {"DSRB", "a Surfer grid", to_geotiff},
    {"north:", "a GRASS ASCII grid", to_geotiff},
    {"<VRTDataset", "a GDAL virtual raster", to_geotiff},
    {"LASF", "a LAS or LAZ point cloud", to_grid},
    {"\0\0\x27\x0A"sv, "a shapefile", to_grid},
    {"glTF", "a glTF model", from_model},
    {"Kaydara FBX", "an FBX model", from_model},
    {"BLENDER", "a Blender file", from_model},
    {"\xC1\x83\x2A\x9E", "an Unreal asset", from_editor},
    {"UnityFS", "a Unity bundle", from_editor},
    {"%PDF", "a PDF document", ", not a heightmap"},
    {"<!DOCTYPE html", "a web page", ": the download may have failed, or asked for a login"},
    {"<!doctype html", "a web page", ": the download may have failed, or asked for a login"},
    {"<html", "a web page", ": the download may have failed, or asked for a login"},
    {"BM", "a BMP image", to_png},
    {"P2\n", "a Netpbm image", to_png},
    {"P5", "a Netpbm image", to_png},
    {"P6", "a Netpbm image", to_png},
    {"Pf\n", "a PFM image", ", which Sward does not read: save it as EXR"},
};

constexpr ForeignFormat by_extension[] = {
    {".dem", "a USGS DEM", to_geotiff},
    {".bil", "an ESRI band-interleaved grid", to_geotiff},
    {".flt", "an ESRI float grid", to_geotiff},
    {".adf", "an Arc/Info binary grid", to_geotiff},
    {".hdr", "the header of a grid", to_geotiff},
    {".ecw", "an ECW image", to_geotiff},
    {".sid", "a MrSID image", to_geotiff},
    {".xyz", "a list of points", to_grid},
    {".csv", "a table", to_grid},
    {".geojson", "a GeoJSON file", to_grid},
    {".kml", "a KML file", to_grid},
    {".prj", "a grid's coordinate system", ": name the grid beside it"},
    {".tfw", "a TIFF's position", ": name the TIFF beside it"},
    {".obj", "an OBJ model", from_model},
    {".fbx", "an FBX model", from_model},
    {".stl", "an STL model", from_model},
    {".ply", "a PLY model", from_model},
    {".dae", "a COLLADA model", from_model},
    {".asset", "a Unity asset", from_editor},
    {".tmd", "a World Machine project", from_editor},
    {".terrain", "a terrain project", from_editor},
};

}  // namespace

std::optional<std::string> describe_foreign_file(Input& input) {
    const std::string start = input.start(512);
    for (const ForeignFormat& format : by_content) {
        if (format.offset <= start.size() && start.compare(format.offset, format.mark.size(), format.mark) == 0)
            return text("this is ", format.name, format.advice);
    }
    const std::string extension = extension_of(input.path());
    for (const ForeignFormat& format : by_extension) {
        if (format.mark == extension) return text("by its name this is ", format.name, format.advice);
    }
    return std::nullopt;
}

}  // namespace sward::io
