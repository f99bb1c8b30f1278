target_sources(sward_core PRIVATE
    curve.cpp
    diff.cpp
    exclusion.cpp
    exclusion_index.cpp
    face_tree.cpp
    faces.cpp
    faces_checks.cpp
    heightfield.cpp
    lattice.cpp
    layer.cpp
    mesh_surface.cpp
    outline.cpp
    posts.cpp
    type_weight.cpp
)
