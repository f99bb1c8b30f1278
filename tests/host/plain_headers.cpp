// Every public header before any of the host's, and then Xlib's macro. It only has to compile.
#include "public_headers.hpp"

#define Status int

sward::Outcome check_for_host(const sward::Grid& grid, Status& failures) {
    sward::Outcome outcome = sward::validate(grid);
    failures += outcome ? 0 : 1;
    return outcome;
}
