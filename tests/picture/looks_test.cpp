#include <algorithm>
#include <cmath>

#include "picture/rig.hpp"
#include "sward/plant_look.hpp"

namespace sward::testing {
namespace {

using Looks = GpuTest;

/// 80 pixels to the metre, with the ground at row 8.
gl::CameraView from_the_side(double angle = 0) {
    return view_from({3 * std::sin(angle), 0.5, 3 * std::cos(angle)}, {0, 0.5, 0}, flat_lens(1.2));
}

MeshTexture texture_of(std::uint32_t side, const std::function<std::array<std::uint8_t, 4>(int, int)>& texel) {
    MeshTexture texture{side, side, {}};
    for (int y = 0; y < static_cast<int>(side); ++y) {
        for (int x = 0; x < static_cast<int>(side); ++x) {
            for (const std::uint8_t channel : texel(x, y)) texture.pixels.push_back(channel);
        }
    }
    return texture;
}

Look card_of(MeshTexture texture) {
    Mesh mesh = panel(1, 1);
    mesh.textures = {std::move(texture)};
    mesh.materials = {{.texture = 0, .alpha_cutoff = 0.5F}};
    return plain_look(std::move(mesh));
}

TEST_F(Looks, ABladeTapersAndRunsFromItsRootColourToItsTips) {
    Meadow meadow;
    Look look = even_blades();
    look.width = 0.3F;
    look.taper = 1;
    look.root_colour = {0.8F, 0, 0};
    look.tip_colour = {0, 0, 0.8F};
    meadow.sow_one(look);
    const Image image = meadow.picture(from_the_side(), unlit(meadow.backend));
    EXPECT_NEAR(image.top(), 8 + 80, 8);
    const Image foot = image.crop(0, 8, 128, 16);
    const Image head = image.crop(0, 68, 128, 16);
    EXPECT_GT(foot.covered(), 2 * head.covered());
    EXPECT_GT(foot.mean().x, 2 * foot.mean().z);
    EXPECT_GT(head.mean().z, 2 * head.mean().x);
}

TEST_F(Looks, NoBladeVanishesEdgeOn) {
    Meadow meadow;
    meadow.sow_one(broad_blade());
    meadow.set("render.min_blade_pixels", "0");
    std::vector<double> covered(36);
    for (std::size_t i = 0; i < covered.size(); ++i) {
        covered[i] = meadow.picture(from_the_side(static_cast<double>(i) * 0.0873)).covered();
    }
    const auto [least, most] = std::minmax_element(covered.begin(), covered.end());
    EXPECT_GT(*least, 0.2 * *most);
}

TEST_F(Looks, EachLightTermAnswersToItsField) {
    Meadow meadow;
    Look plain = even_blades();
    plain.occlusion = plain.translucency = plain.sheen = plain.roundness = 0;
    meadow.sow(level_ground(2), {.density = 10}, plain);
    const auto lit = [&](float Look::* field, const Vec3f& to_sun) {
        Look look = plain;
        if (field != nullptr) look.*field = 1;
        meadow.set_look(look);
        return meadow.picture(from_the_side(), {.lighting = {.to_sun = to_sun}});
    };
    const Vec3f behind{0, 0.3F, -1};
    const Vec3f in_front{0, 0.5F, 1};
    EXPECT_GT(lit(&Look::translucency, behind).mean().y, 1.5 * lit(nullptr, behind).mean().y);

    const Image flat = lit(nullptr, in_front);
    EXPECT_GT(lit(&Look::sheen, in_front).mean().z, 1.05 * flat.mean().z);
    EXPECT_GT(differing(lit(&Look::roundness, in_front), flat, 0.005F), flat.covered() / 10);
    const Image occluded = lit(&Look::occlusion, in_front);
    const auto kept = [&](int row) {
        return occluded.crop(0, row, 128, 12).mean().y / flat.crop(0, row, 128, 12).mean().y;
    };
    EXPECT_LT(kept(8), 0.5);
    EXPECT_GT(kept(70), 0.7);
}

TEST_F(Looks, GrassShortensWhereItsPaintThinsOut) {
    Meadow meadow;
    Terrain terrain = level_ground(8);
    terrain.paints = {{LayerId{0}, [](int i, int) { return i < 4 ? 255 : 40; }}};
    Look look = even_blades();
    look.edge_height = 0.3F;
    meadow.sow(terrain, {.density = 20}, look, {.layer = LayerId{0}});
    const Image image = meadow.picture(view_from({0, 2, 5}, {0, 2, 0}, flat_lens(4)));
    EXPECT_NEAR(image.crop(0, 0, 30, 96).top(), 24, 3);
    EXPECT_NEAR(image.crop(98, 0, 30, 96).top(), 0.3 * 24, 3);
}

TEST_F(Looks, NeighboursShareTheirClumpsColourAcrossCells) {
    Meadow meadow;
    meadow.grid.cell_size = 1;
    Look look = even_blades();
    look.height = 0.1F;
    look.width = 0.3F;
    look.lean = 60;
    look.clump_size = 2;
    look.clump_colour = 1;
    look.root_colour = look.tip_colour;
    meadow.sow(level_ground(12), {.density = 100}, look);
    // Eight pixels to a cell.
    const TargetShape shape{96, 96};
    const Image image =
        meadow.picture(view_from({0, 3, 0}, {0, 0, 0}, flat_lens(12, shape)), unlit(meadow.backend), shape);
    const auto contrast = [&](int column, int apart) {
        double sum = 0;
        for (int y = 0; y < 96; ++y) {
            for (int x = column; x < 64; x += 8) {
                const glm::vec4 a = image.at(x, y);
                const glm::vec4 b = image.at(x + apart, y);
                sum += std::abs(a.y - b.y) * a.w * b.w;
            }
        }
        return sum;
    };
    const double within_cells = contrast(3, 2);
    EXPECT_LT(within_cells, 0.6 * contrast(3, 28));
    EXPECT_LT(contrast(7, 2), 1.4 * within_cells);
}

TEST_F(Looks, AMeshIsDrawnWithEveryPartMaterialAndTexture) {
    Meadow meadow;
    Mesh mesh = panel(0.4F, 1);
    mesh.levels[0].parts.resize(3, mesh.levels[0].parts[0]);
    for (std::uint32_t i = 0; i < 3; ++i) {
        mesh.levels[0].parts[i].material = i;
        for (MeshVertex& vertex : mesh.levels[0].parts[i].vertices)
            vertex.position.x += 0.5F * (static_cast<float>(i) - 1);
    }
    mesh.textures = {texture_of(8,
                                [](int, int y) {
                                    return std::array<std::uint8_t, 4>{0, y < 4 ? std::uint8_t{255} : std::uint8_t{0},
                                                                       0, 255};
                                }),
                     texture_of(8, [](int, int) { return std::array<std::uint8_t, 4>{0, 0, 188, 0}; })};
    mesh.materials = {{.colour = {1, 0, 0}}, {.texture = 0}, {.texture = 1}};
    meadow.sow_one(plain_look(mesh));
    const Image image = meadow.picture(from_the_side(), unlit(meadow.backend));
    EXPECT_NEAR(image.at(24, 48).x, 1, 0.03);
    EXPECT_NEAR(image.at(64, 80).y, 1, 0.03) << "a texture's first row is its top";
    EXPECT_NEAR(image.at(64, 16).y, 0, 0.03);
    EXPECT_NEAR(image.at(104, 48).z, 0.5, 0.03) << "textures are sRGB, and with no cutoff their alpha is ignored";
    EXPECT_EQ(meadow.stats().triangles, 6U);
}

TEST_F(Looks, ACardWithAnOpaqueBottomRowHasNoLineAtItsTop) {
    Meadow meadow;
    meadow.sow_one(card_of(texture_of(128, [](int, int y) {
        return std::array<std::uint8_t, 4>{255, 255, 255, y >= 96 ? std::uint8_t{255} : std::uint8_t{0}};
    })));
    for (const double pixels : {80.0, 33.0, 17.0, 9.0, 5.0}) {
        // Moves the top edge through a pixel.
        for (const double shift : {0.0, 0.25, 0.5, 0.75}) {
            const double y = 0.5 + shift / pixels;
            const Image image = meadow.picture(view_from({0, y, 3}, {0, y, 0}, flat_lens(96 / pixels)));
            EXPECT_GT(image.covered(), 0) << pixels << " pixels high";
            EXPECT_LT(image.top(), 48) << pixels << " pixels high";
        }
    }
}

TEST_F(Looks, ABladeIsDrawnWithTheHeightAndColourThatTheCoreGivesIt) {
    const Look look{.height = 0.5F,
                    .width = 0.2F,
                    .taper = 0,
                    .lean = 0,
                    .curve = 0,
                    .clump_lean = 0,
                    .tufting = 0,
                    .dryness = 0.5F,
                    .veins = 0,
                    .ragged = 0,
                    .dry_tips = 0};
    Meadow meadow;
    const gl::DrawOptions albedo = unlit(meadow.backend);
    for (const int x : {0, 7, -41, 313, 90'000}) {
        const PlantLook own = meadow.replace_with_one(look, {x, 0});
        const Image image = meadow.picture(view_from({x + 0.5, 0.5, 1}, {x + 0.5, 0.5, 0.5}, flat_lens(1.2)), albedo);
        EXPECT_NEAR(image.top(), 7 + 80 * look.height * own.size, 2.5) << x;
        const glm::vec4 tip = image.crop(0, image.top(), image.width, 1).mean();
        EXPECT_NEAR(tip.x / own.tip_colour.r, 1, 0.1) << x;
        EXPECT_NEAR(tip.y / own.tip_colour.g, 1, 0.1) << x;
    }
}

TEST_F(Looks, ATextureWrapsAsItsMaterialSaysAlongEachAxis) {
    // Whether the four quarters of a card that spans 0 to 2 show the texture's second half.
    const std::pair<Wrap, std::array<float, 4>> modes[] = {
        {Wrap::repeat, {0, 1, 0, 1}}, {Wrap::clamp, {0, 1, 1, 1}}, {Wrap::mirror, {0, 1, 1, 0}}};
    Mesh mesh = panel(1, 1);
    for (MeshVertex& vertex : mesh.levels[0].parts[0].vertices) vertex.uv = {2 * vertex.uv[0], 2 * vertex.uv[1]};
    mesh.textures = {texture_of(16, [](int x, int y) {
        return std::array<std::uint8_t, 4>{static_cast<std::uint8_t>(x / 8 * 255),
                                           static_cast<std::uint8_t>(y / 8 * 255), 0, 255};
    })};
    Meadow meadow;
    meadow.sow_one({});
    const gl::DrawOptions options = unlit(meadow.backend);
    for (const auto& [u, red] : modes) {
        for (const auto& [v, green] : modes) {
            mesh.materials = {{.texture = 0, .wrap = {u, v}}};
            meadow.set_look(plain_look(mesh));
            const Image image = meadow.picture(from_the_side(), options);
            for (int i = 0; i < 4; ++i) {
                EXPECT_NEAR(image.at(34 + 20 * i, 48).x, red[i], 0.05);
                EXPECT_NEAR(image.at(64, 78 - 20 * i).y, green[i], 0.05);
            }
        }
    }
}

TEST_F(Looks, EachPlantShowsOneVariantOnTheRootThatItHasWithoutVariants) {
    const auto mesh_of = [](std::initializer_list<Rgb> colours) {
        Mesh mesh{.levels = {{}}, .materials = {{}}};
        std::vector<MeshPart>& parts = mesh.levels[0].parts;
        for (const Rgb colour : colours) {
            parts.push_back(panel(0.3F, 0.3F, colour).levels[0].parts[0]);
            parts.back().variant = static_cast<std::uint32_t>(parts.size() - 1);
            for (MeshVertex& vertex : parts.back().vertices)
                vertex.position = {vertex.position.x, 0.1F, vertex.position.y};
        }
        return plain_look(mesh);
    };
    Meadow meadow;
    meadow.sow(level_ground(), {.density = 2}, mesh_of({{1, 1, 1}}));
    // A mesh whose bins come after the variants'.
    meadow.sow(level_ground(), {.density = 0.05}, mesh_of({{0, 0, 0}}));
    const gl::DrawOptions options = unlit(meadow.backend);
    const gl::CameraView view = view_from({0, 8, 1}, {0, 0, 0}, flat_lens(17));
    const Image one = meadow.picture(view, options);
    const auto drawn = meadow.stats().drawn;

    meadow.set_look(mesh_of({{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}));
    const Image three = meadow.picture(view, options);
    EXPECT_EQ(meadow.stats().drawn, drawn);
    ASSERT_GT(one.covered(), 500);
    for (std::size_t i = 0; i < one.pixels.size(); ++i) ASSERT_EQ(three.pixels[i].w, one.pixels[i].w);
    for (int channel = 0; channel < 3; ++channel) EXPECT_NEAR(three.mean()[channel], one.mean().x / 3, 0.07);

    Mesh gap = panel(1, 1);
    gap.levels[0].parts[0].variant = 1;
    EXPECT_TRUE(refused(meadow.backend.set_look(meadow_look, plain_look(gap)), "no part of variant 0"));
}

TEST_F(Looks, ACutOutKeepsItsCoverageAndItsColourFromAfar) {
    Meadow meadow;
    // White stalks on clear black, which plain mipmaps would average to less than the cutoff.
    const MeshTexture stalks = texture_of(256, [](int x, int y) {
        const auto value = static_cast<std::uint8_t>(noise(x / 2, y / 24, 5) < 0.3 ? 255 : 0);
        return std::array{value, value, value, value};
    });
    meadow.sow_one(card_of(stalks));
    const gl::DrawOptions options = unlit(meadow.backend);
    for (const double pixels : {250.0, 67.0, 43.0, 29.0, 17.0}) {
        const Image image = meadow.picture(view_from({0, 0.5, 3}, {0, 0.5, 0}, flat_lens(96 / pixels)), options);
        const double card = std::min(pixels, 128.0) * std::min(pixels, 96.0);
        EXPECT_NEAR(image.covered() / card, 0.3, 0.1) << pixels << " pixels high";
        EXPECT_GT(image.mean().y, 0.9) << pixels << " pixels high";
    }
}

TEST_F(Looks, ABadLookIsRefusedByNameAndTheLastKeepsDrawing) {
    Meadow meadow;
    meadow.sow_one(plain_look(panel(1, 1)));
    const Image before = meadow.picture(from_the_side());
    const auto set_mesh = [&](const auto& spoil) {
        Mesh mesh = panel(0.2F, 0.2F);
        spoil(mesh, mesh.levels[0].parts[0]);
        return meadow.backend.set_look(meadow_look, plain_look(mesh));
    };
    EXPECT_TRUE(refused(set_mesh([](Mesh&, MeshPart& part) { part.indices[4] = 9; }), "index 4 is 9"));
    EXPECT_TRUE(refused(set_mesh([](Mesh&, MeshPart& part) { part.indices.pop_back(); }), "5 indices"));
    EXPECT_TRUE(refused(set_mesh([](Mesh&, MeshPart& part) { part.material = 2; }), "material is 2"));
    EXPECT_TRUE(refused(set_mesh([](Mesh&, MeshPart& part) { part.vertices[1].position.x = NAN; }), "vertex 1"));
    EXPECT_TRUE(refused(set_mesh([](Mesh&, MeshPart& part) { part.spreads.resize(3); }), "has 3 spreads"));
    const std::vector<MeshSpread> spreads{{}, {}, {.axis = {0, NAN, 0}}, {}};
    EXPECT_TRUE(refused(set_mesh([&](Mesh&, MeshPart& part) { part.spreads = spreads; }), "spread 2 is not finite"));
    EXPECT_TRUE(
        refused(set_mesh([](Mesh& mesh, MeshPart&) { mesh.materials[0].tissue = Tissue{9}; }), "tissue must be"));
    EXPECT_TRUE(refused(set_mesh([](Mesh& mesh, MeshPart&) { mesh.materials[0].texture = 0; }), "texture is 0"));
    EXPECT_TRUE(refused(set_mesh([](Mesh& mesh, MeshPart&) { mesh.textures = {{2, 2, {1, 2}}}; }), "16 bytes"));
    EXPECT_TRUE(refused(set_mesh([](Mesh& mesh, MeshPart&) { mesh.levels.clear(); }), "levels"));
    EXPECT_TRUE(refused(meadow.backend.set_look(meadow_look, {.height = NAN}), "look.height"));
    EXPECT_TRUE(refused(meadow.backend.set_look(meadow_look, {.tip_colour = {0, 2, 0}}), "look.tip_colour"));
    EXPECT_EQ(differing(before, meadow.picture(from_the_side())), 0);

    meadow.backend.remove_look(meadow_look);
    meadow.picture(from_the_side());
    EXPECT_EQ(meadow.stats().triangles, 31U) << "a handle with no look draws default blades";
}

TEST_F(Looks, EveryFieldAtEitherEndOfItsRangeDrawsFinitePixels) {
    Meadow meadow;
    meadow.frame.wind = {.strength = 2};
    meadow.sow(level_ground(2), {.density = 4});
    const auto is_finite = [](const glm::vec4& pixel) { return std::isfinite(pixel.x + pixel.y + pixel.z + pixel.w); };
    std::size_t with_grass = 0;
    for (const Field<Look>& field : look_fields()) {
        for (const float value : {field.min, field.max}) {
            Look look;
            if (const auto* number = std::get_if<float Look::*>(&field.member)) look.** number = value;
            if (const auto* colour = std::get_if<Rgb Look::*>(&field.member)) look.** colour = {value, value, value};
            meadow.set_look(look);
            const Image image = meadow.picture(view_from({0, 1, 2}, {0, 0, 0}));
            EXPECT_TRUE(std::ranges::all_of(image.pixels, is_finite)) << field.name << " = " << value;
            if (image.covered() > 0) ++with_grass;
        }
    }
    EXPECT_GT(with_grass, look_fields().size()) << "most of the pictures";
}

}  // namespace
}  // namespace sward::testing
