target_sources(sward_core PRIVATE
    arithmetic.cpp
    cell_ground.cpp
    cluster_tree.cpp
    diff.cpp
    exclusion.cpp
    grass.cpp
    heightfield.cpp
    instance.cpp
    kernel.cpp
    lattice.cpp
    patch.cpp
    posts.cpp
    reference.cpp
    tile.cpp
)
# It includes itself, once for each instruction set.
set_source_files_properties(kernel.cpp TARGET_DIRECTORY sward_core PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
