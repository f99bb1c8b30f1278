#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "sward/exclusion.hpp"

namespace sward::detail {

/// An exclusion that has been checked. It is immutable: moving one makes another.
struct CheckedExclusion {
    Area area;
    std::vector<std::string> types;
    std::uint64_t serial = 0;  // no two share one

    bool applies_to(const std::string& type) const;
};

using ExclusionPtr = std::shared_ptr<const CheckedExclusion>;

/// An immutable set of exclusions, found by place. A changed set shares all but one path of its tree with the old one,
/// so workers can read any revision, and comparing two costs only what differs.
class ExclusionIndex {
public:
    /// Returns true to end the search.
    using Visitor = std::function<bool(const ExclusionPtr&)>;
    struct Node;

    ExclusionIndex() = default;
    [[nodiscard]] ExclusionIndex with(const ExclusionPtr& exclusion) const;
    /// The same set, if it doesn't hold the exclusion.
    [[nodiscard]] ExclusionIndex without(const CheckedExclusion& exclusion) const;

    /// Visits the exclusions that touch a rectangle, and says whether the visitor ended the search.
    bool any_touching(const Rect& rect, const Visitor& visit) const;
    /// The same for those that only one of the two sets holds.
    bool any_different(const ExclusionIndex& other, const Rect& rect, const Visitor& visit) const;
    /// The shapes that keep a type out of some part of a rectangle.
    std::vector<Area> areas(const std::string& type, const Rect& rect) const;

private:
    explicit ExclusionIndex(std::shared_ptr<const Node> root) : root_(std::move(root)) {}

    std::shared_ptr<const Node> root_;
};

}  // namespace sward::detail
