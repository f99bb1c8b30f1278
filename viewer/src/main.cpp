#ifndef _WIN32
#include <fcntl.h>
#include <unistd.h>
#endif

#include <initializer_list>

#include "cli/command_line.hpp"

namespace {

/// A closed stream's number would go to the next file that is opened, which would then get what is printed. The
/// stand-in is opened the wrong way round, so that using the stream still fails.
bool occupy_closed_streams() {
#ifndef _WIN32
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) != -1) continue;
        if (open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) != stream) return false;
    }
#endif
    return true;
}

}  // namespace

int main(int argc, char** argv) { return occupy_closed_streams() ? sward::viewer::run_command_line(argc, argv) : 1; }
