#pragma once

#include <cstddef>
#include <vector>

#include <sward/condition.hpp>
#include <sward/io/condition.hpp>

namespace sward::viewer {

/// Keeps a system's condition equal to what a world's marks make of it. Marks that are added or taken back at the end
/// of the list cost only their own ground.
class MarkedGrass {
public:
    /// `condition` must be untouched, and outlive it.
    static Result<MarkedGrass> create(Condition& condition, const io::WorldCondition& wanted);

    /// A refusal keeps what there was.
    Status set(const io::WorldCondition& wanted);

private:
    using Bytes = std::vector<std::byte>;

    MarkedGrass(Condition& condition, Bytes untouched) : condition_(&condition), untouched_(std::move(untouched)) {}

    Status change_to(const io::WorldCondition& wanted);
    Status start_afresh(const io::WorldCondition& wanted);

    Condition* condition_;
    Bytes untouched_;
    io::WorldCondition made_;
    bool is_made_ = true;       ///< false after a refusal that left it half way
    std::vector<Bytes> under_;  ///< the ground that each of the last marks covered, as it was before
};

}  // namespace sward::viewer
