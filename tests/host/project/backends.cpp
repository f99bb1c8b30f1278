// Links the backends that need no library of the target's, and runs what needs no driver.
#include <future>
#include <memory>

#include <sward/asio/thread_pool.hpp>
#include <sward/gl/backend.hpp>

int main() {
    const auto pool = sward::asio::ThreadPool::create(2);
    if (!pool) return 1;
    const auto ran = std::make_shared<std::promise<void>>();
    (*pool)->run([ran] { ran->set_value(); });
    ran->get_future().wait();

    const auto no_driver = [](const char*) { return sward::gl::Proc{}; };
    return sward::gl::Backend::create({.get_proc_address = no_driver}) ? 2 : 0;
}
