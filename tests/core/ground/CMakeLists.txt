sward_add_test(ground_tests LIBRARIES sward::core SOURCES layers_test.cpp layout_test.cpp mesh_surface_test.cpp seam_test.cpp surface_test.cpp)
# These are private, so a shared library hides them.
if(NOT BUILD_SHARED_LIBS)
    target_sources(ground_tests PRIVATE diff_test.cpp exclusion_index_test.cpp)
    target_include_directories(ground_tests PRIVATE ${PROJECT_SOURCE_DIR}/lib/src)
endif()
