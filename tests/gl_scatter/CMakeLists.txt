sward_add_test(gl_scatter_tests SOURCES decode_test.cpp parity_test.cpp LIBRARIES sward::gl sward_headless sward_glad)
target_compile_definitions(gl_scatter_tests PRIVATE SWARD_SHADER_DIR="${SWARD_SHADER_DIR}")
add_test(NAME Zink.gl_scatter_tests COMMAND gl_scatter_tests --gtest_filter=*PinnedDigests:*Cliffs*:*RankLimit)
set_tests_properties(Zink.gl_scatter_tests PROPERTIES LABELS gl_scatter_tests ENVIRONMENT "${on_zink}")
