#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "failure.hpp"

namespace sward::test {

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
    return {reinterpret_cast<const char*>(data), size};
}

/// A broken promise is a finding, like a crash.
inline void insist(bool kept, std::string_view promise) {
    if (kept) return;
    std::fprintf(stderr, "broken: %.*s\n", static_cast<int>(promise.size()), promise.data());
    std::abort();
}

/// Whether `read` accepts its input. Any exception but a refusal of bad input is a finding.
template <class Read>
bool accepts(Read read) {
    try {
        read();
        return true;
    } catch (const io::Failure& failure) {
        insist(failure.kind() == ErrorKind::bad_input, failure.what());
        return false;
    }
}

}  // namespace sward::test
