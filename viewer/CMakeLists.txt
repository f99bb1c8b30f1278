# Makes sward_viewer_<name>, a static library that includes from viewer/src.
function(sward_add_viewer_part name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_library(sward_viewer_${name} STATIC ${arg_SOURCES})
    sward_configure_target(sward_viewer_${name})
    target_include_directories(sward_viewer_${name} PUBLIC ${PROJECT_SOURCE_DIR}/viewer/src)
    target_link_libraries(sward_viewer_${name} PUBLIC sward::core ${arg_LIBRARIES})
endfunction()

sward_add_viewer_part(log SOURCES src/world/log.cpp src/world/text.cpp)
sward_use(sward_viewer_log spdlog)

add_subdirectory(src/procedural)
add_subdirectory(src/draw)

sward_add_viewer_part(world
    SOURCES src/world/brush.cpp src/world/camera_path.cpp src/world/cameras.cpp
            src/world/chunk_maker.cpp src/world/document.cpp src/world/editor.cpp
            src/world/exclusion_tool.cpp src/world/file_watch.cpp src/world/fine_posts.cpp src/world/ground.cpp src/world/mark_tool.cpp
            src/world/marked_grass.cpp src/world/motion.cpp
            src/world/open.cpp src/world/planting.cpp src/world/probe.cpp src/world/residency.cpp
            src/world/server.cpp src/world/shown_ground.cpp src/world/start_camera.cpp
            src/world/timed_strokes.cpp src/world/world.cpp
    LIBRARIES sward::asio sward::io sward_viewer_log sward_viewer_procedural)

sward_add_viewer_part(stage
    SOURCES src/stage/light.cpp src/stage/settings.cpp src/stage/stage.cpp
    LIBRARIES sward::gl sward_viewer_draw sward_viewer_world)

sward_add_viewer_part(still
    SOURCES src/still/film.cpp src/still/frame_names.cpp src/still/png_file.cpp src/still/trail.cpp
    LIBRARIES sward_viewer_stage)
sward_use(sward_viewer_still png threads)

sward_add_viewer_part(window
    SOURCES src/tools/camera_rig.cpp src/tools/file_dialog.cpp src/tools/notices.cpp src/tools/shot_panel.cpp
            src/tools/units.cpp
            src/tools/grass_panel.cpp src/tools/map_panel.cpp src/tools/overlays.cpp src/tools/panels.cpp
            src/tools/scene_panel.cpp src/tools/session.cpp src/tools/settings_panel.cpp
            src/tools/statistics_panel.cpp src/tools/tools_panel.cpp src/tools/widgets.cpp src/window/keys.cpp
            src/window/theme.cpp src/window/window.cpp
    LIBRARIES sward_viewer_stage)
sward_use(sward_viewer_window PUBLIC glfw imgui)
sward_use(sward_viewer_window glm)
target_compile_definitions(sward_viewer_window PUBLIC GLFW_INCLUDE_NONE)

add_subdirectory(src/bench)

sward_add_viewer_part(commands
    SOURCES src/commands/bench.cpp src/commands/check.cpp src/commands/export_terrain.cpp src/commands/init.cpp
            src/commands/progress.cpp src/commands/query.cpp src/commands/region_scatter.cpp src/commands/render.cpp
            src/commands/scatter.cpp src/commands/settings.cpp src/commands/variety_placement.cpp src/commands/view.cpp
    LIBRARIES sward_headless sward_viewer_bench sward_viewer_still sward_viewer_window)
sward_use(sward_viewer_commands json)

sward_add_viewer_part(cli SOURCES src/cli/command_line.cpp src/cli/values.cpp LIBRARIES sward_viewer_commands)
sward_use(sward_viewer_cli cli11)
target_compile_definitions(sward_viewer_cli PRIVATE SWARD_VERSION="${PROJECT_VERSION}")

# Nothing in these is hot, and their libraries' templates are slow to optimise.
foreach(part cli log window)
    target_compile_options(sward_viewer_${part} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

add_executable(sward src/main.cpp)
sward_configure_target(sward)
target_link_libraries(sward PRIVATE sward_viewer_cli)
