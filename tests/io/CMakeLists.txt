add_subdirectory(fixtures)

sward_add_test(io_tests
    SOURCES export_test.cpp geotiff_test.cpp heightmap_test.cpp host_grass_test.cpp keys_test.cpp marks_test.cpp
            plant_test.cpp preset_test.cpp save_test.cpp scenery_test.cpp shot_test.cpp survey_test.cpp
            terrain_export_test.cpp terrain_test.cpp tiles_test.cpp type_layers_test.cpp world_file_test.cpp
            world_test.cpp
    LIBRARIES sward::io io_fixtures)
sward_use(io_tests tinygltf zlib)

# A program of its own, because Draco's encoder comes with another tinygltf than the one that reads the exports.
sward_add_test(pack_tests
    SOURCES packs/layout_test.cpp packs/surface_test.cpp world_test.cpp
    LIBRARIES sward::io io_fixtures packed_fixtures)

add_executable(own_libraries_host own_libraries_host.cpp)
sward_configure_target(own_libraries_host)
target_link_libraries(own_libraries_host PRIVATE sward::io io_fixtures ${CMAKE_DL_LIBS})
sward_use(own_libraries_host json)
add_test(NAME Host.WithItsOwnFileLibraries COMMAND own_libraries_host)

if(TARGET sward)
    target_sources(io_tests PRIVATE command_test.cpp)
    target_compile_definitions(io_tests PRIVATE SWARD_PROGRAM="$<TARGET_FILE:sward>")
    add_dependencies(io_tests sward)
endif()

if(SWARD_BENCHMARKS)
    add_executable(open_benchmark EXCLUDE_FROM_ALL open_benchmark.cpp)
    sward_configure_target(open_benchmark)
    target_link_libraries(open_benchmark PRIVATE sward::io io_fixtures)
    sward_use(open_benchmark png tiff openexr)
endif()
