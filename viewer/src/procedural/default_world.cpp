#include "procedural/default_world.hpp"

namespace sward::viewer {

std::string_view default_world_text() {
    return
#include "default_world.inc"
        ;
}

}  // namespace sward::viewer
