// The pool in a host whose own Asio is laid out differently, or that is short of address space.
#define BOOST_ASIO_ENABLE_HANDLER_TRACKING

#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <latch>
#include <utility>

#include <gtest/gtest.h>
#include <boost/asio/io_context.hpp>
#include <boost/asio/thread_pool.hpp>

#include "support/must.hpp"
#include "sward/asio/host_executor.hpp"
#include "sward/asio/thread_pool.hpp"

namespace sward::testing {
namespace {

TEST(ThreadPool, RunsBesideAHostsAsioThatTracksItsHandlers) {
    std::latch done(4);
    boost::asio::thread_pool hosts_pool(1);
    boost::asio::io_context hosts_context;
    const auto pool = test::must(asio::ThreadPool::create(2));
    const auto count = [&] { done.count_down(); };
    asio::HostExecutor(hosts_pool.get_executor()).run(count);
    asio::HostExecutor(hosts_context.get_executor()).run(count);
    pool->run(count);
    pool->run(count);
    EXPECT_EQ(hosts_context.run(), 1U);
    done.wait();
}

[[noreturn]] void start_more_threads_than_fit() {
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlim_t bytes = pages * static_cast<rlim_t>(getpagesize()) + (200U << 20);
    const rlimit limit{bytes, bytes};
    setrlimit(RLIMIT_AS, &limit);
    alarm(60);  // a hang then fails the test
    const auto pool = asio::ThreadPool::create(1000);
    if (!pool) std::fputs(pool.error().message.c_str(), stderr);
    std::_Exit(asio::ThreadPool::create(1) ? 0 : 1);
}

TEST(ThreadPoolDeathTest, SaysSoWhenOnlySomeOfItsThreadsCanStart) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    GTEST_SKIP() << "a sanitizer ends the program when it runs out of address space";
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
    GTEST_SKIP() << "a sanitizer ends the program when it runs out of address space";
#endif
#endif
    EXPECT_EXIT(start_more_threads_than_fit(), ::testing::ExitedWithCode(0), "can't start 1000 threads");
}

}  // namespace
}  // namespace sward::testing
