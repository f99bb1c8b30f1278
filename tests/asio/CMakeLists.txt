sward_add_test(asio_tests LIBRARIES sward::asio sward_test_host SOURCES pool_test.cpp)
