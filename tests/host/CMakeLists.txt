sward_add_test(host_tests SOURCES space_test.cpp LIBRARIES sward::core)

# Many engines build without exceptions and RTTI. Left out are a template over the host's own Asio, and the headers
# that only Sward's libraries include.
set(includes "")
set(libraries "")
get_property(components GLOBAL PROPERTY sward_components)
foreach(component IN LISTS components)
    get_target_property(directory sward_${component} SOURCE_DIR)
    file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${directory}/include ${directory}/include/*.hpp)
    list(FILTER headers EXCLUDE REGEX "host_executor|/detail/")
    list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n")
    string(APPEND includes ${headers})
    list(APPEND libraries sward::${component})
endforeach()
file(CONFIGURE OUTPUT public_headers.cpp CONTENT "${includes}")
add_library(public_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/public_headers.cpp)
target_link_libraries(public_headers PRIVATE ${libraries})
if(NOT MSVC)
    target_compile_options(public_headers PRIVATE -fno-exceptions -fno-rtti -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                           -Wsign-conversion -Wold-style-cast -Wnon-virtual-dtor $<$<BOOL:${SWARD_WERROR}>:-Werror>)
endif()
