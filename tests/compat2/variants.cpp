// A host that draws a mesh's variants for itself.
#include <sward/instance.hpp>
#include <sward/mesh.hpp>

#include "../compat/host.hpp"

int main() {
    using namespace compat;
    sward::Mesh mesh = sward::crossed_cards({1, 1, {0, 255, 0, 255}}, 1, 1);
    mesh.materials[0].wrap = {sward::Wrap::mirror, sward::Wrap::clamp};
    mesh.levels[0].parts.push_back(mesh.levels[0].parts[0]);
    mesh.levels[0].parts[1].variant = 1;
    check(sward::validate(mesh));
    REQUIRE(sward::variant_count(mesh) == 2);
    std::uint32_t second = 0;
    for (std::uint32_t seed = 0; seed < 1000; ++seed) second += sward::variant_of({.traits = seed << 8}, 2);
    REQUIRE(second > 450 && second < 550);
}
