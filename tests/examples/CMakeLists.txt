add_test(NAME example.hello COMMAND hello)
add_test(NAME example.fire COMMAND fire)
if(TARGET hello_c)
    add_test(NAME example.c COMMAND hello_c)
endif()

find_program(SWARD_XVFB_RUN xvfb-run REQUIRED)

if(TARGET sward_glfw)
    add_executable(glfw_tests glfw_test.cpp)
    sward_configure_target(glfw_tests)
    sward_use(glfw_tests gtest)
    target_compile_definitions(glfw_tests PRIVATE SWARD_EXAMPLE="$<TARGET_FILE:sward_glfw>")
    add_dependencies(glfw_tests sward_glfw)
    add_test(NAME example.glfw COMMAND ${SWARD_XVFB_RUN} --auto-servernum --server-num=190 $<TARGET_FILE:glfw_tests>)
endif()

if(TARGET osg_host)
    add_executable(osg_tests osg_test.cpp)
    sward_configure_target(osg_tests)
    sward_use(osg_tests gtest)
    target_link_libraries(osg_tests PRIVATE osg_host)
    # Without -noreset the server restarts as each window closes, and may refuse the next one meanwhile.
    add_test(NAME example.osg COMMAND ${SWARD_XVFB_RUN} --auto-servernum --server-num=170
             "--server-args=-screen 0 640x480x24 -noreset" $<TARGET_FILE:osg_tests>)
endif()

if(TARGET sward_vulkan_example)
    # CTest ignores the exit status of a test that it judges by its output.
    add_test(NAME example.vulkan COMMAND ${SWARD_XVFB_RUN} --auto-servernum --server-num=210
             sh -c [["$0" 6 160 || echo The example failed]] $<TARGET_FILE:sward_vulkan_example>)
    set_tests_properties(example.vulkan PROPERTIES
        ENVIRONMENT "VK_LOADER_DEBUG=layer;VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation;VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"
        PASS_REGULAR_EXPRESSION
            "Insert instance layer .?VK_LAYER_KHRONOS_validation.*drew [1-9][0-9][0-9][0-9]+ plants, and showed [1-9][0-9]* edits"
        FAIL_REGULAR_EXPRESSION "Validation (Error|Warning|Performance)|The example failed")
endif()
