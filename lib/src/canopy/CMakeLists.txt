target_sources(sward_core PRIVATE
    canopy.cpp
    condition.cpp
    condition_bytes.cpp
    condition_edit.cpp
    condition_layer.cpp
    condition_map.cpp
    foliage.cpp
    harvest.cpp
    stands.cpp
)
