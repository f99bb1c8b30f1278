// The program's log, on stderr. Behind plain functions so that only one source file has to compile spdlog.
#pragma once

#include <string_view>

namespace sward::viewer {

void log_debug(std::string_view message);
void log_info(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);

}  // namespace sward::viewer
