sward_add_viewer_part(procedural SOURCES default_world.cpp landscape.cpp)

file(READ default_world.toml text)
file(CONFIGURE OUTPUT generated/default_world.inc CONTENT "R\"toml(@text@)toml\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS default_world.toml)
target_include_directories(sward_viewer_procedural PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
