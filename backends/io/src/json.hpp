// nlohmann's JSON under a name of our own, so that a host's copy, of any version and options, never stands in for it.
#pragma once

#define JSON_USE_IMPLICIT_CONVERSIONS 0
#define JSON_NO_IO
#define nlohmann sward_nlohmann  // NOLINT(readability-identifier-naming)
#include <nlohmann/json.hpp>
#undef nlohmann

namespace sward::io {
using Json = sward_nlohmann::json;
}
