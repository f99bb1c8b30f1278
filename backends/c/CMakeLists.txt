# Always shared, since other languages load it. In a static build it holds the other libraries.
sward_add_library(c SHARED
    src/arguments.cpp
    src/backend.cpp
    src/callbacks.cpp
    src/gameplay.cpp
    src/gl.cpp
    src/grass.cpp
    src/heightfield.cpp
    src/objects.cpp
    src/system.cpp
    src/vulkan.cpp
    src/world.cpp)
# Its hosts need no C++ compiler, and none of the other libraries' targets.
set_target_properties(sward_c PROPERTIES INTERFACE_COMPILE_FEATURES "" WINDOWS_EXPORT_ALL_SYMBOLS OFF
                      DEFINE_SYMBOL SWARD_C_BUILD)
target_compile_definitions(sward_c PRIVATE SWARD_VERSION="${PROJECT_VERSION}")
target_include_directories(sward_c PRIVATE ${PROJECT_SOURCE_DIR}/backends/gpu/include)
foreach(backend ASIO GL VULKAN IO)
    if(SWARD_${backend})
        string(TOLOWER ${backend} name)
        target_link_libraries(sward_c PRIVATE $<BUILD_INTERFACE:sward::${name}>)
        target_compile_definitions(sward_c PRIVATE SWARD_WITH_${backend})
    endif()
endforeach()
target_link_libraries(sward_c PRIVATE $<BUILD_INTERFACE:sward::core>)

if(APPLE)
    target_link_options(sward_c PRIVATE LINKER:-exported_symbol,_sward_*)
elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    target_link_options(sward_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    set_target_properties(sward_c PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
