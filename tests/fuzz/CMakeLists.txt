if(NOT TARGET io_fixtures)
    add_subdirectory(../io/fixtures fixtures)
endif()

# Makes fuzz_<name> from <name>.cpp and any further sources. A fuzzer may use the private headers of sward::io.
function(sward_add_fuzzer name)
    add_executable(fuzz_${name} ${name}.cpp ${ARGN})
    sward_configure_target(fuzz_${name})
    target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/backends/io/src)
    target_link_libraries(fuzz_${name} PRIVATE sward::io io_fixtures)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

sward_add_fuzzer(world number_mutator.cpp)
sward_add_fuzzer(edits)
sward_use(fuzz_edits zlib)
sward_add_fuzzer(condition)
target_include_directories(fuzz_condition PRIVATE ${PROJECT_SOURCE_DIR}/lib/src)
sward_add_fuzzer(raw)
sward_add_fuzzer(image)
sward_add_fuzzer(ascii_grid number_mutator.cpp)
sward_add_fuzzer(srtm)
sward_add_fuzzer(tga)
sward_add_fuzzer(tiles)
sward_add_fuzzer(mesh number_mutator.cpp)
# The renderer's settings make no GL call, so this needs none of the rest of its backend.
sward_add_fuzzer(settings number_mutator.cpp ${PROJECT_SOURCE_DIR}/backends/gpu/src/support/render_settings.cpp)
target_include_directories(fuzz_settings PRIVATE ${PROJECT_SOURCE_DIR}/backends/gl/include
                           ${PROJECT_SOURCE_DIR}/backends/gpu/include)

add_executable(fuzz_seeds seeds.cpp)
sward_configure_target(fuzz_seeds)
target_include_directories(fuzz_seeds PRIVATE ${PROJECT_SOURCE_DIR}/backends/io/src)
target_link_libraries(fuzz_seeds PRIVATE sward::io io_fixtures packed_fixtures)
