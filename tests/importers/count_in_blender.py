"""Runs in Blender: imports both forms of an export, and holds what arrives to the count that was scattered."""

import json
import struct
import sys
from pathlib import Path

import bpy  # type: ignore[import, unused-ignore]
import numpy  # type: ignore[import, unused-ignore]


def triangles_per_plant(instanced: Path) -> dict[str, int]:
    data = instanced.read_bytes()
    gltf = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
    return {
        mesh["name"]: sum(gltf["accessors"][part["indices"]]["count"] // 3 for part in mesh["primitives"])
        for mesh in gltf["meshes"]
    }


def count_plants(path: Path, triangles: dict[str, int]) -> float:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path), loglevel=40)
    meshes = [thing.data for thing in bpy.context.scene.objects if thing.type == "MESH"]
    if not all(mesh.color_attributes for mesh in meshes):
        sys.exit(f"{path}: a mesh came without its colours")
    # Blender numbers a name that it meets again.
    return float(sum(len(mesh.polygons) / triangles[mesh.name.split(".")[0]] for mesh in meshes))


def main() -> None:
    # Debian 12's Blender uses an alias that its NumPy no longer has.
    numpy.__dict__.setdefault("bool", bool)
    folder = Path(sys.argv[-1])
    placed = json.loads((folder / "counts.json").read_text())["placed"]
    triangles = triangles_per_plant(folder / "instanced.glb")
    for form in ("baked", "instanced"):
        try:
            count = count_plants(folder / f"{form}.glb", triangles)
        except RuntimeError as error:
            if form == "baked" or "EXT_mesh_gpu_instancing" not in str(error):
                raise
            print(f"{form}: refused by the extension's name, which Blender {bpy.app.version_string} lacks")
            continue
        print(f"{form}: {count:.10g} of {placed} plants, of {len(triangles)} kinds")
        if count != placed or placed == 0:
            sys.exit(1)


main()
