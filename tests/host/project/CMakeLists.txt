# A host that builds Sward as part of itself: from SWARD_URL with FetchContent, or else with add_subdirectory.
# `./dev package` and `./dev portability` build it with all sorts of compilers and flags, and run its tests.
cmake_minimum_required(VERSION 3.22)
project(host CXX)

if(CMAKE_CROSSCOMPILING)
    # There is no libhwy for the target, and Highway needs none when it compiles for one instruction set.
    foreach(library hwy glm)
        find_path(${library}_headers ${library} PATHS /usr/include REQUIRED NO_DEFAULT_PATH)
        file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/headers)
        file(CREATE_LINK ${${library}_headers}/${library} ${PROJECT_BINARY_DIR}/headers/${library} SYMBOLIC)
        add_library(${library}::${library} INTERFACE IMPORTED)
        target_include_directories(${library}::${library} INTERFACE ${PROJECT_BINARY_DIR}/headers)
    endforeach()
    target_compile_definitions(hwy::hwy INTERFACE HWY_COMPILE_ONLY_STATIC)
endif()

set(flags_before "${CMAKE_CXX_FLAGS}|${CMAKE_BUILD_TYPE}|${CMAKE_CXX_STANDARD}|${CMAKE_MODULE_PATH}|${BUILD_SHARED_LIBS}")
if(SWARD_URL)
    include(FetchContent)
    FetchContent_Declare(sward GIT_REPOSITORY ${SWARD_URL} GIT_TAG main)
    FetchContent_MakeAvailable(sward)
else()
    add_subdirectory(../../.. sward)
endif()
set(flags_after "${CMAKE_CXX_FLAGS}|${CMAKE_BUILD_TYPE}|${CMAKE_CXX_STANDARD}|${CMAKE_MODULE_PATH}|${BUILD_SHARED_LIBS}")

if(NOT flags_after STREQUAL flags_before)
    message(FATAL_ERROR "Sward changed the host's settings from ${flags_before} to ${flags_after}")
endif()
foreach(target sward host_tests hello)
    if(TARGET ${target})
        message(FATAL_ERROR "Sward gave the host a target that it didn't ask for: ${target}")
    endif()
endforeach()
foreach(property INTERFACE_COMPILE_OPTIONS INTERFACE_COMPILE_DEFINITIONS INTERFACE_LINK_OPTIONS)
    get_target_property(leaked sward::core ${property})
    if(leaked)
        message(FATAL_ERROR "sward::core leaks ${leaked}")
    endif()
endforeach()

add_subdirectory(${sward_SOURCE_DIR}/examples/hello hello)

# Unlike in Sward's own tree, this is compiled with the host's flags alone.
add_executable(golden ${sward_SOURCE_DIR}/tests/portability/golden.cpp
               ${sward_SOURCE_DIR}/tests/portability/own_maths.cpp)
target_include_directories(golden PRIVATE ${sward_SOURCE_DIR}/tests)
find_package(Threads REQUIRED)
target_link_libraries(golden PRIVATE sward::core Threads::Threads)

enable_testing()
add_test(NAME hello COMMAND hello)
add_test(NAME golden COMMAND golden)
