// Every public header before any of the host's, and then Xlib's macro. It only has to compile.
#include "public_headers.hpp"

#define Status int

sward::Outcome check_for_host(const sward::Grid& grid, Status& failures) {
    sward::Outcome outcome = sward::validate(grid);
    failures += outcome ? 0 : 1;
    return outcome;
}

// Initialisers that named every member in 0.1 stay free of warnings under -Wextra.
sward::MeshPart released_part{{}, {}, 0};
sward::GrassType released_type{.name = {}, .layer = {}, .suppressed_by = {}, .varieties = {}};
sward::Placement released_placement{.grid = {}, .altitude = {}, .layer = {}, .suppressed_by = {}};
