sward_add_test(host_tests SOURCES space_test.cpp LIBRARIES sward::core)

include(public_headers.cmake)

# `./dev portability` builds it with other toolchains.
if(SWARD_ASIO AND SWARD_GL)
    add_executable(backends_host project/backends.cpp)
    sward_configure_target(backends_host)
    target_link_libraries(backends_host PRIVATE sward::asio sward::gl)
    add_test(NAME Host.LinksTheBackendsWithoutADriver COMMAND backends_host)
endif()

# A shared library hides all but its own exports, which `./dev package` checks. nm misreads many of clang's names.
if(NOT BUILD_SHARED_LIBS AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    find_package(Python3 REQUIRED COMPONENTS Interpreter)
    list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)
    add_test(NAME Host.NoThirdPartySymbolMeetsTheHosts
             COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_symbols.py ${CMAKE_NM} ${files})
endif()
