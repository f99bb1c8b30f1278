# Tests of what is drawn. They are built for each backend, with its own backend_under_test.hpp and host.cpp.
set(picture_tests
    antialias_test.cpp
    blades_test.cpp
    canopy_test.cpp
    condition_test.cpp
    culling_test.cpp
    distance_test.cpp
    flowers_test.cpp
    ground_test.cpp
    host_shading_test.cpp
    image.cpp
    looks_test.cpp
    motion_test.cpp
    occlusion_test.cpp
    passes_test.cpp
    patches_test.cpp
    players_test.cpp
    raster_test.cpp
    rig.cpp
    season_test.cpp
    shadows_test.cpp
    tiers_test.cpp)
list(TRANSFORM picture_tests PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
# These run again with the compute rasteriser, but for one that draws nothing. The list ends with what it leaves out.
set(pictures_by_compute Passes.*:HostGlsl.*:HostShading.*:Lamps.*:SunShadows.*:Looks.*:Flowers.*:NearBlades.*:DrawnCondition.*:-*OneTextureTooMany*)
