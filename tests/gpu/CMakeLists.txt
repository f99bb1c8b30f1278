sward_add_test(gpu_tests SOURCES condition_test.cpp detail_requests_test.cpp raster_test.cpp store_test.cpp LIBRARIES sward_gpu)
sward_use(gpu_tests glm)
