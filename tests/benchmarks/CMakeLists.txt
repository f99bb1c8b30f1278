# The yardstick and the baseline are the ones that `sward bench scatter` runs.
set(shared ${PROJECT_SOURCE_DIR}/viewer/src)
add_executable(sward_benchmarks kernels.cpp meshes.cpp ${shared}/bench/baseline.cpp ${shared}/bench/yardstick.cpp)
sward_configure_target(sward_benchmarks)
target_include_directories(sward_benchmarks PRIVATE ${shared} ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(sward_benchmarks PRIVATE sward::core)
sward_use(sward_benchmarks benchmark)
