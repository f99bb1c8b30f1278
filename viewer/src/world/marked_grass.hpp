#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include <sward/condition.hpp>
#include <sward/io/condition.hpp>

namespace sward::viewer {

/// Images over a whole terrain need more than a game's cuts do.
inline constexpr ConditionLimits condition_limits{.memory_bytes = std::size_t{1} << 30};

/// Keeps a system's condition equal to what a world's marks make of it. Marks that are added or taken back at the end
/// of the list cost only their own ground.
class MarkedGrass {
public:
    /// `condition` must be untouched, and outlive it.
    static Result<MarkedGrass> create(Condition& condition, const io::WorldCondition& wanted);

    /// A refusal keeps what there was.
    Status set(const io::WorldCondition& wanted);
    /// What was set, with the ages that its cuts and burns have reached.
    io::WorldCondition aged() const;

private:
    using Bytes = std::vector<std::byte>;

    MarkedGrass(Condition& condition, Bytes untouched) : condition_(&condition), untouched_(std::move(untouched)) {}

    Status change_to(const io::WorldCondition& wanted);
    /// The first `kept` marks keep the ages that they have reached.
    Status start_afresh(const io::WorldCondition& wanted, std::size_t kept);
    Status make_all(const io::WorldCondition& world);
    void remember(Bytes under);

    Condition* condition_;
    Bytes untouched_;
    io::WorldCondition made_;
    std::vector<double> made_at_;  ///< the condition's time, for each mark
    bool is_made_ = true;          ///< false after a refusal that left it half way
    std::deque<Bytes> under_;      ///< the ground that each of the last marks covered, as it was before
    std::size_t under_bytes_ = 0;
};

}  // namespace sward::viewer
