sward_add_test(ground_tests LIBRARIES sward::core SOURCES seam_test.cpp surface_test.cpp)
# The diff is private, so a shared library hides it.
if(NOT BUILD_SHARED_LIBS)
    target_sources(ground_tests PRIVATE diff_test.cpp)
    target_include_directories(ground_tests PRIVATE ${PROJECT_SOURCE_DIR}/lib/src)
endif()
