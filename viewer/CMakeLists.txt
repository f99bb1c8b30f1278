find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)

# Makes sward_viewer_<name>, a static library that includes from viewer/src.
function(sward_add_viewer_part name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_library(sward_viewer_${name} STATIC ${arg_SOURCES})
    sward_configure_target(sward_viewer_${name})
    target_include_directories(sward_viewer_${name} PUBLIC ${PROJECT_SOURCE_DIR}/viewer/src)
    target_link_libraries(sward_viewer_${name} PUBLIC sward::core ${arg_LIBRARIES})
endfunction()

sward_add_viewer_part(log SOURCES src/world/log.cpp)
target_link_libraries(sward_viewer_log PRIVATE spdlog::spdlog)

sward_add_part(src/procedural)

sward_add_part(src/draw)

sward_add_part(src/bench)

add_library(sward_viewer_commands OBJECT src/commands/pending.cpp)
sward_configure_target(sward_viewer_commands)
target_link_libraries(sward_viewer_commands PUBLIC sward_viewer_log nlohmann_json::nlohmann_json)

# view

# render

# scatter, init and check

# bench

sward_add_viewer_part(cli SOURCES src/cli/command_line.cpp src/cli/values.cpp LIBRARIES sward_viewer_log)
target_link_libraries(sward_viewer_cli PRIVATE CLI11::CLI11)
target_compile_definitions(sward_viewer_cli PRIVATE SWARD_VERSION="${PROJECT_VERSION}")

add_executable(sward src/main.cpp)
sward_configure_target(sward)
target_link_libraries(sward PRIVATE sward_viewer_cli sward_viewer_commands)
