sward_add_test(gl_scatter_tests SOURCES parity_test.cpp LIBRARIES sward::gl sward_headless)
