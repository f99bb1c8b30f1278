sward_add_test(look_tests LIBRARIES sward::core SOURCES blade_texture_test.cpp presets_test.cpp season_test.cpp)
