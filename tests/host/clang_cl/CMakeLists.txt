# Compiles a product and a sum as clang-cl does under Sward's flags, and fails if it fuses them. That needs no Windows SDK.
cmake_minimum_required(VERSION 3.22)
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_CXX_COMPILER ${CMAKE_BINARY_DIR}/clang-cl)
file(CREATE_LINK ${COMPILER} ${CMAKE_CXX_COMPILER} SYMBOLIC)
set(CMAKE_CXX_COMPILER_WORKS ON)
set(CMAKE_CXX_ABI_COMPILED ON)
project(clang_cl CXX)
set(CMAKE_CXX_COMPILE_FEATURES cxx_std_20)  # CMake would have to link a program to find them

include(../../../cmake/targets.cmake)
file(CONFIGURE OUTPUT sum.cpp CONTENT "double sum(double a, double b, double c) { return a * b + c; }\n")
foreach(target with_our_flags with_the_hosts)
    add_library(${target} OBJECT ${PROJECT_BINARY_DIR}/sum.cpp)
    target_compile_options(${target} PRIVATE /arch:AVX2 /fp:precise /Fa${PROJECT_BINARY_DIR}/${target}.asm)
endforeach()
sward_configure_target(with_our_flags)
add_custom_target(check ALL
    COMMAND grep -q vfmadd with_the_hosts.asm
    COMMAND grep -q vmulsd with_our_flags.asm)
add_dependencies(check with_our_flags with_the_hosts)
