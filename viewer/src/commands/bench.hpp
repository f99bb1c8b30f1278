#pragma once

#include <string>

#include <sward/result.hpp>

#include "world/assignment.hpp"

namespace sward::viewer {

struct BenchOptions {
    std::string scenario;
    Assignments settings;
};

Status run_bench(const BenchOptions& options);

}  // namespace sward::viewer
