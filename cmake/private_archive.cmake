# sward_add_private_archive(<target> SOURCE <file> DEPENDENCY <name> SYMBOLS <pattern>...) adds to a library one source
# that alone calls a static C++ library, together with what it needs of that library. The symbols that match the patterns
# become local, so that a host's own copy and ours never stand in for each other, and a host has nothing to link.
# That takes ELF and GNU binutils; elsewhere the dependency is linked as any other.
function(sward_add_private_archive target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "SOURCE;DEPENDENCY" SYMBOLS)
    if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
        target_sources(${target} PRIVATE ${arg_SOURCE})
        sward_use(${target} ${arg_DEPENDENCY})
        return()
    endif()
    set(caller ${target}_${arg_DEPENDENCY})
    add_library(${caller} OBJECT ${arg_SOURCE})
    sward_configure_target(${caller})
    sward_use(${caller} ${arg_DEPENDENCY})
    target_include_directories(${caller} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    # g++'s unique symbols would clash with other objects' once the link below has dissolved their groups.
    target_compile_options(${caller} PRIVATE -fno-lto $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
    set_target_properties(${caller} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                          VISIBILITY_INLINES_HIDDEN ON)

    get_property(archive GLOBAL PROPERTY sward_${arg_DEPENDENCY}_target)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${caller}.o)
    list(TRANSFORM arg_SYMBOLS PREPEND --localize-symbol=)
    # With clang, CMAKE_LINKER is lld wherever that is installed, and Debian 12's can't dissolve section groups.
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-prog-name=ld.bfd OUTPUT_VARIABLE gnu_linker
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
    add_custom_command(
        OUTPUT ${object}
        COMMAND ${gnu_linker} -r --force-group-allocation -o ${object} $<TARGET_OBJECTS:${caller}> $<TARGET_FILE:${archive}>
        COMMAND ${CMAKE_OBJCOPY} --wildcard ${arg_SYMBOLS} ${object}
        DEPENDS ${caller} $<TARGET_OBJECTS:${caller}> $<TARGET_FILE:${archive}>
        COMMENT "Linking ${arg_DEPENDENCY} privately into ${target}"
        VERBATIM)
    target_sources(${target} PRIVATE ${object})
endfunction()
