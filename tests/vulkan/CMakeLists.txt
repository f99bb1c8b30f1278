# The sanitizers see the shared passes through the OpenGL tests, and here take only what is Vulkan's own.
set(pictures ${picture_tests})
if(CMAKE_CXX_FLAGS MATCHES SWARD_SANITIZED)
    list(FILTER pictures EXCLUDE REGEX "_test\\.cpp$")
endif()

# They run under the validation layers, with synchronisation validation, and any message fails them.
sward_add_test(vulkan_tests PREFIX Vulkan. LIBRARIES sward::vulkan sward_headless_vulkan SOURCES
    ${pictures}
    ../shader_scatter/parity_test.cpp
    faults_test.cpp
    frames_test.cpp
    gpu.cpp
    host.cpp)
target_include_directories(vulkan_tests PRIVATE .)
sward_use(vulkan_tests glm ${SWARD_GLSLANG})
if(SWARD_GL)
    find_package(OpenGL REQUIRED COMPONENTS OpenGL)
    target_sources(vulkan_tests PRIVATE parity_with_gl_test.cpp)
    target_link_libraries(vulkan_tests PRIVATE sward::gl sward_headless OpenGL::OpenGL)
endif()

if(pictures STREQUAL picture_tests)
    add_test(NAME Compute.vulkan_tests COMMAND vulkan_tests --gtest_filter=${pictures_by_compute})
    set_tests_properties(Compute.vulkan_tests PROPERTIES ENVIRONMENT SWARD_TEST_RASTERISER=compute LABELS vulkan_tests
                         COST 200)
endif()

find_program(SWARD_SPIRV_CROSS spirv-cross)
if(SWARD_SPIRV_CROSS OR DEFINED ENV{CI})
    add_test(NAME Vulkan.EveryShaderTurnsIntoHlslAndMsl
             COMMAND ${CMAKE_COMMAND} -DSPIRV_CROSS=${SWARD_SPIRV_CROSS} -DFOLDER=${SWARD_SPIRV_DIR}
                     -P ${CMAKE_CURRENT_SOURCE_DIR}/cross_compile.cmake)
endif()

if(TARGET sward)
    add_test(NAME Vulkan.TheProgramScattersTheSameBytesOnIt
             COMMAND sh -c [[run() { "$0" scatter --region 0,0,20,20 --digest --path $1; }
                             expected=$(run simd) && found=$(run vulkan) && test "$found" = "$expected"]] $<TARGET_FILE:sward>)
endif()
