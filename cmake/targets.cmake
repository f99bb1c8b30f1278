# The flags of the project's own code. They are private: nothing here reaches a host's targets.
function(sward_configure_target target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
    # These come after the host's flags and overrule them. Placement rests on plain IEEE arithmetic, and the libraries
    # catch what a callback or an allocation throws.
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /fp:precise /EHsc /GR $<$<BOOL:${SWARD_WERROR}>:/WX>)
    else()
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wno-missing-field-initializers
                               -fno-fast-math -ffp-contract=off $<$<BOOL:${SWARD_WERROR}>:-Werror>
                               "$<$<COMPILE_LANGUAGE:CXX>:-Wno-sign-conversion;-fexceptions;-frtti>")
    endif()
    if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        # g++ spills AVX registers with aligned moves, to a stack that Windows aligns only to 16 bytes.
        target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
    endif()
endfunction()

# Makes sward_<name>, alias sward::<name>, with its public headers in ./include and its private ones in ./src.
function(sward_add_library name)
    add_library(sward_${name} ${ARGN})
    add_library(sward::${name} ALIAS sward_${name})
    sward_configure_target(sward_${name})
    target_include_directories(sward_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                               PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/src)
    # With no DEFINE_SYMBOL, static and shared builds compile the same objects.
    set_target_properties(sward_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON
                          CXX_VISIBILITY_PRESET hidden C_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                          DEFINE_SYMBOL "" WINDOWS_EXPORT_ALL_SYMBOLS ON
                          VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    set_property(GLOBAL APPEND PROPERTY sward_components ${name})
endfunction()
