#include <sward/asio/host_executor.hpp>
#include <sward/asio/thread_pool.hpp>

#include <boost/asio/thread_pool.hpp>

#include "host.hpp"

namespace compat {
namespace {

void grow_on(std::shared_ptr<sward::Executor> executor) {
    const auto renderer = std::make_shared<CountingRenderer>();
    sward::System system = four_cells({.renderer = renderer, .executor = std::move(executor)});
    settle(system);
    REQUIRE(renderer->plants == 4 * plants_in_a_cell);
}

}  // namespace

void use_asio() {
    const auto pool = value_of(sward::asio::ThreadPool::create(2));
    REQUIRE(pool->threads() == 2);
    pool->run([] {});
    grow_on(pool);

    boost::asio::thread_pool own(2);
    grow_on(std::make_shared<sward::asio::HostExecutor<decltype(own.get_executor())>>(own.get_executor()));
}

}  // namespace compat
