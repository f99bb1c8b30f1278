sward_add_test(support_tests LIBRARIES sward::core SOURCES errors_test.cpp named_settings_test.cpp)
