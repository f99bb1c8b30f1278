cmake_minimum_required(VERSION 3.22)
project(sward_vulkan_example CXX)

if(NOT TARGET sward::vulkan)
    find_package(sward REQUIRED COMPONENTS core asio vulkan)
endif()
find_package(Threads REQUIRED)
find_package(Vulkan 1.3 REQUIRED)
find_package(glslang CONFIG REQUIRED)
find_package(glfw3 3.3 REQUIRED)
find_package(glm REQUIRED)

add_executable(sward_vulkan_example main.cpp)
target_link_libraries(sward_vulkan_example PRIVATE sward::core sward::asio sward::vulkan Vulkan::Vulkan glfw glm::glm
                      glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits)
target_compile_definitions(sward_vulkan_example PRIVATE GLFW_INCLUDE_VULKAN GLM_FORCE_DEPTH_ZERO_TO_ONE)
