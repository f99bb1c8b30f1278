#pragma once

#include <filesystem>

#include <sward/result.hpp>

#include "world/assignment.hpp"

namespace sward::viewer {

struct CheckOptions {
    std::filesystem::path world;
    Assignments settings;
};

Status run_check(const CheckOptions& options);

}  // namespace sward::viewer
