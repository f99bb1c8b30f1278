#include "commands/progress.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace sward::viewer {

Progress::Progress(std::string label) : label_(std::move(label)), on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
    if (shown_) std::fputs("\r\033[K", stderr);
}

void Progress::update(double done) {
    const Clock::time_point now = Clock::now();
    if (!on_terminal_ || now < next_ || done <= 0) return;
    next_ = now + std::chrono::milliseconds(100);
    shown_ = true;
    const double left = std::chrono::duration<double>(now - start_).count() * (1 - done) / done;
    constexpr int width = 30;
    const std::string bar(static_cast<std::size_t>(width * std::min(done, 1.0)), '#');
    std::fprintf(stderr, "\r%s [%-*s] %.0f%%, about %.0f s left\033[K", label_.c_str(), width, bar.c_str(), 100 * done,
                 left);
}

}  // namespace sward::viewer
