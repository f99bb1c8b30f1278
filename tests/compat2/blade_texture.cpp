// A host that puts a picture on its blades.
#include <sward/blade_texture.hpp>
#include <sward/io/plants.hpp>

#include "../compat/host.hpp"

int main() {
    using namespace compat;
    const auto red = sward::BladeTexture::create({1, 1, {255, 0, 0, 255}});
    REQUIRE(static_cast<bool>(red));
    sward::Look look;
    look.blade_texture = *red;
    check(sward::validate(look));
    const sward::BladeColours colours = sward::blade_colours(look);
    REQUIRE(colours.tip.r > 0.99F && colours.root.g < 0.01F);
    REQUIRE(!sward::io::load_blade_texture("no such blade.png"));
}
