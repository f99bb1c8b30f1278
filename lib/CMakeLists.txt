sward_add_library(core src/space.cpp)
sward_use(sward_core threads hwy)

add_subdirectory(src/support)
add_subdirectory(src/ground)
add_subdirectory(src/scatter)
add_subdirectory(src/scheduler)
add_subdirectory(src/canopy)
add_subdirectory(src/look)
