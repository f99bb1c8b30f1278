sward_add_test(scatter_tests LIBRARIES sward::core SOURCES
    parity_test.cpp
)
