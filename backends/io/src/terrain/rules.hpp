#pragma once

#include <string_view>

#include "sward/io/description.hpp"

namespace sward::io {

/// A rule layer's weight as a function of the ground. Saved worlds depend on every bit of it, so it cannot change.
class Rules {
public:
    Rules(const RuleLayer& layer, std::string_view name, std::uint64_t world_seed);

    bool needs_heights() const { return layer_.height || layer_.slope; }
    /// `gradient` is the rise over run along x and along z.
    std::uint8_t weight(Vec2d point, double height, Vec2d gradient) const;

private:
    RuleLayer layer_;
    std::uint64_t noise_key_ = 0;
};

}  // namespace sward::io
