"""Has GDAL write surveys in many CRSs, units and sample types, and compares what Sward and GDAL read from them.

Usage: compare_gdal.py SWARD. Sward's reading is that of `sward export-terrain`: every post, every hole and the spacing.
"""

import itertools
import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from osgeo import gdal, osr

COLUMNS, ROWS = 40, 24
BAND_UNITS = {"": 1.0, "m": 1.0, "cm": 0.01, "ft": 0.3048, "US survey foot": 1200 / 3937}


@dataclass(frozen=True)
class Place:
    crs: str
    longitude: float
    latitude: float


PLACES = [
    Place("EPSG:32610", -123, 37),  # UTM
    Place("EPSG:27700", -2, 54),  # British National Grid
    Place("EPSG:2056", 8, 47),  # Swiss oblique Mercator
    Place("EPSG:3035", 10, 52),  # Lambert equal-area, northing first
    Place("EPSG:2263", -74, 40.7),  # US survey feet
    Place("EPSG:2222", -110, 33),  # international feet
    Place("EPSG:2314", -61.3, 10.5),  # Clarke's feet
    Place("+proj=tmerc +lon_0=9 +ellps=GRS80 +units=us-ft", 9, 48),
    Place("+proj=tmerc +lon_0=9 +ellps=GRS80 +units=km", 9, 48),
    Place("EPSG:4326", 10, 60),
    Place("EPSG:4269", -100, 35),
    Place("EPSG:4807", 2, 45),  # grads
    Place("+proj=longlat +R=3396190", 20, -30),  # Mars
    Place("EPSG:3857", 10, 60),
    Place("EPSG:3785", 170, -45),
    Place("EPSG:900913", 10, 60),
    Place("ESRI:102100", 10, 60),
    Place("ESRI:102113", 10, 60),
    Place("EPSG:3395", 10, 60),  # Mercator on the ellipsoid
    Place("EPSG:3994", 170, -55),  # with a standard parallel
    Place("EPSG:3002", 119, -5),  # with a scale and a false northing
]


@dataclass(frozen=True)
class Case:
    place: Place = PLACES[0]
    sample: str = "Float32"
    vertical: int = 0  # an EPSG code
    unit: str = ""
    scaled: bool = False
    voids: str = ""
    driver: str = "GTiff"
    options: tuple[str, ...] = ()


def cases() -> Iterator[Case]:
    for place in PLACES:
        yield Case(place)
        yield Case(place, "Int16", options=("GEOTIFF_KEYS_FLAVOR=ESRI_PE",))
        yield Case(place, "UInt16", vertical=6360, scaled=True)
        yield Case(place, driver="AAIGrid", voids="value")
    samples = ["Byte", "UInt16", "Int16", "UInt32", "Int32", "Float32", "Float64"]
    for sample, vertical, scaled in itertools.product(samples, [0, 5703, 6360, 8228, 5754], [False, True]):
        yield Case(sample=sample, vertical=vertical, scaled=scaled)
    for sample, unit, scaled in itertools.product(samples, list(BAND_UNITS)[1:], [False, True]):
        yield Case(sample=sample, unit=unit, scaled=scaled)
    for sample, voids, driver in itertools.product(samples, ["value", "mask", "mask beside"], ["GTiff", "COG"]):
        yield Case(sample=sample, voids=voids, driver=driver, options=("COMPRESS=DEFLATE",))
    for sample in ["Byte", "UInt16"]:
        yield Case(sample=sample, voids="alpha", options=("ALPHA=YES",))


def crs_of(definition: str) -> Any:
    crs = osr.SpatialReference()
    crs.SetFromUserInput(definition)
    crs.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return crs


def write(case: Case, folder: Path) -> Path:
    plan = crs_of(case.place.crs)
    per_degree = math.radians(1) / plan.GetAngularUnits()
    x, y = case.place.longitude * per_degree, case.place.latitude * per_degree
    cell = 0.0002
    if not plan.IsGeographic():
        x, y, _ = osr.CoordinateTransformation(plan.CloneGeogCS(), plan).TransformPoint(x, y)
        cell = 20 / plan.GetLinearUnits()
    crs = plan
    if case.vertical:
        crs = osr.SpatialReference()
        crs.SetCompoundCS("survey", plan, crs_of(f"EPSG:{case.vertical}"))

    bands = 2 if case.voids == "alpha" else 1
    image = gdal.GetDriverByName("MEM").Create("", COLUMNS, ROWS, bands, gdal.GetDataTypeByName(case.sample))
    image.SetSpatialRef(crs)
    image.SetGeoTransform([x, cell, 0, y, 0, -cell])
    band = image.GetRasterBand(1)
    rows, columns = np.mgrid[:ROWS, :COLUMNS]
    values = 3.25 * columns + 2 * rows + (1 if case.sample[0] in "BU" else -40)
    valid = (rows > 4) & ((columns != 17) | (rows != 11))
    if case.voids == "value":
        band.SetNoDataValue(250)
        values[~valid] = 250
    elif case.voids == "alpha":
        image.GetRasterBand(2).WriteArray(valid * (255 if case.sample == "Byte" else 65535))
    elif case.voids:
        image.CreateMaskBand(gdal.GMF_PER_DATASET)
        band.GetMaskBand().WriteArray(valid * 255)
    band.WriteArray(values)
    band.SetUnitType(case.unit)
    if case.scaled:
        band.SetScale(0.125)
        band.SetOffset(700)

    path = folder / ("survey.asc" if case.driver == "AAIGrid" else "survey.tif")
    gdal.SetConfigOption("GDAL_TIFF_INTERNAL_MASK", "NO" if case.voids == "mask beside" else "YES")
    gdal.GetDriverByName(case.driver).CreateCopy(str(path), image, options=list(case.options))
    return path


def ground_spacing(image: Any) -> list[float]:
    """The straight distance between neighbouring posts at the centre, through the body's own space."""
    crs = image.GetSpatialRef().Clone()
    if crs.IsCompound():
        crs.StripVertical()
    crs.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    angles = crs.CloneGeogCS()
    convert = osr.CoordinateTransformation(crs, angles)
    radius, polar = crs.GetSemiMajor(), crs.GetSemiMinor()
    e2 = 1 - (polar / radius) ** 2

    def position(column: float, row: float) -> list[float]:
        x, y = gdal.ApplyGeoTransform(image.GetGeoTransform(), COLUMNS / 2 + column, ROWS / 2 + row)
        east, north = (angle * angles.GetAngularUnits() for angle in convert.TransformPoint(x, y)[:2])
        normal = radius / math.sqrt(1 - e2 * math.sin(north) ** 2)
        across = normal * math.cos(north)
        return [across * math.cos(east), across * math.sin(east), normal * (1 - e2) * math.sin(north)]

    return [math.dist(position(-0.5, 0), position(0.5, 0)), math.dist(position(0, -0.5), position(0, 0.5))]


def differences(sward: str, path: Path) -> Iterator[str]:
    command = [sward, "export-terrain", str(path), "--out", str(path.parent / "out"), "--format", "r32"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        yield run.stderr.strip()
        return
    written = json.loads(run.stdout)
    image = gdal.Open(str(path))
    band, crs = image.GetRasterBand(1), image.GetSpatialRef()

    # Sward takes a map's metres as they are, and Web Mercator's sphere for the Earth, which is 0.7% at most.
    spacing, expected = written["heightmap"]["spacing"], ground_spacing(image)
    web = "nadgrids=@null" in crs.ExportToProj4() or "Web_Mercator" in crs.GetName()
    if not np.allclose(spacing, expected, rtol=0.007 if web else 0.0005, atol=0):
        yield f"spacing {spacing}, and GDAL's is {expected}"

    unit = crs.GetTargetLinearUnits("VERT_CS") if crs.IsCompound() else BAND_UNITS[band.GetUnitType()]
    metres = (band.ReadAsArray().astype(float) * (band.GetScale() or 1) + (band.GetOffset() or 0)) * unit
    valid = band.GetMaskBand().ReadAsArray() != 0
    heights = np.fromfile(written["heightmap"]["file"], "<f4").reshape(ROWS, COLUMNS)
    if not (error := np.abs(heights - metres)[valid].max()) < 1e-4:
        yield f"heights differ by up to {error} m"

    whole = valid[:-1, :-1] & valid[1:, :-1] & valid[:-1, 1:] & valid[1:, 1:]
    holes = gdal.Open(written["holes"]["file"]).ReadAsArray() != 0 if "holes" in written else np.zeros_like(whole)
    if (holes == whole).any():
        yield f"{holes.sum()} holes, and GDAL's mask gives {(~whole).sum()}"


def main() -> int:
    gdal.UseExceptions()
    osr.UseExceptions()
    gdal.SetConfigOption("GDAL_PAM_ENABLED", "NO")  # So that GDAL knows only what is in the file.
    count = failed = 0
    for case in cases():
        with tempfile.TemporaryDirectory() as folder:
            found = list(differences(sys.argv[1], write(case, Path(folder))))
        count += 1
        if found:
            failed += 1
            print(f"{case}: {'; '.join(found)}")
    print(f"{count - failed} of {count} files agree with GDAL {gdal.__version__}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
