# A host written against the first release, which uses each public function. Later versions must build and run it as it
# is: add files for new functions, and edit none. `./dev package` builds it against the installed packages, and fails if
# a library exports a function that it doesn't call.
cmake_minimum_required(VERSION 3.22)
project(compat CXX)

if(NOT TARGET sward::core)
    find_package(sward 0.1 REQUIRED COMPONENTS core asio gl io)
    enable_testing()
endif()
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

add_executable(compat asio.cpp gl.cpp io.cpp main.cpp placement.cpp system.cpp)
target_link_libraries(compat PRIVATE sward::core sward::asio sward::gl sward::io OpenGL::EGL OpenGL::OpenGL)
# Boost.Asio needs them, whatever the rest of the host does without.
set_source_files_properties(asio.cpp PROPERTIES COMPILE_OPTIONS "-fexceptions;-frtti")

foreach(part placement system asio gl io)
    add_test(NAME Compat.${part} COMMAND compat ${part})
endforeach()
set_tests_properties(Compat.gl PROPERTIES SKIP_RETURN_CODE 77)
