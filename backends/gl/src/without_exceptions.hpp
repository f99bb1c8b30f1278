#pragma once

#include "sward/detail/errors.hpp"

namespace sward::gl {

using detail::without_exceptions;

}  // namespace sward::gl
