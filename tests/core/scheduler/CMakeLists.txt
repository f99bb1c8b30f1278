# Libraries, so that they are optimised as the product is: the simulation spends most of its time here.
add_library(sward_test_host STATIC host/host.cpp host/land.cpp host/recording_renderer.cpp)
sward_configure_target(sward_test_host)
target_include_directories(sward_test_host PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(sward_test_host PUBLIC sward::core GTest::gtest)

add_library(sward_simulation STATIC simulation/model.cpp simulation/rules.cpp simulation/simulation.cpp simulation/world.cpp)
sward_configure_target(sward_simulation)
target_link_libraries(sward_simulation PUBLIC sward_test_host)

sward_add_test(simulation_tests LIBRARIES sward_simulation SOURCES simulation_test.cpp)
sward_use(simulation_tests rapidcheck)

sward_add_test(scheduler_tests LIBRARIES sward_test_host SOURCES
    budget_test.cpp
    edit_test.cpp
    faults_test.cpp
    handover_test.cpp
    large_world_test.cpp
    query_test.cpp
    rebuild_test.cpp
    renderer_test.cpp
    settings_test.cpp
    streaming_test.cpp
    system_test.cpp
    tiers_test.cpp
)
target_compile_definitions(scheduler_tests PRIVATE SWARD_SETTINGS_PAGE="${PROJECT_SOURCE_DIR}/docs/settings.md")

sward_add_test(allocation_tests LIBRARIES sward_test_host SOURCES allocation_test.cpp)
