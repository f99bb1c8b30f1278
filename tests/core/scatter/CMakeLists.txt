sward_add_test(scatter_tests LIBRARIES sward::core SOURCES
    falloff_test.cpp
    hash_test.cpp
    parity_test.cpp
    placement_test.cpp
    rank_limit_test.cpp
    rows_test.cpp
    specification_test.cpp
    validation_test.cpp
)
# A query's parts are private, so a shared library hides them.
if(NOT BUILD_SHARED_LIBS)
    target_sources(scatter_tests PRIVATE area_test.cpp)
    target_include_directories(scatter_tests PRIVATE ${PROJECT_SOURCE_DIR}/lib/src)
endif()
target_compile_definitions(scatter_tests PRIVATE SWARD_SPECIFICATION="${PROJECT_SOURCE_DIR}/docs/placement.md")
