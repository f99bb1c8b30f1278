sward_add_test(gpu_tests SOURCES condition_test.cpp detail_requests_test.cpp raster_test.cpp render_settings_test.cpp
               store_test.cpp LIBRARIES sward_gpu)
sward_use(gpu_tests glm)

# A program of its own, which ThreadSanitizer builds without the others.
if(SWARD_ASIO)
    sward_add_test(gpu_thread_tests SOURCES threads_test.cpp LIBRARIES sward_gpu sward::asio sward_test_host)
    sward_use(gpu_thread_tests glm)
endif()
