cmake_minimum_required(VERSION 3.22)
project(hello_c C)

if(NOT TARGET sward::c)
    find_package(sward REQUIRED COMPONENTS c)
endif()

add_executable(hello_c main.c)
target_link_libraries(hello_c PRIVATE sward::c)
