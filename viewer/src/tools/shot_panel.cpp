#include <sward/io/limits.hpp>

#include "tools/panels.hpp"
#include "tools/widgets.hpp"

namespace sward::viewer {
namespace {

void show_camera_list(Session& session, std::size_t chosen) {
    const std::vector<io::NamedCamera>& cameras = session.world().description().shot.cameras;
    const float lines = std::clamp(static_cast<float>(cameras.size()), 2.0F, 8.0F) + 0.4F;
    if (!ImGui::BeginListBox("##cameras", {-1, lines * ImGui::GetTextLineHeightWithSpacing()})) return;
    for (std::size_t i = 0; i < cameras.size(); ++i) {
        if (list_row(static_cast<int>(i), cameras[i].name, i == chosen)) session.visit_camera(i);
    }
    ImGui::EndListBox();
}

bool edit_camera(Session& session, io::Shot& shot, std::size_t& chosen) {
    std::string name = shot.cameras[chosen].name;
    bool changed = edit_text("Name", name, true) && session.accepts(rename_camera(shot, chosen, name));
    explain_key("--camera NAME", "Type another, then Enter.");

    const float width = share_of_line(4);
    const auto button = [&](const char* label, const char* help, bool enabled) {
        ImGui::BeginDisabled(!enabled);
        const bool pressed = ImGui::Button(label, {width, 0});
        ImGui::EndDisabled();
        explain(help);
        changed |= pressed;
        return pressed;
    };
    const auto move_to = [&](std::size_t place) {
        std::swap(shot.cameras[chosen], shot.cameras[place]);
        chosen = place;
    };
    if (button("Put here", "Moves this camera to the present view.", true))
        move_camera(shot.cameras[chosen], session.viewpoint(), session.world().ground());
    ImGui::SameLine();
    if (button("Earlier", "A shot passes it sooner.", chosen > 0)) move_to(chosen - 1);
    ImGui::SameLine();
    if (button("Later", "A shot passes it later.", chosen + 1 < shot.cameras.size())) move_to(chosen + 1);
    ImGui::SameLine();
    if (button("Delete", "It can be undone.", true))
        shot.cameras.erase(shot.cameras.begin() + static_cast<std::ptrdiff_t>(chosen));
    return changed;
}

void show_preview(Session& session) {
    heading("The path through them");
    edit("Length", session.toolbox().preview_seconds, {1, 3600}, "s");
    if (option_button(session.previewing() ? "Stop" : "Preview", session.previewing(), share_of_line(2)))
        session.toggle_preview();
    explain("Flies through the cameras in order. Moving stops it.");
    hint(formatted("To film it, save, and run:\nsward render WORLD --frames %.0f --fps 30 --out shot-%%04d.png",
                   30 * session.toolbox().preview_seconds)
             .c_str());
}

}  // namespace

void show_shot(Session& session) {
    ViewerSettings settings = session.settings();
    if (edit("Field of view", settings.view.fov, limits::camera_fov, "°")) session.set_settings(settings);
    explain_key("view.fov", "From the bottom of the picture to its top. Each camera keeps its own.");
    heading("Cameras");
    action_button(session, "Add this view", "Cameras are saved with the world.", Action::add_camera, share_of_line(2));
    if (session.world().description().shot.cameras.empty()) return;

    io::Shot shot = session.world().description().shot;
    std::size_t chosen = std::min(session.toolbox().camera.value_or(0), shot.cameras.size() - 1);
    show_camera_list(session, chosen);
    if (edit_camera(session, shot, chosen)) {
        session.set_shot(shot);
        session.toolbox().camera = chosen;
    }
    if (shot.cameras.size() > 1) show_preview(session);
}

}  // namespace sward::viewer
