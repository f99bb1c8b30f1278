#pragma once

#include <string>
#include <vector>

namespace sward::viewer {

/// One `--set name=value`.
struct Assignment {
    std::string name;
    std::string value;
};

/// In the order in which they were given.
using Assignments = std::vector<Assignment>;

}  // namespace sward::viewer
