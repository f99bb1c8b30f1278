#pragma once

#include "objects.hpp"
#include "sward/system.hpp"

namespace sward::c {

struct SystemObject final : Object, System {
    static constexpr Kind kind = Kind::system;
    explicit SystemObject(System made) : System(std::move(made)) {}
    void access_names(NameAccess& access) override;
    void use_grass(const GrassObject& grass) override;
    /// Gives the canopy the looks and the season.
    void use_looks(const GrassObject& grass);
};

sward_plant to_c(const Plant& plant);

}  // namespace sward::c
