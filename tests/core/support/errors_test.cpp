#include "sward/detail/errors.hpp"

#include <gtest/gtest.h>

#include <utility>

namespace sward {
namespace {

template <class Thrown>
std::pair<std::string, ErrorKind> caught(const Thrown& thrown) {
    const Status status = detail::without_exceptions([&]() -> Status { throw thrown; });
    return {status.error().message, status.error().kind};
}

TEST(Exceptions, BecomeErrorsOfTheirOwnKind) {
    using Caught = std::pair<std::string, ErrorKind>;
    EXPECT_EQ(caught(std::bad_alloc()), Caught("out of memory", ErrorKind::out_of_memory));
    EXPECT_EQ(caught(detail::Failure("too old", ErrorKind::unsupported)), Caught("too old", ErrorKind::unsupported));
    EXPECT_EQ(caught(std::length_error("too long")), Caught("too long", ErrorKind::failed));
    EXPECT_EQ(caught(7), Caught("an exception of unknown type", ErrorKind::failed));
    EXPECT_EQ(*detail::without_exceptions([] { return Result<int>(7); }), 7);
}

}  // namespace
}  // namespace sward
