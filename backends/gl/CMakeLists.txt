if(NOT TARGET sward_glad)
    add_subdirectory(${PROJECT_SOURCE_DIR}/third_party/glad ${PROJECT_BINARY_DIR}/third_party/glad)
endif()

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS shaders/*.glsl ${PROJECT_SOURCE_DIR}/lib/shaders/*.glsl)
string(REPLACE ";" "|" shader_list "${shaders}")
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/generated/embedded_shaders.inc)
add_custom_command(
    OUTPUT ${embedded}
    COMMAND ${CMAKE_COMMAND} -DFILES=${shader_list} -DOUTPUT=${embedded} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_shaders.cmake
    DEPENDS ${shaders} embed_shaders.cmake
    COMMENT "Embedding shaders"
    VERBATIM)

sward_add_library(gl
    ${embedded}
    $<TARGET_OBJECTS:sward_glad>
    src/backend.cpp
    src/cull/cull_plan.cpp
    src/cull/cull_result.cpp
    src/cull/culler.cpp
    src/cull/projection.cpp
    src/device/device.cpp
    src/scatter_pass.cpp
    src/scatterer.cpp
    src/device/objects.cpp
    src/device/program.cpp
    src/device/readback.cpp
    src/device/shader_files.cpp
    src/device/staging.cpp
    src/device/state_guard.cpp
    src/draw/draw_uniforms.cpp
    src/draw/painter.cpp
    src/looks/gpu_mesh.cpp
    src/looks/look_table.cpp
    src/looks/mipmaps.cpp
    src/motion/trample_map.cpp
    src/motion/wind_field.cpp
    src/render_settings.cpp
    src/store/heap.cpp
    src/store/intake.cpp
    src/store/patch_store.cpp)
target_include_directories(sward_gl PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(sward_gl PUBLIC sward::core PRIVATE $<BUILD_INTERFACE:sward_glad>)
sward_use(sward_gl glm)

# A context with no display, for the program and the tests. Hosts bring their own, so it is not installed.
if(SWARD_VIEWER OR SWARD_TESTS)
    add_library(sward_headless STATIC context/headless_context.cpp)
    sward_configure_target(sward_headless)
    target_include_directories(sward_headless PUBLIC context)
    target_link_libraries(sward_headless PUBLIC sward::core)
    sward_use(sward_headless egl)
endif()
