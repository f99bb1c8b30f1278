sward_add_library(asio src/thread_pool.cpp)
target_link_libraries(sward_asio PUBLIC sward::core)
sward_use(sward_asio PUBLIC boost threads)
if(WIN32)
    target_link_libraries(sward_asio PRIVATE ws2_32)
endif()

# Asio is all inline code, which the linker would merge with a host's copy of another version or with other macros. So
# ours is compiled under other names: `boost`, and those that each version of Asio declares outside it.
set(names boost boost_asio_detail_posix_thread_function)
get_target_property(folders Boost::headers INTERFACE_INCLUDE_DIRECTORIES)
foreach(folder IN LISTS folders)
    file(GLOB headers ${folder}/boost/asio/*.hpp ${folder}/boost/asio/execution/*.hpp ${folder}/boost/asio/detail/handler_*.hpp)
    foreach(header IN LISTS headers)
        file(STRINGS ${header} lines REGEX "^namespace (boost_)?asio_")
        list(TRANSFORM lines REPLACE "^namespace ([a-z_]+).*" "\\1")
        list(APPEND names ${lines})
    endforeach()
endforeach()
list(REMOVE_DUPLICATES names)
list(TRANSFORM names REPLACE ".+" "\\0=sward_\\0")
# The path of Boost's user configuration would be renamed too.
target_compile_definitions(sward_asio PRIVATE ${names} BOOST_NO_USER_CONFIG BOOST_ASIO_HEADER_ONLY)
# Recent versions, such as 1.91, make those names with a macro, and this turns them into asio_sward_*.
target_compile_definitions(sward_asio PRIVATE BOOST_ASIO_VERSION_NAMESPACE=sward)
# Boost 1.74 would otherwise use std::result_of, which C++20 and libc++ don't have.
target_compile_definitions(sward_asio PRIVATE BOOST_ASIO_HAS_STD_INVOKE_RESULT)
