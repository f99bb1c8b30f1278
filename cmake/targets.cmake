# The flags of the project's own code. They are private: nothing here reaches a host's targets.
function(sward_configure_target target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /fp:precise $<$<BOOL:${SWARD_WERROR}>:/WX>)
    else()
        # Placement rests on plain IEEE arithmetic, whatever flags the host builds with.
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wno-missing-field-initializers
                               -fno-fast-math -ffp-contract=off $<$<BOOL:${SWARD_WERROR}>:-Werror>)
    endif()
endfunction()

# Makes sward_<name>, alias sward::<name>, with its public headers in ./include and its private ones in ./src.
function(sward_add_library name)
    add_library(sward_${name} ${ARGN})
    add_library(sward::${name} ALIAS sward_${name})
    sward_configure_target(sward_${name})
    target_include_directories(sward_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                               PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/src)
    set_target_properties(sward_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON
                          CXX_VISIBILITY_PRESET hidden C_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()
