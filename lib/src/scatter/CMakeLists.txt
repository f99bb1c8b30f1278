target_sources(sward_core PRIVATE
    area_plants.cpp
    arithmetic.cpp
    cell_faces.cpp
    cell_ground.cpp
    cell_scatter.cpp
    cluster_tree.cpp
    cpu.cpp
    face_bins.cpp
    falloff.cpp
    grass.cpp
    instance.cpp
    kernel.cpp
    patch.cpp
    reference.cpp
    slot_mask.cpp
    sowing.cpp
    tile.cpp
)
# The kernel includes itself, once for each instruction set. Nothing else needs Highway's headers but cpu.cpp.
set_source_files_properties(cpu.cpp kernel.cpp TARGET_DIRECTORY sward_core PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
