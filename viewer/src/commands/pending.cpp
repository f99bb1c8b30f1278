// Stands in for each command until its own source file defines it.
#include "commands/bench.hpp"
#include "commands/check.hpp"
#include "commands/init.hpp"
#include "commands/render.hpp"
#include "commands/scatter.hpp"
#include "commands/view.hpp"

namespace sward::viewer {

#define SWARD_PENDING(name, Options) \
    [[gnu::weak]] Status name(const Options&) { return Error{#name " is not built yet", ErrorKind::unsupported}; }
SWARD_PENDING(run_view, ViewOptions)
SWARD_PENDING(run_bench, BenchOptions)

}  // namespace sward::viewer
