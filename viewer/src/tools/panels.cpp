#include "tools/panels.hpp"

#include <string>
#include <utility>

#include "tools/widgets.hpp"

namespace sward::viewer {
namespace {

const ImVec4 error_colour{1.0F, 0.55F, 0.45F, 1.0F};
const ImVec4 unseen_colour{0.95F, 0.85F, 0.45F, 1.0F};
const ImVec4 growing_colour{0.6F, 0.95F, 0.5F, 1.0F};

void show_keys(Session& /*session*/) {
    for (const KeyHelp& key : key_help()) {
        ImGui::TextColored(growing_colour, "%s", key.keys.c_str());
        ImGui::SameLine(em(6));
        ImGui::TextWrapped("%s", key.effect);
    }
    ImGui::Spacing();
    hint("Drag a number to change it, or Ctrl+click it to type one.");
}

void show_file_buttons(Session& session) {
    const Editor& editor = session.document().editor();
    const float width = share_of_line(4);
    if (option_button("Save", editor.unsaved(), width)) session.perform(Action::save);
    explain(("Ctrl+S. Saves to " + session.toolbox().save_path).c_str());
    ImGui::SameLine();
    action_button(session, "Reload", "Opens the world again from its files.", Action::revert, width);
    ImGui::SameLine();
    action_button(session, "Undo", "Takes the last step back.", Action::undo, width, editor.can_undo());
    ImGui::SameLine();
    action_button(session, "Redo", "Makes it again.", Action::redo, width, editor.can_redo());
}

void show_tabs(Session& session) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({em(22), screen.y}, ImGuiCond_FirstUseEver);
    ImGui::SetNextWindowSizeConstraints({em(16), screen.y}, {em(50), screen.y});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::Begin("Sward", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar();
    // The font's size follows the window's.
    float& font_size = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("font size"), em(1));
    if (std::exchange(font_size, em(1)) != em(1)) ImGui::SetWindowSize({em(22), screen.y});
    show_file_buttons(session);
    if (ImGui::BeginTabBar("tabs")) {
        const std::pair<const char*, void (*)(Session&)> tabs[] = {{"Tools", show_tools},       {"Grass", show_grass},
                                                                   {"Scene", show_scene},       {"Shot", show_shot},
                                                                   {"Settings", show_settings}, {"Keys", show_keys}};
        for (const auto& [name, show] : tabs) {
            if (!ImGui::BeginTabItem(name)) continue;
            ImGui::BeginChild(name);
            ImGui::PushItemWidth(-em(label_width));
            show(session);
            ImGui::PopItemWidth();
            ImGui::EndChild();
            ImGui::EndTabItem();
        }
        ImGui::EndTabBar();
    }
    ImGui::End();
}

void show_gauges(Session& session, const FrameTimes& times) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const ImGuiWindowFlags fixed = ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove;
    const float margin = em(0.5F);
    const float width = em(15);
    float bottom = screen.y - margin;
    if (session.settings().view.show_map) {
        ImGui::SetNextWindowPos({screen.x - margin, bottom}, ImGuiCond_Always, {1, 1});
        ImGui::SetNextWindowSize({width, 0});
        ImGui::Begin("Map", nullptr, fixed | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoScrollbar);
        show_map(session);
        bottom -= ImGui::GetWindowHeight() + margin;
        ImGui::End();
    }
    ImGui::SetNextWindowPos({screen.x - margin, margin}, ImGuiCond_Always, {1, 0});
    ImGui::SetNextWindowCollapsed(screen.x < em(72), ImGuiCond_FirstUseEver);
    ImGui::SetNextWindowSize({width, 0});
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, std::max(bottom - margin, em(4))});
    if (ImGui::Begin("Statistics", nullptr, fixed)) show_statistics(session, times);
    ImGui::End();
}

void show_probe(const Session& session) {
    const std::optional<Vec3d>& target = session.target();
    if (session.toolbox().tool != Tool::probe || !target) return;
    ImGui::BeginTooltip();
    ImGui::TextDisabled("x %.1f  y %.1f  z %.1f", target->x, target->y, target->z);
    if (const std::optional<double> height = session.world().canopy_height_at(plan_of(*target))) {
        ImGui::Text("Canopy height %.2f m", *height);
    } else {
        ImGui::TextDisabled("The canopy is known only on ground near a view.");
    }
    const std::vector<ProbeResult> findings = session.probe_target();
    if (findings.empty()) ImGui::TextUnformatted("This world has no varieties.");
    float width = 0;
    for (const ProbeResult& finding : findings) width = std::max(width, ImGui::CalcTextSize(finding.variety.c_str()).x);
    for (const ProbeResult& finding : findings) {
        const bool grows = finding.reason.empty();
        ImGui::PushStyleColor(ImGuiCol_Text, grows                          ? growing_colour
                                             : finding.per_square_metre > 0 ? unseen_colour
                                                                            : ImGui::GetStyle().Colors[ImGuiCol_Text]);
        ImGui::TextUnformatted(finding.variety.c_str());
        ImGui::SameLine(width + em(1.5F));
        ImGui::TextUnformatted(
            (grows ? formatted("%.3g to a square metre", finding.per_square_metre) : finding.reason).c_str());
        ImGui::PopStyleColor();
    }
    ImGui::EndTooltip();
}

/// Notices and reload errors, which show even when the panels are hidden.
void show_messages(const Session& session) {
    const std::string& problem = session.document().problem();
    if (session.notices().empty() && problem.empty()) return;
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    // Between the panels, if there is room.
    const bool between = session.settings().view.panels && screen.x > em(56);
    const float left = between ? em(22) : 0;
    const float right = screen.x - (between ? em(15.5F) : 0);
    ImGui::SetNextWindowPos({(left + right) / 2, screen.y - em(0.5F)}, ImGuiCond_Always, {0.5F, 1});
    ImGui::Begin("Messages", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoInputs |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PushTextWrapPos(right - left - em(2));
    if (!problem.empty()) {
        ImGui::TextColored(error_colour, "%s", problem.c_str());
        ImGui::TextDisabled("The old world stays. F5 opens the one on disk.");
    }
    for (const Notice& notice : session.notices()) {
        const bool error = notice.kind == Notice::Kind::error;
        ImGui::TextColored(error ? error_colour : ImGui::GetStyle().Colors[ImGuiCol_Text], "%s", notice.text.c_str());
    }
    ImGui::PopTextWrapPos();
    ImGui::End();
}

void show_question(Session& session) {
    const Question question = session.question();
    const char* title = "Sward##question";
    if (question != Question::none && !ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    if (!ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_AlwaysAutoResize)) return;

    const auto offer = [&session](const char* label, Action action) {
        if (ImGui::Button(label)) session.perform(action);
        ImGui::SameLine();
    };
    const char* path = session.toolbox().save_path.c_str();
    switch (question) {
        case Question::none: ImGui::CloseCurrentPopup(); break;
        case Question::close:
            ImGui::Text("There are unsaved edits. Save them to\n%s?", path);
            offer("Save (Enter)", Action::confirm);
            offer("Discard (Delete)", Action::remove);
            break;
        case Question::replace:
            ImGui::Text("%s\nholds something else. Replace it?", path);
            offer("Replace (Enter)", Action::confirm);
            break;
        case Question::revert:
            ImGui::TextUnformatted("Drop the unsaved edits and open the world again?");
            offer("Drop them (Enter)", Action::confirm);
            break;
    }
    if (question != Question::none) offer("Cancel (Esc)", Action::cancel);
    ImGui::EndPopup();
}

}  // namespace

void action_button(Session& session, const char* label, const char* help, Action action, float width, bool enabled) {
    ImGui::BeginDisabled(!enabled);
    if (ImGui::Button(label, {width, 0})) session.perform(action);
    ImGui::EndDisabled();
    if (ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) explain_key(key_name(action), help);
}

void show_panels(Session& session, const FrameTimes& times) {
    if (session.settings().view.panels) {
        show_tabs(session);
        show_gauges(session, times);
    }
    if (const auto file = session.toolbox().plant_dialog.show("Choose a plant")) session.set_plant(file->string());
    show_probe(session);
    show_messages(session);
    show_question(session);
    // One drag of a slider is one step to undo.
    if (!ImGui::IsAnyItemActive()) session.rest();
}

}  // namespace sward::viewer
