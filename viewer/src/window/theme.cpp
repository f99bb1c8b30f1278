#include "window/theme.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <initializer_list>

#include <imgui.h>

namespace sward::viewer {
namespace {

/// Where distributions keep a plain sans-serif.
constexpr const char* font_files[] = {
    "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
    "/usr/share/fonts/TTF/DejaVuSans.ttf", "/usr/share/fonts/truetype/liberation/LiberationSans-Regular.ttf"};

/// Latin, Greek and Cyrillic, for names and paths.
constexpr ImWchar glyphs[] = {0x20, 0x24F, 0x370, 0x4FF, 0};

void add_font(ImFontAtlas& fonts, float scale) {
    for (const char* file : font_files) {
        if (std::ifstream(file) && fonts.AddFontFromFileTTF(file, std::round(15 * scale), nullptr, glyphs)) return;
    }
    // The built-in font is a bitmap, and is sharp only at whole multiples.
    ImFontConfig config;
    config.SizePixels = 13 * std::round(scale);
    fonts.AddFontDefault(&config);
}

void set_colours(ImGuiStyle& style) {
    const auto paint = [&style](ImColor colour, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) style.Colors[part] = colour;
    };
    paint({232, 235, 228}, {ImGuiCol_Text});
    paint({150, 158, 148}, {ImGuiCol_TextDisabled});
    paint({24, 28, 25, 245}, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
    paint({0, 0, 0, 0}, {ImGuiCol_ScrollbarBg, ImGuiCol_ResizeGrip});
    // A handle would lie under the number, so `edit` draws a bar below that instead.
    paint({0, 0, 0, 0}, {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
    paint({0, 0, 0, 120}, {ImGuiCol_ModalWindowDimBg});
    paint({41, 47, 42},
          {ImGuiCol_FrameBg, ImGuiCol_Tab, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_TitleBgCollapsed});
    paint({56, 66, 57}, {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_Separator});
    paint({54, 76, 52}, {ImGuiCol_Header});
    paint({74, 96, 70}, {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered, ImGuiCol_TextSelectedBg});
    paint({78, 128, 56}, {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_TabActive, ImGuiCol_SeparatorHovered,
                          ImGuiCol_ResizeGripHovered, ImGuiCol_ResizeGripActive});
    paint({160, 214, 112}, {ImGuiCol_CheckMark, ImGuiCol_PlotLines, ImGuiCol_SeparatorActive});
}

}  // namespace

void set_up_theme(float scale) {
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.Fonts->Clear();
    add_font(*io.Fonts, scale);

    ImGuiStyle& style = ImGui::GetStyle();
    style = {};
    style.WindowRounding = 5;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 3;
    style.WindowBorderSize = 0;
    style.FramePadding = {5, 4};
    style.ItemSpacing = {6, 5};
    style.ItemInnerSpacing = {3, 4};
    style.ScrollbarSize = 10;
    set_colours(style);
    style.ScaleAllSizes(scale);
}

float theme_scale(float screen_scale, int window_width, int window_height) {
    const float room = std::min(static_cast<float>(window_width) / 1024, static_cast<float>(window_height) / 576);
    // In steps, since each one makes the font anew.
    return std::max(1.0F, std::min(screen_scale, std::floor(4 * room) / 4));
}

}  // namespace sward::viewer
