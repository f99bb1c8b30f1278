// What the tests of sward::io share.
#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "io/fixtures/files.hpp"
#include "io/fixtures/images.hpp"
#include "support/must.hpp"
#include "sward/instance.hpp"
#include "sward/io/world.hpp"

namespace sward::test {

/// The message of a refusal of bad input.
template <class Outcome>
std::string refusal_of(const Outcome& outcome) {
    if (outcome) return "(it was accepted)";
    EXPECT_EQ(outcome.error().kind, ErrorKind::bad_input) << outcome.error().message;
    return outcome.error().message;
}

// Plain functions, since each use of a gmock matcher costs as much to compile as a whole test.
testing::AssertionResult says(const std::string& message, const std::vector<std::string>& parts);
/// Whether one of the lines has the part.
testing::AssertionResult mentions(const std::vector<std::string>& lines, const std::string& part);

/// With `to` for every `from`.
std::string replaced(std::string text, const std::string& from, const std::string& to);

/// One type with one variety, "blades", whose table is left open for more keys.
inline const std::string some_grass = "[[types]]\nname = \"meadow\"\n[[types.varieties]]\nname = \"blades\"\n";

/// Rolling ground with the layers "lush" and "bare", and the built-in plant "reed".
io::WorldOptions host_options();

using PatchVisitor = std::function<void(const Variety&, const PatchFrame&, std::span<const Instance>)>;
/// Scatters every variety in a region, from chunks of `quads`.
void for_each_patch(const io::World& world, const Rect& region, const PatchVisitor& visit, std::uint32_t quads = 64);
std::vector<Plant> plants_in(const io::World& world, const Rect& region);
std::uint64_t digest_of(const io::World& world, const Rect& region, std::uint32_t quads = 64);

/// Every post of a terrain with edges.
io::Posts posts_of(const io::World& world);

class WorldTest : public testing::Test {
protected:
    /// Writes world.toml and opens it. A text that has no types gets `some_grass`.
    Result<io::World> try_open(const std::string& text);
    io::World open(const std::string& text) { return must(try_open(text)); }

    /// Writes a heightmap, and opens a world of it with `more` after its heightmap key.
    Result<io::World> try_terrain(const std::string& name, const std::string& bytes, const std::string& more = "");
    io::World terrain(const std::string& name, const std::string& bytes, const std::string& more = "") {
        return must(try_terrain(name, bytes, more));
    }

    Folder folder;
};

}  // namespace sward::test
