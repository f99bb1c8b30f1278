#include "viewer/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace sward::viewer {
namespace {

constexpr int patience_ms = 240'000;

std::vector<std::string> environment_with(const std::string& display) {
    std::vector<std::string> variables;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view variable = *entry;
        const std::string_view name = variable.substr(0, variable.find('='));
        // With no runtime folder, a Wayland client can't fall back on the desktop's socket either.
        const bool dropped = name == "DISPLAY" || name == "WAYLAND_DISPLAY" || name == "XDG_RUNTIME_DIR" ||
                             name == "XDG_SESSION_TYPE" || name == "SPDLOG_LEVEL";
        if (!dropped) variables.emplace_back(variable);
    }
    if (display.empty()) return variables;
    // Any program that opens a GLFW window on Mesa leaks a little at exit. The headless tests look for our own leaks.
    variables.insert(variables.begin(), {"DISPLAY=" + display, "LSAN_OPTIONS=detect_leaks=0"});
    return variables;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    for (std::size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
    return pointers;
}

}  // namespace

Process::Process(const Launch& launch) : name_(launch.command.at(0)) {
    std::vector<std::string> command = launch.command;
    std::vector<std::string> environment = environment_with(launch.display);
    const std::vector<char*> arguments = pointers_to(command);
    const std::vector<char*> variables = pointers_to(environment);
    int out[2];
    int log[2];
    if (pipe2(out, O_CLOEXEC) != 0 || pipe2(log, O_CLOEXEC) != 0) throw std::runtime_error("no pipes for " + name_);
    id_ = fork();
    if (id_ < 0) throw std::runtime_error("cannot start " + name_);
    if (id_ == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        if (dup2(out[1], STDOUT_FILENO) >= 0 && dup2(log[1], STDERR_FILENO) >= 0 && chdir(launch.folder.c_str()) == 0) {
            execvpe(arguments[0], arguments.data(), variables.data());
        }
        _exit(127);
    }
    close(out[1]);
    close(log[1]);
    pipes_[0] = out[0];
    pipes_[1] = log[0];
}

Process::~Process() {
    for (const int pipe : pipes_) {
        if (pipe >= 0) close(pipe);
    }
    if (id_ < 0) return;
    // Not SIGKILL, which would leave an X server's socket behind.
    signal(SIGTERM);
    waitpid(id_, nullptr, 0);
}

std::optional<std::string> Process::read_line() {
    std::string& out = outcome_.out;
    while (out.find('\n') == std::string::npos) {
        if (!read_some()) return std::nullopt;
    }
    std::string line = out.substr(0, out.find('\n'));
    out.erase(0, line.size() + 1);
    return line;
}

void Process::signal(int number) const {
    if (id_ > 0) kill(id_, number);
}

Outcome Process::finish() {
    while (read_some()) {
    }
    int status = 0;
    waitpid(std::exchange(id_, -1), &status, 0);
    outcome_.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return outcome_;
}

bool Process::read_some() {
    if (pipes_[0] < 0 && pipes_[1] < 0) return false;
    pollfd polled[] = {{pipes_[0], POLLIN, 0}, {pipes_[1], POLLIN, 0}};
    if (poll(polled, 2, patience_ms) == 0) throw std::runtime_error(name_ + " hangs. Its log:\n" + outcome_.log);
    for (int i = 0; i < 2; ++i) {
        if (polled[i].revents == 0) continue;
        char buffer[4096];
        const auto count = read(pipes_[i], buffer, sizeof buffer);
        if (count > 0) {
            (i == 0 ? outcome_.out : outcome_.log).append(buffer, static_cast<std::size_t>(count));
        } else {
            close(std::exchange(pipes_[i], -1));
        }
    }
    return true;
}

Outcome run_sward(const std::filesystem::path& folder, std::vector<std::string> arguments, const std::string& display) {
    arguments.insert(arguments.begin(), SWARD_PROGRAM);
    return Process({std::move(arguments), folder, display}).finish();
}

VirtualDisplay::VirtualDisplay()
    : server_({{"Xvfb", "-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp", "-noreset"}}) {
    const std::optional<std::string> number = server_.read_line();
    if (!number) throw std::runtime_error("Xvfb didn't start; is it installed?\n" + server_.log());
    name_ = ":" + *number;
}

void VirtualDisplay::xdotool(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), "xdotool");
    const Outcome outcome = Process({.command = std::move(arguments), .display = name_}).finish();
    if (outcome.status != 0) throw std::runtime_error("xdotool failed; is it installed?\n" + outcome.log);
}

}  // namespace sward::viewer
