cmake_minimum_required(VERSION 3.22)
project(sward_glfw CXX)

if(NOT TARGET sward::gl)
    find_package(sward REQUIRED COMPONENTS core asio gl)
endif()
find_package(glfw3 3.3 REQUIRED)
find_package(glm REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)

add_executable(sward_glfw main.cpp)
target_link_libraries(sward_glfw PRIVATE sward::core sward::asio sward::gl glfw glm::glm OpenGL::OpenGL)
# This links OpenGL's functions directly, as Linux allows. Elsewhere, use the loader of your choice.
target_compile_definitions(sward_glfw PRIVATE GL_GLEXT_PROTOTYPES GLFW_INCLUDE_GLCOREARB)
