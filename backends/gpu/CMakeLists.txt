# What every GPU renderer shares, with no call of a graphics API. It is compiled into each backend that stands on it, so
# it has no library of its own for a host to link, and its internals are no part of any library's exports.
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS shaders/*.glsl ${PROJECT_SOURCE_DIR}/lib/shaders/*.glsl)
string(REPLACE ";" "|" shader_list "${shaders}")
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/generated/embedded_shaders.inc)
set(embed ${PROJECT_SOURCE_DIR}/cmake/embed_shaders.cmake)
add_custom_command(
    OUTPUT ${embedded}
    COMMAND ${CMAKE_COMMAND} -DFILES=${shader_list} -DOUTPUT=${embedded} -P ${embed}
    DEPENDS ${shaders} ${embed}
    COMMENT "Embedding shaders"
    VERBATIM)

add_library(sward_gpu OBJECT
    ${embedded}
    src/condition/condition_changes.cpp
    src/condition/condition_field.cpp
    src/condition/condition_store.cpp
    src/cull/cull_plan.cpp
    src/cull/cull_volume.cpp
    src/cull/detail_requests.cpp
    src/cull/occlusion.cpp
    src/cull/plant_hooks.cpp
    src/cull/projection.cpp
    src/cull/visible_patches.cpp
    src/device/host_textures.cpp
    src/device/mesh_buffers.cpp
    src/device/readback.cpp
    src/device/resources.cpp
    src/device/staging.cpp
    src/device/uploads.cpp
    src/draw/blade_batches.cpp
    src/draw/draw_uniforms.cpp
    src/draw/fragment_needs.cpp
    src/front_end.cpp
    src/looks/blade_atlas.cpp
    src/looks/look_table.cpp
    src/looks/mipmaps.cpp
    src/looks/stored_mesh.cpp
    src/motion/frame_check.cpp
    src/motion/trample_maps.cpp
    src/motion/wind_field.cpp
    src/passes/condition_buffer.cpp
    src/passes/cull_pass.cpp
    src/passes/cull_result.cpp
    src/passes/depth_pyramid.cpp
    src/passes/draw_pass.cpp
    src/passes/hardware_pass.cpp
    src/passes/page_buffers.cpp
    src/passes/raster_pass.cpp
    src/passes/scatter_pass.cpp
    src/passes/shaders.cpp
    src/passes/shadings.cpp
    src/passes/tile_scatterer.cpp
    src/passes/trample_pass.cpp
    src/raster/host_shading.cpp
    src/raster/mesh_pool.cpp
    src/raster/raster_plan.cpp
    src/raster/rasteriser_trial.cpp
    src/store/ground.cpp
    src/store/intake.cpp
    src/store/pages.cpp
    src/store/patch_store.cpp
    src/store/scatter_plan.cpp
    src/store/transfer_plan.cpp
    src/support/field_glsl.cpp
    src/support/glsl_tokens.cpp
    src/support/ground_transform.cpp
    src/support/host_extensions.cpp
    src/support/render_settings.cpp
    src/support/rigid_transform.cpp
    src/support/shader_files.cpp
    src/support/shader_text.cpp)
sward_configure_target(sward_gpu)
set_target_properties(sward_gpu PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                      VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(sward_gpu PUBLIC include src PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(sward_gpu PUBLIC sward::core)
sward_use(sward_gpu glm)

# The backend gets the objects and the private headers, and its hosts get the public ones.
function(sward_stand_on_gpu target)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:sward_gpu>)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include>
                               PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/src)
    sward_use(${target} glm)
endfunction()
