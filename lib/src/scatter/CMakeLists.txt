target_sources(sward_core PRIVATE
    area_plants.cpp
    arithmetic.cpp
    cell_ground.cpp
    cell_scatter.cpp
    cluster_tree.cpp
    grass.cpp
    instance.cpp
    kernel.cpp
    patch.cpp
    reference.cpp
    slot_mask.cpp
    tile.cpp
)
# It includes itself, once for each instruction set.
set_source_files_properties(kernel.cpp TARGET_DIRECTORY sward_core PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
