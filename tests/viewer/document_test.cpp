// Saving, and following changes on disk.
#include <sward/io/limits.hpp>

#include "io/fixtures/images.hpp"
#include "viewer/viewer_test.hpp"

namespace sward::viewer {
namespace {

using Reload = Document::Reload;

class ViewerDocument : public OpenWorldTest {
protected:
    /// One of each kind of edit, and each changes the grass.
    void work() {
        std::uint64_t last = digest();
        const auto changed = [&] {
            const std::uint64_t before = std::exchange(last, digest());
            EXPECT_NE(last, before);
        };
        stroke({.radius = 6}, {-3, 2});
        changed();
        stroke({.kind = BrushKind::paint, .layer = LayerId{1}}, {7, -7}, 5);
        changed();
        stroke({.kind = BrushKind::cut_hole, .radius = 2}, {-8, -8});
        changed();
        io::WorldDescription description = world->description();
        description.exclusions.push_back({RotatedBox{{6, 6}, {3, 1}, 30}});
        must(editor().replant(description));
        changed();
        duplicate_variety(description, {});
        description.types[0].varieties[0].jitter = 1.0 / 3;
        must(editor().replant(description));
        changed();
    }

    void expect_to_reopen_the_same(const std::filesystem::path& path) {
        work();
        must(document->save(path));
        EXPECT_FALSE(editor().unsaved());
        EXPECT_EQ(digest_on_disk(path), digest());
        EXPECT_EQ(follow_files(), Reload::nothing) << "its own save is no change";
    }

    double density() const { return world->description().types[0].varieties[0].density[3]; }

    const std::filesystem::path file = write_world(folder);
    const std::string denser_text = replaced(meadow_text, "density = 4", "density = 9");
    const std::string hill = test::png_of(test::grey_pixels(129, 129, [](double x, double) { return 500 * x; }));
};

TEST_F(ViewerDocument, AFileWorldReopensToTheSameGrassAndKeepsItsImages) {
    const std::string heightmap = folder.read("flat.png");
    open(file);
    EXPECT_EQ(document->default_save_path(), file);
    expect_to_reopen_the_same(file);
    EXPECT_EQ(folder.read("flat.png"), heightmap);
}

TEST_F(ViewerDocument, AProceduralWorldReopensToTheSameGrass) {
    open(write_world(folder, landscape_text));
    expect_to_reopen_the_same(file);
}

TEST_F(ViewerDocument, TheDefaultWorldBecomesAFile) {
    open({}, {.cull_scale = 0.01});
    stroke({}, {});
    must(document->save(folder.path() / "mine.toml"));
    EXPECT_EQ(document->default_save_path(), folder.path() / "mine.toml");
    const double height = world->ground().height_at({});
    const std::vector<GrassType> types = world->description().types;

    open(folder.path() / "mine.toml", {.cull_scale = 0.01});
    EXPECT_EQ(world->ground().height_at({}), height);
    EXPECT_EQ(world->description().types, types);
}

TEST_F(ViewerDocument, ABareHeightmapIsSavedBesideItselfUnderAFreeName) {
    folder.write("hill.toml", "# someone else's");
    open(folder.write("hill.png", hill), {.cull_scale = 0.2});
    EXPECT_EQ(document->default_save_path(), folder.path() / "hill-2.toml");
    EXPECT_TRUE(document->would_replace(folder.path() / "hill.toml"));

    EXPECT_EQ(must(document->add_layer("gravel")), LayerId{0});
    EXPECT_EQ(must(document->add_layer("mud")), LayerId{1});
    io::WorldDescription description = world->description();
    description.types[0].suppressed_by = {LayerId{1}};
    description.types[0].varieties[0].density = 2;
    must(editor().replant(description));
    expect_to_reopen_the_same(document->default_save_path());
    EXPECT_EQ(folder.read("hill.png"), hill);
}

TEST_F(ViewerDocument, ANewLayerKeepsTheEditsAndTheirHistory) {
    open(file);
    const std::uint64_t before = digest();
    stroke({}, {});
    const std::uint64_t sculpted = digest();
    EXPECT_FALSE(document->add_layer("path"));
    EXPECT_FALSE(document->add_layer(""));

    EXPECT_EQ(must(document->add_layer("mud")), LayerId{2});
    EXPECT_EQ(digest(), sculpted);
    must(editor().undo());
    EXPECT_EQ(digest(), before);
    EXPECT_TRUE(editor().unsaved()) << "the layer itself is still new";
}

TEST_F(ViewerDocument, ALayerOrANameThatCouldNotBeSavedIsRefused) {
    open(file, {.cull_scale = 0.01});
    const std::string longest(limits::max_name_bytes, 'a');
    io::WorldDescription description = world->description();
    EXPECT_FALSE(rename_type(description, 0, longest + 'a'));
    EXPECT_FALSE(rename_variety(description, {}, longest + 'a'));
    EXPECT_FALSE(document->add_layer(longest + 'a'));
    must(rename_variety(description, {}, longest));
    const VarietyPlace copy = duplicate_variety(description, {});
    EXPECT_EQ(description.types[copy.type].varieties[copy.variety].name, "copy-2");
    must(document->add_layer(longest));
    for (std::size_t count = world->description().layers.size(); count < limits::max_layers; ++count)
        must(document->add_layer("layer-" + std::to_string(count)));
    const Result<LayerId> surplus = document->add_layer("surplus");
    ASSERT_FALSE(surplus);
    EXPECT_TRUE(contains(surplus.error().message, "64 layers"));
    must(document->save(file));
}

TEST_F(ViewerDocument, ARescaledTerrainKeepsItsHolesAndIsSaved) {
    open(file);
    stroke({.kind = BrushKind::cut_hole}, {-20, -20});
    io::TerrainDescription terrain = world->description().terrain.value();
    terrain.spacing = {0, 2};
    EXPECT_FALSE(document->rescale(terrain));
    EXPECT_TRUE(editor().can_undo());

    terrain.spacing = {2, 2};
    terrain.height = {5, 10};
    must(document->rescale(terrain));
    EXPECT_EQ(world->ground().height_at({}), 5);
    EXPECT_EQ(probe(world->description(), world->ground(), {24, 24}).at(0).refusal, Refusal::no_surface);
    expect_to_reopen_the_same(file);
    EXPECT_TRUE(contains(document->rescale(terrain).error().message, "sculpted"));
}

TEST_F(ViewerDocument, AChosenPlantIsSavedAndFollowed) {
    open(file);
    const std::filesystem::path flower = folder.write("plants/flower.glb", test::flower_glb());
    io::WorldDescription description = world->description();
    EXPECT_TRUE(contains(set_plant(description, {}, "missing.glb").error().message, "missing.glb"));
    EXPECT_TRUE(contains(set_plant(description, {}, "builtin:triffid").error().message, "triffid"));
    must(set_plant(description, duplicate_variety(description, {}), "builtin:bulrush"));
    document->depend_on(must(set_plant(description, {}, flower.string())));
    must(editor().replant(description));
    must(document->save(file));

    rewrite(flower, test::flower_glb());
    EXPECT_EQ(follow_files(), Reload::done);
    EXPECT_EQ(plant_name(world->description().appearances.at(0).plant), flower.string());
    for (const io::Appearance& appearance : world->description().appearances) EXPECT_TRUE(appearance.look.mesh);
}

TEST_F(ViewerDocument, APresetIsSavedAfterAReloadAndARename) {
    open(file, {.cull_scale = 0.01});
    rewrite(file, std::string(meadow_text) + "\n[[types]]\npreset = 'lawn'\n");
    ASSERT_EQ(follow_files(), Reload::done);
    ASSERT_EQ(worlds_made, 1);
    must(document->save(file));
    EXPECT_TRUE(contains(folder.read("meadow.toml"), "name = \"lawn\"\npreset = \"lawn\""));

    io::WorldDescription description = world->description();
    const std::size_t lawn = description.types.size() - 1;
    must(rename_type(description, lawn, "green"));
    must(editor().replant(description));
    must(document->save(file));
    EXPECT_TRUE(contains(folder.read("meadow.toml"), "name = \"green\"\npreset = \"lawn\""));

    remove_variety(description, {lawn, 0});
    EXPECT_TRUE(description.presets.empty());
}

TEST_F(ViewerDocument, AFailedSaveLeavesTheEditsUnsaved) {
    open(file);
    stroke({}, {});
    for (const char* name : {"flat.png", "flat.png/inside.toml"}) {
        const Status saved = document->save(folder.path() / name);
        ASSERT_FALSE(saved);
        EXPECT_TRUE(contains(saved.error().message, "flat.png"));
    }
    EXPECT_TRUE(editor().unsaved());
    EXPECT_EQ(document->default_save_path(), file);
}

TEST_F(ViewerDocument, NewNumbersInTheTextApplyWithoutANewWorld) {
    open(file);
    EXPECT_EQ(follow_files(), Reload::nothing);
    rewrite(file, denser_text);
    EXPECT_EQ(follow_files(), Reload::done);
    EXPECT_EQ(worlds_made, 1);
    EXPECT_EQ(digest(), digest_on_disk(file));
    EXPECT_FALSE(editor().unsaved());
}

TEST_F(ViewerDocument, ANewHeightmapMakesANewWorld) {
    open(file);
    rewrite(folder.path() / "flat.png", hill);
    EXPECT_EQ(follow_files(), Reload::done);
    EXPECT_GT(world->ground().height_at({}), 4);
    EXPECT_EQ(digest(), digest_on_disk(file));
}

TEST_F(ViewerDocument, ABadFileKeepsTheOldWorldUntilItIsMended) {
    open(file);
    const std::uint64_t before = digest();
    rewrite(file, replaced(meadow_text, "density", "densty"));
    EXPECT_EQ(follow_files(), Reload::failed);
    EXPECT_TRUE(contains(document->problem(), "meadow.toml:19"));
    EXPECT_EQ(digest(), before);
    EXPECT_TRUE(document->would_replace(file)) << "what was typed there must not be lost either";

    rewrite(folder.path() / "flat.png", hill.substr(0, 60));
    rewrite(file, denser_text);
    EXPECT_EQ(follow_files(), Reload::failed);
    EXPECT_TRUE(contains(document->problem(), "flat.png"));
    EXPECT_EQ(digest(), before);

    rewrite(folder.path() / "flat.png", hill);
    EXPECT_EQ(follow_files(), Reload::done);
    EXPECT_EQ(document->problem(), "");
    EXPECT_EQ(density(), 9);
}

TEST_F(ViewerDocument, AFileThatVanishesAndReturnsIsFollowed) {
    open(file);
    remove(file);
    EXPECT_EQ(follow_files(), Reload::failed);
    folder.write("meadow.toml", denser_text);
    EXPECT_EQ(follow_files(), Reload::done);
    EXPECT_EQ(density(), 9);
}

TEST_F(ViewerDocument, UnsavedSculptingOutlivesAReload) {
    open(file);
    stroke({}, {});
    const double height = world->ground().height_at({});
    for (const std::string& text : {denser_text, replaced(denser_text, "seed = 3", "seed = 4")}) {
        rewrite(file, text);
        EXPECT_EQ(follow_files(), Reload::done);
        EXPECT_EQ(density(), 9);
        EXPECT_EQ(world->ground().height_at({}), height);
        EXPECT_TRUE(editor().unsaved());
    }
}

TEST_F(ViewerDocument, EditsThatAReloadWouldLoseHoldItBack) {
    open(file);
    io::WorldDescription description = world->description();
    description.types[0].varieties[0].density = 7;
    must(editor().replant(description));
    rewrite(file, denser_text);
    EXPECT_EQ(follow_files(), Reload::conflict);
    EXPECT_EQ(density(), 7);

    EXPECT_EQ(document->revert(), Reload::done);
    EXPECT_EQ(density(), 9);
    EXPECT_FALSE(editor().unsaved());

    stroke({}, {});
    rewrite(file, replaced(meadow_text, "[terrain]", "[terrain]\nspacing = 2"));
    EXPECT_EQ(follow_files(), Reload::conflict) << "the sculpted posts would be somewhere else";
}

TEST_F(ViewerDocument, SavingOverAChangeThatWasNeverReloadedAsksFirst) {
    open(file);
    EXPECT_FALSE(document->would_replace(file));
    rewrite(file, denser_text);
    EXPECT_TRUE(document->would_replace(file));
}

}  // namespace
}  // namespace sward::viewer
