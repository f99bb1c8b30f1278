#pragma once

#include "objects.hpp"
#include "sward/exclusion.hpp"
#include "sward/presets.hpp"
#include "sward/season.hpp"
#include "sward/surface.hpp"

namespace sward {
class Condition;
namespace io {
struct World;
}
}  // namespace sward

namespace sward::c {

struct GrassObject final : Object {
    static constexpr Kind kind = Kind::grass;
    void access_names(NameAccess& access) override;

    Grid grid;
    Planting planting;
    Wind wind;
    Season season;

    // From a world file.
    std::vector<Exclusion> exclusions;
    std::vector<std::string> notes;
    std::function<Status(Condition&)> make_marks;
    std::shared_ptr<const io::World> world;  ///< Null unless its terrain was read.
};

struct HeightfieldObject final : Object {
    static constexpr Kind kind = Kind::heightfield;
    explicit HeightfieldObject(std::shared_ptr<const Surface> made) : surface(std::move(made)) {}
    std::shared_ptr<const Surface> surface;
};

}  // namespace sward::c
