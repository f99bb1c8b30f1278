#include <array>
#include <initializer_list>

#include "look/name_tables.hpp"
#include "look/plant_builder.hpp"
#include "look/plant_textures.hpp"
#include "sward/detail/errors.hpp"
#include "sward/presets.hpp"

namespace sward::detail {
namespace {

/// What one level of detail spends.
struct PlantDetail {
    int stem_segments = 0;  ///< 0 leaves the stems out.
    int stem_planes = 1;
    int head_segments = 1;
    int cup_sides = 4;
};

constexpr std::array<PlantDetail, 3> details = {{{4, 2, 3, 8}, {2, 1, 2, 5}, {0, 1, 1, 4}}};

/// Stems with a head on each. `add_head(part, stem, detail)` builds one from the picture.
template <class AddHead>
Mesh grow(std::initializer_list<Arc> stems, Strip stalk, MeshTexture picture, AddHead add_head) {
    Mesh mesh;
    mesh.materials.resize(2);
    mesh.materials[1] = {.texture = 0, .alpha_cutoff = 0.45F};
    mesh.textures.push_back(std::move(picture));
    for (const PlantDetail& detail : details) {
        MeshPart stalks;
        MeshPart heads{.material = 1};
        stalk.segments = detail.stem_segments;
        stalk.planes = detail.stem_planes;
        for (const Arc& stem : stems) {
            if (stalk.segments > 0) add_strip(stalks, stem, stalk);
            add_head(heads, stem, detail);
        }
        MeshLevel& level = mesh.levels.emplace_back();
        if (stalk.segments > 0) level.parts.push_back(std::move(stalks));
        level.parts.push_back(std::move(heads));
    }
    return mesh;
}

Mesh flower(std::initializer_list<Arc> stems, MeshTexture picture, float radius, float depth) {
    return grow(stems, {0.005F, 0.003F, {0.09F, 0.17F, 0.035F}}, std::move(picture),
                [&](MeshPart& part, const Arc& stem, const PlantDetail& detail) {
                    add_cup(part, stem, {radius, depth, detail.cup_sides, detail.head_segments > 2 ? 2 : 1});
                });
}

/// Each ear is `length` long, and droops by `bend` degrees.
Mesh eared(std::initializer_list<Arc> stems, const Strip& stalk, MeshTexture picture, Strip ear, float length,
           float bend) {
    return grow(stems, stalk, std::move(picture), [&](MeshPart& part, const Arc& stem, const PlantDetail& detail) {
        ear.segments = detail.head_segments;
        ear.planes = 2;
        add_strip(part, stem.continued(length, bend), ear);
    });
}

Mesh poppy() { return flower({{{}, 0.78F, 20, 3, 24}, {{}, 0.62F, 190, 8, 36}}, poppy_texture(), 0.042F, 0.036F); }

Mesh daisy() {
    return flower({{{}, 0.70F, 0, 2, 26}, {{}, 0.62F, 130, 8, 34}, {{}, 0.55F, 250, 10, 42}}, daisy_texture(), 0.031F,
                  0.006F);
}

Mesh buttercup() {
    return flower({{{}, 0.60F, 10, 3, 14}, {{}, 0.54F, 140, 7, 26}, {{}, 0.47F, 260, 10, 32}}, buttercup_texture(),
                  0.016F, 0.010F);
}

Mesh plume() {
    return eared({{{}, 1.05F, 0, 1, 8}, {{}, 0.90F, 130, 4, 8}, {{}, 0.76F, 240, 5, 10}},
                 {0.006F, 0.003F, {0.30F, 0.26F, 0.09F}}, plume_texture(), {0.11F, 0.13F}, 0.42F, 30);
}

Mesh seed_head() {
    return eared({{{}, 0.86F, 0, 2, 12}, {{}, 0.74F, 150, 6, 16}}, {0.004F, 0.0025F, {0.20F, 0.27F, 0.07F}},
                 panicle_texture(), {0.032F, 0.032F, {0.7F, 0.7F, 0.65F}}, 0.17F, 26);
}

Mesh bulrush() {
    return eared({{{}, 1.55F, 0, 1, 5}}, {0.012F, 0.007F, {0.13F, 0.19F, 0.05F}}, bulrush_texture(), {0.04F, 0.04F},
                 0.32F, 1);
}

Mesh wheat() {
    return eared({{{}, 0.80F, 0, 1, 7},
                  {{0.06F, 0, 0.03F}, 0.76F, 70, 3, 8},
                  {{-0.02F, 0, -0.07F}, 0.83F, 170, 2, 7},
                  {{-0.06F, 0, 0.04F}, 0.73F, 290, 3, 10}},
                 {0.005F, 0.003F, {0.50F, 0.35F, 0.10F}}, wheat_texture(), {0.03F, 0.03F, {0.85F, 0.8F, 0.7F}}, 0.17F,
                 24);
}

struct Builtin {
    std::string_view name;
    Mesh (*make)();
};

constexpr Builtin builtins[] = {{"bulrush", bulrush}, {"buttercup", buttercup}, {"daisy", daisy}, {"plume", plume},
                                {"poppy", poppy},     {"seed-head", seed_head}, {"wheat", wheat}};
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
