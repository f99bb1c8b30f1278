# The tests are a host with a glad of its own: the ordinary kind, with global function pointers.
set(glad_dir ${CMAKE_CURRENT_BINARY_DIR}/host_glad)
add_custom_command(
    OUTPUT ${glad_dir}/src/gl.c ${glad_dir}/include/glad/gl.h
    COMMAND ${SWARD_GLAD_EXECUTABLE} --quiet --reproducible --api gl:core=4.5 --extensions GL_ARB_indirect_parameters
            --out-path ${glad_dir} c
    COMMENT "Generating the test host's OpenGL loader"
    VERBATIM)
add_library(test_host_glad STATIC ${glad_dir}/src/gl.c)
target_include_directories(test_host_glad SYSTEM PUBLIC ${glad_dir}/include)

sward_add_test(gl_tests LIBRARIES sward::gl sward_headless test_host_glad SOURCES
    ${picture_tests}
    compute_test.cpp
    context_test.cpp
    driver.cpp
    far_ground_test.cpp
    faults_test.cpp
    host.cpp
    host_state_test.cpp
    render_thread_test.cpp
    scenes_test.cpp
    store_test.cpp
)
target_include_directories(gl_tests PRIVATE .)
sward_use(gl_tests glm)

# What draws runs again with the compute rasteriser. Zink over lavapipe is a second driver, which has 64-bit atomics.
add_test(NAME Compute.gl_tests COMMAND gl_tests --gtest_filter=*OddState.*:Contexts.AShading*:${pictures_by_compute})
set_tests_properties(Compute.gl_tests PROPERTIES ENVIRONMENT SWARD_TEST_RASTERISER=compute LABELS gl_tests COST 100)
add_test(NAME Zink.gl_tests COMMAND gl_tests --gtest_filter=Rasterisers.*:ComputeInOpenGl.GivesTheSameBits*:Occlusion.*:Antialiasing.Matches*:-*Auto*:*OptsIn:*Queue*)
set_tests_properties(Zink.gl_tests PROPERTIES LABELS gl_tests COST 100 ENVIRONMENT "${on_zink}")
