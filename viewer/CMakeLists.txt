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

sward_add_part(src/procedural)

sward_add_viewer_part(world
    SOURCES src/world/brush.cpp src/world/chunk_maker.cpp src/world/editor.cpp src/world/file_watch.cpp
            src/world/ground.cpp src/world/motion.cpp src/world/open.cpp src/world/probe.cpp src/world/residency.cpp
            src/world/shown_ground.cpp src/world/start_camera.cpp src/world/world.cpp
    LIBRARIES sward::asio $<TARGET_NAME_IF_EXISTS:sward::io> sward_viewer_log
              $<TARGET_NAME_IF_EXISTS:sward_viewer_procedural>)
target_include_directories(sward_viewer_world PUBLIC ${PROJECT_SOURCE_DIR}/backends/io/include)

sward_add_part(src/draw)

sward_add_viewer_part(stage SOURCES src/stage/settings.cpp src/stage/stage.cpp
                      LIBRARIES sward::gl $<TARGET_NAME_IF_EXISTS:sward_viewer_draw> sward_viewer_world)

sward_add_part(src/bench)

add_library(sward_viewer_commands OBJECT src/commands/pending.cpp)
sward_configure_target(sward_viewer_commands)
target_link_libraries(sward_viewer_commands PUBLIC sward_viewer_log)
sward_use(sward_viewer_commands json)

# view

# render
sward_add_viewer_part(still SOURCES src/still/png_file.cpp src/still/trail.cpp LIBRARIES sward_viewer_stage)
sward_use(sward_viewer_still png)
target_sources(sward_viewer_commands PRIVATE src/commands/render.cpp)
target_link_libraries(sward_viewer_commands PUBLIC sward_viewer_still sward_headless)

# scatter, init and check
target_sources(sward_viewer_commands PRIVATE src/commands/check.cpp src/commands/growing.cpp src/commands/init.cpp
               src/commands/progress.cpp src/commands/region_scatter.cpp src/commands/scatter.cpp)
target_link_libraries(sward_viewer_commands PUBLIC sward_viewer_stage sward_headless)

target_sources(sward_viewer_commands PRIVATE src/commands/bench.cpp)
target_link_libraries(sward_viewer_commands PUBLIC sward_viewer_bench)

sward_add_viewer_part(cli SOURCES src/cli/command_line.cpp src/cli/values.cpp LIBRARIES sward_viewer_log)
sward_use(sward_viewer_cli cli11)
target_compile_definitions(sward_viewer_cli PRIVATE SWARD_VERSION="${PROJECT_VERSION}")

add_executable(sward src/main.cpp)
sward_configure_target(sward)
target_link_libraries(sward PRIVATE sward_viewer_cli sward_viewer_commands)
