cmake_minimum_required(VERSION 3.22)
project(hello CXX)

# A host that has added Sward with FetchContent or add_subdirectory has the target already.
if(NOT TARGET sward::core)
    find_package(sward REQUIRED COMPONENTS core)
endif()

add_executable(hello main.cpp)
target_link_libraries(hello PRIVATE sward::core)
