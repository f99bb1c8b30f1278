# A host that uses what was added after the first release. Each source is an area, with a `main` of its own, so a new
# area is a new file. Once released, a file is never edited. `./dev package` builds them against the installed packages,
# and fails if a library exports a function that neither they nor tests/compat call.
cmake_minimum_required(VERSION 3.22)
project(compat2 CXX)

if(NOT TARGET sward::core)
    find_package(sward 0.2 REQUIRED COMPONENTS core asio gl io)
    enable_testing()
endif()
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM area)
    add_executable(compat2_${area} ${source})
    target_link_libraries(compat2_${area} PRIVATE sward::core)
    # An area links the backends whose headers it includes.
    foreach(backend asio gl io)
        file(STRINGS ${source} includes REGEX "#include <sward/${backend}/")
        if(includes)
            target_link_libraries(compat2_${area} PRIVATE sward::${backend})
        endif()
    endforeach()
    target_link_libraries(compat2_${area} PRIVATE OpenGL::EGL OpenGL::OpenGL)
    if(COMMAND sward_configure_target)
        sward_configure_target(compat2_${area})
    endif()
    add_test(NAME Compat2.${area} COMMAND compat2_${area})
    set_tests_properties(Compat2.${area} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
