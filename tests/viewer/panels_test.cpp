// The panels, in an ImGui context that draws nowhere.
#include <imgui.h>

#include <map>
#include <random>
#include <set>

#include <sward/io/fields.hpp>

#include "tools/panels.hpp"
#include "tools/widgets.hpp"
#include "viewer/viewer_test.hpp"
#include "window/theme.hpp"
#include "window/window.hpp"
#include "world/open.hpp"

namespace sward::viewer {
namespace {

class Panels : public SessionTest {
protected:
    static constexpr float screen_height = 1900;

    void SetUp() override {
        ImGui::CreateContext();
        set_up_theme(1);
        ImGuiIO& io = ImGui::GetIO();
        io.DisplaySize = {1280, screen_height};
        // Long frames, so that two clicks are never a double one.
        io.DeltaTime = 1;
        io.Fonts->Build();
        start(meadow_text, {{0, 2, 0}});
    }

    void TearDown() override { ImGui::DestroyContext(); }

    /// The world isn't ticked, so no value that a drag reaches can make the test slow.
    void frame(ImVec2 mouse, bool down, const std::function<void()>& show) {
        ImGui::GetIO().MousePos = mouse;
        ImGui::GetIO().MouseDown[0] = down;
        ImGui::NewFrame();
        show();
        ImGui::Render();
    }

    void drag(ImVec2 from, float across, const std::function<void()>& show) {
        frame(from, false, show);
        frame(from, true, show);
        frame({from.x + across, from.y}, true, show);
        frame({from.x + across, from.y}, false, show);
    }

    /// Drags on each line of a tab in turn, until `finished`. Each pass opens the headers that the last one closed.
    void drag_everything(void (*tab)(Session&), float top, const std::function<bool()>& finished) {
        const auto show = [&] {
            ImGui::SetNextWindowPos({0, 0});
            ImGui::SetNextWindowSize({400, screen_height});
            ImGui::Begin("tab", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
            tab(*session);
            ImGui::End();
            if (!ImGui::IsAnyItemActive()) session->rest();
        };
        frame({}, false, show);
        const float line = ImGui::GetFrameHeightWithSpacing();
        for (int pass = 0; pass < 100; ++pass) {
            for (float y = top + upto(28); y < screen_height; y += line) {
                drag({20 + upto(100), y}, upto(2) == 0 ? 12 : -12, show);
                // Closes any list that has dropped down.
                drag({1000, 10}, 0, show);
                if (finished()) return;
            }
        }
    }

    float upto(unsigned limit) { return static_cast<float>(random() % limit); }

    std::mt19937 random{1};
};

TEST_F(Panels, TheGrassTabChangesEveryFieldOfAVariety) {
    std::set<std::string> unchanged;
    const auto for_each_field = [](io::WorldDescription a, io::WorldDescription b, const auto& visit) {
        const auto compare = [&](const auto& fields, auto& one, auto& other) {
            for (const auto& field : fields) {
                const auto same = [&]<class Value>(Value* value) {
                    return *value == *std::get<Value*>(field.of(other));
                };
                visit(field.name, std::visit(same, field.of(one)));
            }
        };
        compare(io::type_fields(), a.types[0], b.types[0]);
        compare(io::variety_fields(), a.types[0].varieties[0], b.types[0].varieties[0]);
        for (const Field<Look>& field : look_fields()) {
            const auto same = [&](auto member) {
                return a.appearances[0].look.*member == b.appearances[0].look.*member;
            };
            visit(field.name, std::visit(same, field.member));
        }
    };
    const io::WorldDescription start = session->world().description();
    for_each_field(start, start, [&](const char* name, bool /*same*/) { unchanged.insert(name); });
    const auto drag_until = [&](const std::function<bool()>& finished) {
        const io::WorldDescription before = session->world().description();
        drag_everything(show_grass, 90, [&] {
            for_each_field(before, session->world().description(), [&](const char* name, bool same) {
                if (!same) unchanged.erase(name);
            });
            return finished();
        });
    };
    // Blades don't show the fields of meshes.
    const auto is_of_meshes = [](const std::string& name) {
        return std::ranges::any_of(look_fields(), [&](const Field<Look>& field) {
            return field.name == name && std::string_view(field.help).starts_with("Meshes");
        });
    };
    drag_until([&] { return std::ranges::all_of(unchanged, is_of_meshes); });
    session->set_plant("builtin:poppy");
    drag_until([&] { return unchanged.empty(); });
    EXPECT_EQ(unchanged, std::set<std::string>{});
    EXPECT_TRUE(std::ranges::equal(session->world().system().types(), session->world().description().types));
}

TEST_F(Panels, TheSettingsTabChangesEverySetting) {
    const auto values = [this] {
        ViewerSettings settings = session->settings();
        std::map<std::string, std::string> texts;
        const NamedSettings all = list_settings(settings);
        for (const NamedSetting& setting : all) texts[setting.name] = must(read_setting(all, setting.name));
        return texts;
    };
    auto unchanged = values();
    // These are drop-down lists, which take a second click.
    unchanged.erase("render.look");
    unchanged.erase("render.rasteriser");
    drag_everything(show_settings, 0, [&] {
        std::erase_if(unchanged, [now = values()](const auto& entry) { return now.at(entry.first) != entry.second; });
        return unchanged.empty();
    });
    EXPECT_EQ(unchanged, decltype(unchanged){});
}

TEST_F(Panels, AListCanBeClosedButAQuestionStays) {
    int choice = 0;
    const auto list = [&] {
        ImGui::SetNextWindowPos({0, 0});
        ImGui::SetNextWindowSize({400, 400});
        ImGui::Begin("tab", nullptr, ImGuiWindowFlags_NoDecoration);
        choose("list", choice, std::array{"one", "two"});
        ImGui::End();
    };
    const auto any_is_open = [] { return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup); };
    frame({}, false, list);
    drag({40, 16}, 0, list);
    frame({}, false, [&] {
        EXPECT_TRUE(close_list());
        EXPECT_FALSE(close_list());
        list();
        EXPECT_FALSE(any_is_open());
    });

    press(Action::add_camera);
    press(Action::quit);
    frame({}, false, [&] { show_panels(*session, {}); });
    frame({}, false, [&] {
        EXPECT_FALSE(close_list());
        EXPECT_TRUE(any_is_open());
    });
}

TEST_F(Panels, RandomClicksAndDragsLeaveAWorldThatSavesAndUndoes) {
    const std::uint64_t original = digest_on_disk(folder.path() / "meadow.toml");
    ImGui::GetIO().DisplaySize.y = 720;
    press(Action::toggle_map);
    const FrameTimes times;
    const auto show = [&] { show_panels(*session, times); };
    for (int i = 0; i < 700; ++i) {
        // The top row, with Save and Reload, is left out. One click in six is on the tabs below it.
        const float y = i % 6 == 0 ? 48 : 64 + upto(650);
        drag({i % 20 == 1 ? 1060 + upto(200) : upto(310), y}, i % 2 == 0 ? 0 : upto(40) - 20, show);
        if (!session->settings().view.panels) session->perform(Action::toggle_panels);
        // Applying it could not be undone.
        session->toolbox().terrain_draft.reset();
    }
    ASSERT_TRUE(session->document().editor().unsaved());
    session->toolbox().save_path = (folder.path() / "clicked.toml").string();
    session->perform(Action::save);
    EXPECT_EQ(must(open_world_or_default(folder.path() / "clicked.toml")).description.types.size(),
              session->world().description().types.size());

    while (session->document().editor().can_undo()) session->perform(Action::undo);
    session->perform(Action::save);
    EXPECT_EQ(digest_on_disk(folder.path() / "clicked.toml"), original);
}

}  // namespace
}  // namespace sward::viewer
