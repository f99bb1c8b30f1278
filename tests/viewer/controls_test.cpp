// Keyboard layouts, units, the size of the panels, and the ways to pick a layer or a plant.
#include <map>
#include <set>

#include <sward/io/fields.hpp>

#include "io/fixtures/images.hpp"
#include "scene/pictures.hpp"
#include "tools/units.hpp"
#include "viewer/viewer_test.hpp"
#include "window/keys.hpp"
#include "window/theme.hpp"

namespace sward::viewer {
namespace {

constexpr std::string_view us_places = "QWERTYUIOP[]ASDFGHJKL;'ZXCVBNM,./";

/// `typed` has a character for each of those places, and ? for one that isn't ASCII.
Keymap keymap_of(std::string_view typed) {
    std::string label;
    return Keymap([&](int key) {
        const std::size_t place = us_places.find(static_cast<char>(key));
        if (place == std::string_view::npos) return static_cast<const char*>(nullptr);
        label = typed.at(place) == '?' ? std::string("ж") : std::string(1, typed[place]);
        return label.c_str();
    });
}

std::vector<Action> actions_of(const Keymap& keymap, char place, int modifiers = 0) {
    Input input;
    keymap.add_press(input, place, modifiers, false);
    return input.actions;
}

constexpr std::string_view qwerty = "qwertyuiop[]asdfghjkl;'zxcvbnm,./";
constexpr std::string_view colemak = "qwfpgjluy;[]arstdhneio'zxcvbkm,./";
constexpr std::string_view workman = "qdrwbjfup;[]ashtgyneoi'zxmcvkl,./";
constexpr std::string_view azerty = "azertyuiop?$qsdfghjklm?wxcvbn,;:!";

TEST(KeyboardLayouts, NoMovementKeyIsAShortcutAndEveryShortcutHasOneKey) {
    const auto all_actions = [](const Keymap& keymap, int modifiers) {
        std::multiset<Action> all;
        for (const char place : std::string(us_places) + "-=`\\") {
            const std::vector<Action> actions = actions_of(keymap, place, modifiers);
            EXPECT_LE(actions.size(), 1U) << place;
            all.insert(actions.begin(), actions.end());
        }
        return all;
    };
    for (const std::string_view layout :
         {qwerty, colemak, workman, azerty, std::string_view("',.pyfgcrl/=aoeuidhtns-;qjkxbmwvz"),
          std::string_view("b?po??vdljzwauie,ctsrnm?yx.k'qghf"), std::string_view("xvlcwkhgfq??uiaeosnrtdy???pzbm,.j"),
          std::string_view("????????????????????????????????.")}) {
        SCOPED_TRACE(std::string(layout));
        const Keymap keymap = keymap_of(layout);
        for (const char place : std::string_view("WASDEQ")) {
            EXPECT_TRUE(actions_of(keymap, place).empty()) << place;
            EXPECT_TRUE(actions_of(keymap, place, GLFW_MOD_SHIFT).empty()) << place;
        }
        for (const int modifiers : {0, GLFW_MOD_CONTROL})
            EXPECT_EQ(all_actions(keymap, modifiers), all_actions(keymap_of(qwerty), modifiers));
    }
}

TEST(KeyboardLayouts, AShortcutGoesByItsLetterAndTheHelpSaysWhereOneHasMoved) {
    EXPECT_EQ(actions_of(keymap_of(colemak), 'J'), std::vector{Action::next_look});
    EXPECT_EQ(actions_of(keymap_of(colemak), 'D', GLFW_MOD_CONTROL), std::vector{Action::save});
    EXPECT_EQ(actions_of(keymap_of(azerty), 'W', GLFW_MOD_CONTROL), std::vector{Action::undo});
    EXPECT_EQ(keymap_of(qwerty).name_of(Action::toggle_walk), "F");
    EXPECT_EQ(keymap_of(colemak).name_of(Action::toggle_walk), "T");
    EXPECT_EQ(keymap_of(workman).name_of(Action::toggle_panels), "Y");
    EXPECT_EQ(keymap_of(azerty).name_of(Action::toggle_scope), "W");
    EXPECT_EQ(keymap_of(workman).help()[0].keys, "D A S H");
}

TEST(Units, FollowFromWhatAFieldSaysOfItself) {
    std::map<std::string, std::string> units;
    const auto add = [&](const auto& fields, const std::string& prefix) {
        for (const auto& field : fields) units[prefix + std::string(field.name)] = unit_of(field.name, field.help);
    };
    ViewerSettings settings;
    add(list_settings(settings), "");
    add(look_fields(), "look.");
    add(wind_fields(), "wind.");
    add(io::variety_fields(), "");
    for (const auto& [name, unit] : std::map<std::string, std::string>{{"look.height", "m"},
                                                                       {"look.lean", "°"},
                                                                       {"look.taper", ""},
                                                                       {"look.thinning", ""},
                                                                       {"look.detail_ratio", "×"},
                                                                       {"wind.gust_speed", "m/s"},
                                                                       {"wind.direction", "°"},
                                                                       {"density", "/m²"},
                                                                       {"grid_density", "/m²"},
                                                                       {"cull", "m"},
                                                                       {"grass.edit_budget_ms", "ms"},
                                                                       {"grass.memory_budget_mb", "MiB"},
                                                                       {"grass.guard_band", "×"},
                                                                       {"render.trample_recovery", "s"},
                                                                       {"render.exposure", "EV"},
                                                                       {"render.resolution", "×"},
                                                                       {"view.mouse_speed", "°/px"},
                                                                       {"view.fov", "°"}})
        EXPECT_EQ(units.at(name), unit) << name;
}

TEST(PanelScale, IsTheScreensUnlessTheWindowIsTooSmallForIt) {
    EXPECT_EQ(theme_scale(1, 3840, 2160), 1);
    EXPECT_EQ(theme_scale(2, 2560, 1440), 2);
    EXPECT_EQ(theme_scale(2, 1280, 720), 1.25F);
    EXPECT_EQ(theme_scale(2, 3840, 600), 1);
    EXPECT_EQ(theme_scale(2, 0, 0), 1);
}

TEST(PlantDialog, ListsFoldersAndThenPlants) {
    test::Folder folder;
    for (const char* name : {"b.GLB", "A.png", "notes.txt", ".hidden.glb", "z/inside.glb"}) folder.write(name, "");
    EXPECT_EQ(must(list_folder(folder.path(), plant_extensions)),
              (std::vector<FolderEntry>{{"z", true}, {"A.png"}, {"b.GLB"}}));
    EXPECT_TRUE(contains(list_folder(folder.path() / "gone", plant_extensions).error().message, "gone"));
}

using Controls = SessionTest;

TEST_F(Controls, ADroppedPlantBecomesAVarietyAndAnythingElseIsRefusedByName) {
    const auto card =
        folder.write("fern.png", test::png_of(test::grey_pixels(4, 4, [](double, double) { return 9.0; })));
    start(meadow_text, {{0, 2, 0}});
    for (const char* name : {"notes.txt", "broken.glb"}) {
        step({.dropped = {folder.write(name, "?")}});
        EXPECT_TRUE(contains(session->notices().back().text, name));
    }
    EXPECT_FALSE(session->document().editor().unsaved());

    step({.dropped = {card, card}});
    const io::WorldDescription& world = session->world().description();
    ASSERT_EQ(world.types[0].varieties.size(), 3U);
    EXPECT_EQ(world.types[0].varieties[2].name, "fern-2");
    EXPECT_EQ(plant_name(world.appearances[static_cast<std::size_t>(world.types[0].varieties[1].look)].plant),
              card.string());
    EXPECT_EQ(session->toolbox().variety, (VarietyPlace{0, 2}));

    press(Action::revert);
    step({.dropped = {card}});
    EXPECT_EQ(world.types[0].varieties.size(), 3U);
    EXPECT_TRUE(contains(session->notices().back().text, "answer the question first"));

    io::WorldDescription bare;
    VarietyPlace place;
    must(add_plant(bare, place, card));
    ASSERT_EQ(bare.types.at(place.type).varieties.size(), 1U);
    EXPECT_EQ(bare.types[0].varieties.at(place.variety).name, "fern");
}

TEST_F(Controls, PaintStartsOnALayerThatGrowsGrassAndShowsItsWeightsWhereTheyAre) {
    start(replaced(meadow_text, "[layers.meadow]\nfill = 1", "[layers.first]\nfill = 1\n[layers.meadow]\nfill = 0"),
          {{30, 20, -30}, 0, -90});
    EXPECT_EQ(session->toolbox().brush.layer, LayerId{1});
    const Picture plain = picture();
    step({.tool = Tool::paint});
    EXPECT_EQ(count_changes(plain, picture()), 0) << "the layer is blank";

    // A quarter of the way down the picture.
    const Cursor above_middle{0, 0.5};
    step({.cursor = above_middle, .use = {.pressed_at = above_middle, .down = true}});
    for (int i = 0; i < 5; ++i) step({.cursor = above_middle, .use = {.down = true, .released = i == 4}});
    step();
    settle();
    const Picture tinted = picture();
    step({.tool = Tool::look});
    const Picture painted = picture();
    const auto bluer_at = [&](int column, int row) {
        const int blue = 3 * (row * picture_size.width + column) + 2;
        return tinted.pixels[blue] - painted.pixels[blue];
    };
    EXPECT_GT(bluer_at(48, 16), 40);
    for (const auto& [column, row] : {std::pair{48, 36}, {28, 16}, {68, 16}})
        EXPECT_LT(std::abs(bluer_at(column, row)), 8);
}

}  // namespace
}  // namespace sward::viewer
