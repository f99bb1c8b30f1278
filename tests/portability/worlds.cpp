#include "worlds.hpp"

std::vector<sward::testing::GoldenWorld> make_worlds() { return sward::testing::golden_worlds(); }
