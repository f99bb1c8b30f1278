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
    driver.cpp
    rig.cpp
    antialias_test.cpp
    canopy_test.cpp
    condition_test.cpp
    context_test.cpp
    culling_test.cpp
    distance_test.cpp
    far_ground_test.cpp
    faults_test.cpp
    ground_test.cpp
    host_shading_test.cpp
    host_state_test.cpp
    looks_test.cpp
    motion_test.cpp
    occlusion_test.cpp
    passes_test.cpp
    players_test.cpp
    raster_test.cpp
    render_thread_test.cpp
    scenes_test.cpp
    shadows_test.cpp
    store_test.cpp
    tiers_test.cpp
)
sward_use(gl_tests glm)

# What draws runs again with the compute rasteriser. Zink over lavapipe is a second driver, which has 64-bit atomics.
add_test(NAME Compute.gl_tests COMMAND gl_tests --gtest_filter=Passes.*:HostGlsl.*:HostShading.*:Lamps.*:SunShadows.*:*OddState.*:Looks.*:DrawnCondition.*)
set_tests_properties(Compute.gl_tests PROPERTIES ENVIRONMENT SWARD_TEST_RASTERISER=compute LABELS gl_tests)
add_test(NAME Zink.gl_tests COMMAND gl_tests --gtest_filter=Rasterisers.*:Occlusion.*:Antialiasing.Matches*:-*Auto*:*OptsIn:*Queue*)
set_tests_properties(Zink.gl_tests PROPERTIES LABELS gl_tests ENVIRONMENT "${on_zink}")
