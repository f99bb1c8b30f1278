# The standard and core headers take clang half of its time on a unit, so targets with the same flags share them,
# precompiled. g++ gains too little to pay for making them. Call it once, when every target has its sources.
function(sward_share_precompiled_headers)
    get_property(targets GLOBAL PROPERTY sward_targets)
    foreach(target IN LISTS targets)
        get_target_property(sources ${target} SOURCES)
        if(sources MATCHES "\\.c(;|$)")
            continue()  # CMake would look for headers that are precompiled as C.
        endif()
        get_target_property(options ${target} COMPILE_OPTIONS)
        list(FILTER options INCLUDE REGEX "^-O")
        set(headers algorithm array atomic chrono cmath deque filesystem functional list map memory mutex numeric
                    optional set span string thread unordered_map variant vector
                    sward/heightfield.hpp sward/look.hpp sward/system.hpp)
        string(MAKE_C_IDENTIFIER "sward_headers${options}" donor)
        get_target_property(is_library ${target} POSITION_INDEPENDENT_CODE)
        get_target_property(links ${target} LINK_LIBRARIES)
        if(is_library)
            string(APPEND donor _library)
        elseif(links MATCHES GTest::)
            string(APPEND donor _test)
            list(APPEND headers random gmock/gmock.h gtest/gtest.h)
        endif()

        if(NOT TARGET ${donor})
            file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
            add_library(${donor} OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/empty.cpp)
            set_target_properties(${donor} PROPERTIES CXX_STANDARD 20 CXX_EXTENSIONS OFF UNITY_BUILD OFF)
            if(is_library)
                set_target_properties(${donor} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                      VISIBILITY_INLINES_HIDDEN ON)
            endif()
            target_compile_options(${donor} PRIVATE ${options} -fno-fast-math -ffp-contract=off
                                   -Wno-deprecated-declarations "SHELL:-Xclang -fno-pch-timestamp")
            target_include_directories(${donor} PRIVATE ${PROJECT_SOURCE_DIR}/lib/include)
            if(donor MATCHES _test)
                sward_use(${donor} gmock)
            endif()
            list(TRANSFORM headers REPLACE ".+" "<\\0>")
            target_precompile_headers(${donor} PRIVATE ${headers})
        endif()
        target_precompile_headers(${target} REUSE_FROM ${donor})
    endforeach()
endfunction()
