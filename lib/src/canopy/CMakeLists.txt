target_sources(sward_core PRIVATE
    canopy.cpp
    condition.cpp
    condition_bytes.cpp
    condition_edit.cpp
    condition_image.cpp
    condition_layer.cpp
    condition_map.cpp
    far_map.cpp
    foliage.cpp
    harvest.cpp
    stands.cpp
)
