# The shaders are compiled to SPIR-V by a tool, from the same text as a host's compiler gets at run time.
add_library(sward_spirv OBJECT src/spirv/compiler.cpp)
sward_configure_target(sward_spirv)
set_target_properties(sward_spirv PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                      VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(sward_spirv PUBLIC include src)
target_link_libraries(sward_spirv PUBLIC sward_gpu)
sward_use(sward_spirv glm vulkan_headers)

add_executable(sward_compile_shaders tools/compile_shaders.cpp)
sward_configure_target(sward_compile_shaders)
target_link_libraries(sward_compile_shaders PRIVATE sward_spirv sward_gpu)
sward_use(sward_compile_shaders glm vulkan_headers ${SWARD_GLSLANG})

set(table ${CMAKE_CURRENT_BINARY_DIR}/generated/embedded_spirv.c)
set(SWARD_SPIRV_DIR ${CMAKE_CURRENT_BINARY_DIR}/shaders CACHE INTERNAL "Each built-in shader, as whole GLSL and as SPIR-V")
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
    OUTPUT ${table}
    COMMAND sward_compile_shaders ${table}.new ${SWARD_SPIRV_DIR}
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${table}.new ${table}
    DEPENDS sward_compile_shaders
    COMMENT "Compiling shaders to SPIR-V"
    VERBATIM)

sward_add_library(vulkan
    $<TARGET_OBJECTS:sward_spirv>
    ${table}
    src/backend.cpp
    src/parts/api.cpp
    src/parts/barriers.cpp
    src/parts/descriptors.cpp
    src/parts/features.cpp
    src/parts/host_images.cpp
    src/parts/memory.cpp
    src/parts/pipelines.cpp
    src/parts/timeline.cpp
    src/parts/timestamps.cpp
    src/scatterer.cpp
    src/spirv/shader_module.cpp
    src/driver/commands.cpp
    src/driver/device.cpp
    src/driver/draws.cpp
    src/driver/objects.cpp)
target_link_libraries(sward_vulkan PUBLIC sward::core)
target_compile_definitions(sward_vulkan PRIVATE VK_NO_PROTOTYPES)
sward_use(sward_vulkan PUBLIC vulkan_headers)
sward_use(sward_vulkan spirv_cross)
sward_stand_on_gpu(sward_vulkan)

# A device with no display, for the program and the tests. Hosts bring their own, so it is not installed.
if(SWARD_VIEWER OR SWARD_TESTS)
    add_library(sward_headless_vulkan STATIC context/headless_device.cpp)
    sward_configure_target(sward_headless_vulkan)
    target_include_directories(sward_headless_vulkan PUBLIC context PRIVATE ${PROJECT_SOURCE_DIR}/backends/gpu/context)
    target_link_libraries(sward_headless_vulkan PUBLIC sward::vulkan)
    sward_use(sward_headless_vulkan PUBLIC vulkan_loader)
endif()
