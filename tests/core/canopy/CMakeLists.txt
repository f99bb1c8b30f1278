sward_add_test(canopy_tests LIBRARIES sward::core SOURCES canopy_test.cpp condition_test.cpp far_map_test.cpp
               image_test.cpp season_test.cpp sending_test.cpp)
target_include_directories(canopy_tests PRIVATE ${PROJECT_SOURCE_DIR}/lib/src)
