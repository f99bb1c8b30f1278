find_package(Threads REQUIRED)

sward_add_library(core)
target_link_libraries(sward_core PRIVATE Threads::Threads)

add_subdirectory(src/scatter)
sward_add_part(src/scheduler)
sward_add_part(src/look)
