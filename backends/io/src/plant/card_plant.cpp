#include "failure.hpp"
#include "plant/textures.hpp"
#include "sward/blade_texture.hpp"
#include "sward/io/limits.hpp"
#include "sward/io/plants.hpp"

namespace sward::io {
namespace {

LoadedPlant load_card(const CardPlant& plant) {
    Input input(plant.path);
    MeshTexture texture = read_plant_texture(input, limits::max_texture_bytes);
    LoadedPlant loaded{.files = {plant.path}};
    if (!is_cut_out(texture)) loaded.notes.emplace_back("it has no transparency, so the cards are solid rectangles");
    const auto width = static_cast<float>(plant.height * texture.width / texture.height);
    loaded.mesh = crossed_cards(std::move(texture), width, static_cast<float>(plant.height), plant.count);
    require(validate(loaded.mesh));
    return loaded;
}

}  // namespace

Result<LoadedPlant> load_plant(const CardPlant& plant) {
    return without_exceptions(
        [&]() -> Result<LoadedPlant> { return within(plant.path, [&] { return load_card(plant); }); });
}

Result<std::shared_ptr<const BladeTexture>> load_blade_texture(const std::filesystem::path& path) {
    return without_exceptions([&]() -> Result<std::shared_ptr<const BladeTexture>> {
        return within(path, [&] {
            Input input(path);
            return value_of(BladeTexture::create(read_plant_texture(input, limits::max_texture_bytes)));
        });
    });
}

}  // namespace sward::io
