#include "look/name_tables.hpp"
#include "look/plant_recipes.hpp"
#include "look/plant_textures.hpp"
#include "sward/detail/errors.hpp"
#include "sward/presets.hpp"

namespace sward::detail {
namespace {

struct Builtin {
    std::string_view name;
    void (*grow)(Shoot&, const Dice&);
    std::uint32_t variants;  ///< Culling looks at each plant once for each.
    Tissue heads;
    MeshTexture (*picture)() = nullptr;

    [[nodiscard]] Mesh make() const {
        Mesh mesh{.materials = {{.tissue = Tissue::solid}, {.tissue = Tissue::leaf}, {.tissue = heads}}};
        if (picture != nullptr) {
            mesh.materials.push_back({.texture = 0, .alpha_cutoff = 0.45F, .tissue = heads});
            mesh.textures.push_back(picture());
        }
        mesh.levels.resize(max_detail_levels);
        for (std::uint32_t level = 0; level < max_detail_levels; ++level) {
            for (std::uint32_t variant = 0; variant < variants; ++variant) {
                Shoot shoot(static_cast<int>(level), variant);
                grow(shoot, Dice(variant));
                shoot.finish(mesh.levels[level]);
            }
        }
        return mesh;
    }
};

constexpr Builtin builtins[] = {
    {"bulrush", grow_bulrush, 2, Tissue::solid},
    {"buttercup", grow_buttercup, 2, Tissue::petal},
    {"cotton-grass", grow_cotton_grass, 3, Tissue::down, cotton_texture},
    {"daisy", grow_daisy, 2, Tissue::petal},
    {"goldenrod", grow_goldenrod, 3, Tissue::petal, spray_texture},
    {"plume", grow_plume, 2, Tissue::down, tassel_texture},
    {"poppy", grow_poppy, 3, Tissue::petal, poppy_texture},
    {"seed-head", grow_seed_head, 2, Tissue::leaf, panicle_texture},
    {"wheat", grow_wheat, 2, Tissue::solid, wheat_texture},
};
constexpr auto builtin_names = names_in(builtins);

}  // namespace
}  // namespace sward::detail

namespace sward {

std::span<const std::string_view> builtin_plant_names() { return detail::builtin_names; }

Result<std::shared_ptr<const Mesh>> builtin_plant(std::string_view name) {
    return detail::without_exceptions([&]() -> Result<std::shared_ptr<const Mesh>> {
        for (const detail::Builtin& builtin : detail::builtins) {
            if (builtin.name == name) return std::make_shared<const Mesh>(builtin.make());
        }
        return detail::unknown_name("built-in plant", name, detail::builtin_names);
    });
}

}  // namespace sward
