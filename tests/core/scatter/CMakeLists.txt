sward_add_test(scatter_tests LIBRARIES sward::core SOURCES
    hash_test.cpp
    parity_test.cpp
    placement_test.cpp
    specification_test.cpp
    surface_test.cpp
    validation_test.cpp
)
# The diff is private, so a shared library hides it.
if(NOT BUILD_SHARED_LIBS)
    target_sources(scatter_tests PRIVATE diff_test.cpp)
    target_include_directories(scatter_tests PRIVATE ${PROJECT_SOURCE_DIR}/lib/src)
endif()
target_compile_definitions(scatter_tests PRIVATE SWARD_SPECIFICATION="${PROJECT_SOURCE_DIR}/docs/placement.md")
