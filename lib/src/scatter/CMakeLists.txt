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
