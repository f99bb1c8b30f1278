#include "sward/asio/thread_pool.hpp"

#include <algorithm>
#include <exception>
#include <string>
#include <thread>
#include <utility>

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

namespace sward::asio {
namespace {

constexpr unsigned max_threads = 1024;

}  // namespace

struct ThreadPool::Impl {
    explicit Impl(unsigned count) : threads(count), pool(count) {}

    unsigned threads;
    boost::asio::thread_pool pool;
};

Result<std::shared_ptr<ThreadPool>> ThreadPool::create(unsigned threads) {
    if (threads > max_threads) {
        return Error{"threads: " + std::to_string(threads) + " is above the limit of " + std::to_string(max_threads)};
    }
    if (threads == 0) threads = std::max(std::thread::hardware_concurrency(), 2U) - 1;
    try {
        return std::shared_ptr<ThreadPool>(new ThreadPool(std::make_unique<Impl>(threads)));
    } catch (const std::exception& error) {
        return Error{"can't start " + std::to_string(threads) + " threads: " + error.what(), ErrorKind::failed};
    }
}

ThreadPool::ThreadPool(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}

// Joined here, while a running task can still submit another.
ThreadPool::~ThreadPool() {
    impl_->pool.stop();
    impl_->pool.join();
}

void ThreadPool::run(Task task) { boost::asio::post(impl_->pool, std::move(task)); }

unsigned ThreadPool::threads() const noexcept { return impl_->threads; }

}  // namespace sward::asio
