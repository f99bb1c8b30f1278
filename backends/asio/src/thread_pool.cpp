#include "sward/asio/thread_pool.hpp"

#include <algorithm>
#include <exception>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>

namespace sward::asio {
namespace {

constexpr unsigned max_threads = 1024;

}  // namespace

/// Asio's own thread_pool waits for ever on the threads that it has started, if the next one fails to.
struct ThreadPool::Impl {
    ~Impl() { stop(); }

    void stop() {
        context.stop();
        for (std::thread& thread : threads) {
            if (thread.joinable()) thread.join();
        }
    }

    boost::asio::io_context context;
    boost::asio::executor_work_guard<boost::asio::io_context::executor_type> while_idle{context.get_executor()};
    std::vector<std::thread> threads;
};

Result<std::shared_ptr<ThreadPool>> ThreadPool::create(unsigned threads) {
    if (threads > max_threads) {
        return Error{"threads: " + std::to_string(threads) + " is above the limit of " + std::to_string(max_threads)};
    }
    if (threads == 0) threads = std::max(std::thread::hardware_concurrency(), 2U) - 1;
    try {
        auto impl = std::make_unique<Impl>();
        while (impl->threads.size() < threads)
            impl->threads.emplace_back([context = &impl->context] { context->run(); });
        return std::shared_ptr<ThreadPool>(new ThreadPool(std::move(impl)));
    } catch (const std::exception& error) {
        return Error{"can't start " + std::to_string(threads) + " threads: " + error.what(), ErrorKind::failed};
    }
}

ThreadPool::ThreadPool(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}

// Joined here, while a running task can still submit another.
ThreadPool::~ThreadPool() { impl_->stop(); }

void ThreadPool::run(Task task) { boost::asio::post(impl_->context, std::move(task)); }

unsigned ThreadPool::threads() const noexcept { return static_cast<unsigned>(impl_->threads.size()); }

}  // namespace sward::asio
