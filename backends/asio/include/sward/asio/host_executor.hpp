#pragma once

#include <utility>  // first: Boost 1.74's headers need it and don't include it

#include <boost/asio/post.hpp>

#include "sward/executor.hpp"

namespace sward::asio {

/// An Executor on an Asio executor that the host owns: a thread pool's, an io_context's, a strand. Its context must
/// outlive the system. It is a template, so that it is compiled with the host's own Boost and macros.
template <class AsioExecutor>
class HostExecutor final : public Executor {
public:
    explicit HostExecutor(AsioExecutor executor) : executor_(std::move(executor)) {}

    void run(Task task) override { boost::asio::post(executor_, std::move(task)); }

private:
    AsioExecutor executor_;
};

}  // namespace sward::asio
