cmake_minimum_required(VERSION 3.22)
project(fire CXX)

if(NOT TARGET sward::core)
    find_package(sward REQUIRED COMPONENTS core)
endif()

add_executable(fire main.cpp)
target_link_libraries(fire PRIVATE sward::core)
