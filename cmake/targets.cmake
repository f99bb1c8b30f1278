# The flags of the project's own code. They are private: nothing here reaches a host's targets.
function(sward_configure_target target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
    # A host's own glm, of another version or with other GLM_FORCE_ macros, must not share symbols with ours.
    target_compile_definitions(${target} PRIVATE glm=sward_glm)
    # These come after the host's flags and overrule them. Placement rests on plain IEEE arithmetic, and the libraries
    # catch what a callback or an allocation throws.
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /fp:precise /EHsc /GR $<$<BOOL:${SWARD_WERROR}>:/WX>)
        # Unlike Microsoft's compiler, clang-cl fuses multiply-adds under /fp:precise.
        target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
    else()
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wno-missing-field-initializers
                               -fno-fast-math -ffp-contract=off $<$<BOOL:${SWARD_WERROR}>:-Werror>
                               "$<$<COMPILE_LANGUAGE:CXX>:-Wno-sign-conversion;-fexceptions;-frtti>")
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION MATCHES "^19\\.")
        # It warns of libstdc++'s own std::stable_sort.
        target_compile_options(${target} PRIVATE -Wno-deprecated-declarations)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
        # At -O3 it takes `"text" + std::string()` for an overlapping copy.
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Wno-restrict>)
    endif()
    if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        # g++ spills AVX registers with aligned moves, to a stack that Windows aligns only to 16 bytes.
        target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
    endif()
    if(SWARD_OPTIMISE_ONLY AND NOT target IN_LIST SWARD_OPTIMISE_ONLY)
        target_compile_options(${target} PRIVATE -O0)
    endif()
    set_property(GLOBAL APPEND PROPERTY sward_targets ${target})
endfunction()

# A program in strict C99. The C++ driver links it, since the libraries may need its sanitizers.
function(sward_configure_c_program target)
    sward_configure_target(${target})
    set_target_properties(${target} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
    target_compile_options(${target} PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-pedantic>)
endfunction()

# Under CMAKE_UNITY_BUILD, each folder of a target is one unit. Unlike batches of a fixed size, that never changes which
# files meet when one is added. Call it once, when every target has its sources.
function(sward_group_units_by_folder)
    get_property(targets GLOBAL PROPERTY sward_targets)
    foreach(target IN LISTS targets)
        set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
        get_target_property(base ${target} SOURCE_DIR)
        get_target_property(sources ${target} SOURCES)
        list(FILTER sources INCLUDE REGEX "\\.cpp$")
        foreach(source IN LISTS sources)
            cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${base} NORMALIZE)
            cmake_path(GET source PARENT_PATH folder)
            cmake_path(GET folder FILENAME name)
            set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${name})
        endforeach()
        # g++ takes a source that is included for a header.
        target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
    endforeach()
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
