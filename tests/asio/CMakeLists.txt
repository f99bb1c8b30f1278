sward_add_test(asio_tests LIBRARIES sward::asio sward_test_host SOURCES pool_test.cpp readers_test.cpp)
# A program of its own, since all of one program must agree on Asio's macros.
sward_add_test(asio_guest_tests LIBRARIES sward::asio SOURCES guest_test.cpp)
