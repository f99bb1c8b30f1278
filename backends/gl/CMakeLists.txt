if(NOT TARGET sward_glad)
    add_subdirectory(${PROJECT_SOURCE_DIR}/third_party/glad ${PROJECT_BINARY_DIR}/third_party/glad)
endif()

# The functions that a host's loader has to supply are found in the sources, so the list can't fall behind them.
file(GLOB_RECURSE gl_users CONFIGURE_DEPENDS src/*.cpp src/*.hpp context/gl_object.hpp)
string(REPLACE ";" "|" gl_user_list "${gl_users}")
set(used_functions ${CMAKE_CURRENT_BINARY_DIR}/generated/used_gl_functions.inc)
set(list_functions ${PROJECT_SOURCE_DIR}/cmake/list_gl_functions.cmake)
add_custom_command(
    OUTPUT ${used_functions}
    COMMAND ${CMAKE_COMMAND} -DFILES=${gl_user_list} -DOUTPUT=${used_functions} -P ${list_functions}
    DEPENDS ${gl_users} ${list_functions}
    COMMENT "Listing the OpenGL functions in use"
    VERBATIM)

sward_add_library(gl
    $<TARGET_OBJECTS:sward_glad>
    ${used_functions}
    src/backend.cpp
    src/driver/commands.cpp
    src/driver/device.cpp
    src/driver/draws.cpp
    src/driver/objects.cpp
    src/driver/programs.cpp
    src/driver/results.cpp
    src/host/context.cpp
    src/host/queries.cpp
    src/host/state_guard.cpp
    src/scatterer.cpp)
target_link_libraries(sward_gl PUBLIC sward::core PRIVATE $<BUILD_INTERFACE:sward_glad>)
target_include_directories(sward_gl PRIVATE context ${CMAKE_CURRENT_BINARY_DIR}/generated)
sward_stand_on_gpu(sward_gl)

# A context with no display, for the program and the tests. Hosts bring their own, so it is not installed.
if(SWARD_VIEWER OR SWARD_TESTS)
    add_library(sward_headless STATIC context/headless_context.cpp)
    sward_configure_target(sward_headless)
    target_include_directories(sward_headless PUBLIC context PRIVATE ${PROJECT_SOURCE_DIR}/backends/gpu/context)
    target_link_libraries(sward_headless PUBLIC sward::core)
    sward_use(sward_headless egl)
endif()
