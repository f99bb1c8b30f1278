// Runs other programs as a user would: `sward` itself, a private X server, and xdotool.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace sward::viewer {

struct Launch {
    std::vector<std::string> command;
    std::filesystem::path folder = ".";
    std::string display;  ///< empty for none; it never gets the test's own
};

struct Outcome {
    int status = 0;  ///< 128 and the signal's number, if one ended it
    std::string out;
    std::string log;  ///< stderr
};

/// A child that dies with this object, or with the test. A wait that is far longer than any machine needs throws.
class Process {
public:
    explicit Process(const Launch& launch);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// Of stdout; nothing once the child has closed it.
    std::optional<std::string> read_line();
    void signal(int number) const;
    /// Waits for the end. `out` is what hasn't been read.
    Outcome finish();
    /// Of stderr, so far.
    const std::string& log() const { return outcome_.log; }

private:
    /// False once both pipes are closed.
    bool read_some();

    std::string name_;
    int id_ = -1;
    int pipes_[2] = {-1, -1};
    Outcome outcome_;
};

Outcome run_sward(const std::filesystem::path& folder, std::vector<std::string> arguments,
                  const std::string& display = "");

/// An Xvfb on a display number that it chooses itself.
class VirtualDisplay {
public:
    VirtualDisplay();

    const std::string& name() const { return name_; }
    /// Returns once the server has the events.
    void xdotool(std::vector<std::string> arguments) const;

private:
    Process server_;
    std::string name_;
};

}  // namespace sward::viewer
