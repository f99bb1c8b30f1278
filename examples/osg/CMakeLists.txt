cmake_minimum_required(VERSION 3.22)
project(sward_osg CXX)

if(NOT TARGET sward::gl)
    find_package(sward REQUIRED COMPONENTS core gl)
endif()
find_package(OpenSceneGraph 3.6 REQUIRED COMPONENTS osgDB osgGA osgUtil osgViewer)

add_library(osg_host STATIC backend_grass.cpp bridge.cpp host.cpp native_grass.cpp ray_cast_surface.cpp terrain.cpp
            tiles.cpp)
target_include_directories(osg_host PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(osg_host SYSTEM PUBLIC ${OPENSCENEGRAPH_INCLUDE_DIRS})
target_link_libraries(osg_host PUBLIC sward::core ${OPENSCENEGRAPH_LIBRARIES} PRIVATE sward::gl)

add_executable(sward_osg main.cpp)
target_link_libraries(sward_osg PRIVATE osg_host)
