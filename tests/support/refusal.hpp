#pragma once

#include <string>

namespace sward::testing {

/// The message of a Status or a Result, or "accepted".
template <class Outcome>
std::string refusal_of(const Outcome& outcome) {
    return outcome ? "accepted" : outcome.error().message;
}

}  // namespace sward::testing
