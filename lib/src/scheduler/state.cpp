#include "scheduler/state.hpp"

#include <utility>

namespace sward::detail {

State::State(SystemDesc&& desc)
    : grid(desc.grid),
      memory(desc.memory ? desc.memory : std::pmr::get_default_resource()),
      queue(std::make_shared<BuildQueue>(desc, memory)),
      executor(std::move(desc.executor)),
      clock(std::move(desc.clock)),
      log(std::move(desc.log)),
      profiler(std::move(desc.profiler)),
      renderer(std::move(desc.renderer)),
      types(std::move(desc.types)),
      settings(desc.settings),
      requested(memory),
      retries(memory),
      results(memory) {
    queue->builder().set_renderer(renderer.get());
}

void State::note_failure(const std::string& what, const Error& error) {
    ++stats.failures;
    if (failures.count++ == 0) failures.first = what + ": " + error.message;
}

}  // namespace sward::detail
