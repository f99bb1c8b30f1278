sward_add_library(core src/space.cpp)
sward_use(sward_core threads hwy)

add_subdirectory(src/scatter)
sward_add_part(src/scheduler)
sward_add_part(src/look)
