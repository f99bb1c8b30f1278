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
    Exclusion as_given() const { return {area.shape(), types, area.falloff()}; }
};

using ExclusionPtr = std::shared_ptr<const CheckedExclusion>;

/// A set of exclusions, found by place. Copies share their tree, and a change copies only the shared part of one path.
/// So workers can read any revision while the next is made, and comparing two costs only what differs.
class ExclusionIndex {
public:
    /// Returns true to end the search.
    using Visitor = std::function<bool(const ExclusionPtr&)>;
    struct Node;

    /// All the memory that a change needs.
    class Change {
        friend class ExclusionIndex;

        const CheckedExclusion* going_ = nullptr;
        std::shared_ptr<Node> leaf_;
        std::shared_ptr<Node> parent_;
    };

    /// Either may be null. The set stays as it is until the change is applied, and mustn't be copied meanwhile.
    Change prepare(const CheckedExclusion* going, const ExclusionPtr& coming);
    void apply(Change&& change) noexcept;

    bool empty() const { return !root_; }
    /// Visits the exclusions that touch a rectangle, and says whether the visitor ended the search.
    bool any_touching(const Rect& rect, const Visitor& visit) const;
    /// The same for those that only one of the two sets holds.
    bool any_different(const ExclusionIndex& other, const Rect& rect, const Visitor& visit) const;
    /// The shapes that keep a type out of some part of a rectangle.
    std::vector<Area> areas(const std::string& type, const Rect& rect) const;

private:
    std::shared_ptr<Node> root_;
};

}  // namespace sward::detail
