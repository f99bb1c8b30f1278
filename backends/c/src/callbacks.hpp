// The core's interfaces, on a host's function pointers.
#pragma once

#include "objects.hpp"
#include "sward/system.hpp"

namespace sward::c {

// Each is null if the host gave no such callback.
std::shared_ptr<Renderer> renderer_of(const sward_system_desc& host);
std::shared_ptr<Executor> executor_of(const sward_system_desc& host);
std::shared_ptr<LogSink> log_of(const sward_system_desc& host);

}  // namespace sward::c
