sward_add_library(asio src/thread_pool.cpp)
target_link_libraries(sward_asio PUBLIC sward::core)
sward_use(sward_asio PUBLIC boost threads)
