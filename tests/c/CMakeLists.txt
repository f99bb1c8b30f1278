sward_add_test(c_tests SOURCES boundary_test.cpp LIBRARIES sward::c)
sward_use(c_tests threads)
foreach(backend GL VULKAN IO)
    target_compile_definitions(c_tests PRIVATE HAS_${backend}=$<BOOL:${SWARD_${backend}}>)
endforeach()

add_library(c_header OBJECT header.c)
target_link_libraries(c_header PRIVATE sward::c)
if(NOT MSVC)
    target_compile_options(c_header PRIVATE -std=c99 -pedantic -Wall -Wextra -Wstrict-prototypes -Werror)
endif()

# 32-bit ARM and Windows have pointers of 4 bytes and align doubles to 8, so their structs are padded differently.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND NOT MSVC)
    add_test(NAME c_header.HasNoTailPaddingWithSmallPointers
             COMMAND ${CMAKE_C_COMPILER} -m32 -malign-double -ffreestanding -fsyntax-only
                     -I${PROJECT_SOURCE_DIR}/backends/c/include ${CMAKE_CURRENT_SOURCE_DIR}/header.c)
endif()
