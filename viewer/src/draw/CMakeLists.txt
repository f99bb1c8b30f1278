sward_add_viewer_part(draw
    SOURCES
        clipmap.cpp
        daylight.cpp
        draw_settings.cpp
        frame_renderer.cpp
        gl_objects.cpp
        ground_maps.cpp
        ground_renderer.cpp
        ground_texels.cpp
        layer_pass.cpp
        matrices.cpp
        mist_pass.cpp
        noise_textures.cpp
        palette_textures.cpp
        programs.cpp
        scene_target.cpp
        shadow_pass.cpp
        shape_pass.cpp
        sky_pass.cpp
        temporal_pass.cpp
        terrain_pass.cpp
    LIBRARIES sward::gl sward::io sward_headless)
target_link_libraries(sward_viewer_draw PRIVATE sward_glad)
sward_use(sward_viewer_draw glm threads)

file(GLOB shaders CONFIGURE_DEPENDS shaders/*.glsl)
string(REPLACE ";" "|" shader_list "${shaders}")
set(embed ${PROJECT_SOURCE_DIR}/cmake/embed_shaders.cmake)
add_custom_command(
    OUTPUT generated/embedded_shaders.inc
    COMMAND ${CMAKE_COMMAND} -DFILES=${shader_list} -DOUTPUT=generated/embedded_shaders.inc -P ${embed}
    DEPENDS ${shaders} ${embed}
    COMMENT "Embedding the viewer's shaders"
    VERBATIM)
target_sources(sward_viewer_draw PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated/embedded_shaders.inc)
target_include_directories(sward_viewer_draw PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
