#include "world/log.hpp"

#include <spdlog/cfg/env.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

namespace sward::viewer {
namespace {

void write(spdlog::level::level_enum level, std::string_view message) {
    static const auto logger = [] {
        auto made = spdlog::stderr_color_mt("sward");
        made->set_pattern("%n: %^%l%$: %v");
        spdlog::cfg::load_env_levels();
        return made;
    }();
    logger->log(level, spdlog::string_view_t(message.data(), message.size()));
}

}  // namespace

void log_debug(std::string_view message) { write(spdlog::level::debug, message); }
void log_info(std::string_view message) { write(spdlog::level::info, message); }
void log_warning(std::string_view message) { write(spdlog::level::warn, message); }
void log_error(std::string_view message) { write(spdlog::level::err, message); }

}  // namespace sward::viewer
