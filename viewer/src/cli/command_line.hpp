#pragma once

namespace sward::viewer {

/// Parses and runs one command. Returns the exit status: 0 for success, 2 for bad input and 1 for any other failure.
int run_command_line(int argc, const char* const* argv);

}  // namespace sward::viewer
