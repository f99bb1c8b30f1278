sward_add_test(look_tests LIBRARIES sward::core SOURCES presets_test.cpp season_test.cpp)
