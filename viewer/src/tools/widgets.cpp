#include "tools/widgets.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>
#include <optional>
#include <utility>

namespace sward::viewer {
namespace {

/// A format for ImGui, which leaves out what follows the number while one is typed.
std::string with_unit(const char* number, std::string_view unit) {
    return (number + std::string(unit.empty() || unit.starts_with("°") || unit == "×" ? "" : " ")).append(unit);
}

std::string label_with_unit(const std::string& label, const std::string& unit) {
    return unit.empty() ? label : label + " (" + unit + ")";
}

/// Shows a slider's value as a bar under its number. `width` is that of its frame.
void underline_slider(float width, double value, Range range) {
    const ImVec2 corner{ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y};
    const auto share = static_cast<float>(std::clamp((value - range.min) / (range.max - range.min), 0.0, 1.0));
    const float thickness = std::round(em(0.18F));
    ImGui::GetWindowDrawList()->AddRectFilled(
        {corner.x, corner.y - thickness}, {corner.x + std::lerp(thickness, width, share), corner.y},
        ImGui::GetColorU32(ImGui::IsItemActive() ? ImGuiCol_CheckMark : ImGuiCol_ButtonActive));
}

/// A narrow range or an angle gets a slider. In a wide one, a drag moves the number in proportion to its size.
bool edit_number(const char* label, double& value, Range range, const char* unit = "") {
    const double width = range.max - range.min;
    const bool angle = (range.min == 0 && range.max >= 45 && range.max <= 90) || (range.min < 0 && width <= 720);
    if (width <= 1 || (range.min == 0 && width <= 3) || angle) {
        const float pixels = ImGui::CalcItemWidth();
        const bool changed = ImGui::SliderScalar(label, ImGuiDataType_Double, &value, &range.min, &range.max,
                                                 with_unit("%.3g", unit).c_str(), ImGuiSliderFlags_AlwaysClamp);
        underline_slider(pixels, value, range);
        return changed;
    }
    const double size = std::max(std::isfinite(value) ? std::abs(value) : 0, std::min(1.0, width / 1000));
    const std::string format = with_unit(std::abs(value) >= 1000 ? "%.0f" : "%.4g", unit);
    return ImGui::DragScalar(label, ImGuiDataType_Double, &value, static_cast<float>(size / 100), &range.min,
                             &range.max, format.c_str(), ImGuiSliderFlags_AlwaysClamp);
}

/// Side by side under one label, each with its own speed. All but `stressed`, if there is one, are dim.
bool edit_row(const char* label, std::span<double> values, Range range, std::optional<int> stressed = {}) {
    const ImGuiStyle& style = ImGui::GetStyle();
    const auto count = static_cast<float>(values.size());
    const float width = (ImGui::CalcItemWidth() - (count - 1) * style.ItemInnerSpacing.x) / count;
    bool changed = false;
    ImGui::BeginGroup();
    ImGui::PushID(label);
    for (int i = 0; i < static_cast<int>(values.size()); ++i) {
        ImGui::PushID(i);
        ImGui::PushStyleColor(ImGuiCol_Text,
                              style.Colors[stressed.value_or(i) == i ? ImGuiCol_Text : ImGuiCol_TextDisabled]);
        ImGui::PushStyleColor(ImGuiCol_FrameBg, style.Colors[stressed == i ? ImGuiCol_Header : ImGuiCol_FrameBg]);
        ImGui::SetNextItemWidth(width);
        changed |= edit_number("##number", values[static_cast<std::size_t>(i)], range);
        ImGui::PopStyleColor(2);
        ImGui::PopID();
        ImGui::SameLine(0, style.ItemInnerSpacing.x);
    }
    ImGui::TextUnformatted(label);
    ImGui::PopID();
    ImGui::EndGroup();
    return changed;
}

bool begin_tooltip() {
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsItemActive()) return false;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(22));
    return true;
}

void end_tooltip() {
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

}  // namespace

void explain(const char* help) {
    if (!begin_tooltip()) return;
    ImGui::TextUnformatted(help);
    end_tooltip();
}

void explain_key(const std::string& key, const char* help) {
    if (!begin_tooltip()) return;
    ImGui::TextUnformatted(help);
    ImGui::TextDisabled("%s", key.c_str());
    end_tooltip();
}

void heading(const char* text) {
    ImGui::Spacing();
    ImGui::TextColored(ImGui::GetStyle().Colors[ImGuiCol_CheckMark], "%s", text);
    ImGui::Separator();
}

void hint(const char* text) {
    ImGui::PushTextWrapPos(0);
    ImGui::TextDisabled("%s", text);
    ImGui::PopTextWrapPos();
}

void legend(std::span<const LegendEntry> entries) {
    const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    for (const LegendEntry& entry : entries) {
        const float end =
            ImGui::GetItemRectMax().x + ImGui::GetStyle().ItemSpacing.x + ImGui::CalcTextSize(entry.name).x;
        if (&entry != entries.data() && end < right) ImGui::SameLine();
        ImGui::TextColored(ImColor(packed(entry.colour) | IM_COL32_A_MASK), "%s", entry.name);
    }
}

float share_of_line(int count) {
    const auto shares = static_cast<float>(count);
    return std::floor((ImGui::GetContentRegionAvail().x - (shares - 1) * ImGui::GetStyle().ItemSpacing.x) / shares);
}

bool option_button(const char* label, bool chosen, float width) {
    const ImVec4* colours = ImGui::GetStyle().Colors;
    ImGui::PushStyleColor(ImGuiCol_Button, colours[chosen ? ImGuiCol_ButtonActive : ImGuiCol_Button]);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, colours[chosen ? ImGuiCol_ButtonActive : ImGuiCol_ButtonHovered]);
    const bool pressed = ImGui::Button(label, {width, 0});
    ImGui::PopStyleColor(2);
    return pressed;
}

bool list_row(int number, const std::string& text, bool chosen) {
    ImGui::PushID(number);
    const float left = ImGui::GetCursorPosX();
    const bool clicked = ImGui::Selectable("##row", chosen, ImGuiSelectableFlags_DontClosePopups);
    ImGui::SameLine(left);
    ImGui::TextUnformatted(text.c_str());
    ImGui::PopID();
    return clicked;
}

bool edit_text(const char* label, std::string& text, bool on_enter, const char* placeholder) {
    constexpr std::size_t longest_path = 4096;
    std::string buffer = text;
    buffer.resize(text.size() + longest_path);
    const ImGuiInputTextFlags flags = on_enter ? ImGuiInputTextFlags_EnterReturnsTrue : ImGuiInputTextFlags_None;
    if (!ImGui::InputTextWithHint(label, placeholder, buffer.data(), buffer.size(), flags)) return false;
    buffer.resize(buffer.find('\0'));
    return std::exchange(text, buffer) != buffer;
}

bool edit(const char* label, bool& value, Range /*range*/, const char* /*unit*/) {
    return ImGui::Checkbox(label, &value);
}

bool edit(const char* label, int& value, Range range, const char* unit) {
    const int min = static_cast<int>(range.min);
    const int max = static_cast<int>(range.max);
    const std::string format = with_unit("%d", unit);
    if (max - min > 16)
        return ImGui::DragInt(label, &value, 0.1F, min, max, format.c_str(), ImGuiSliderFlags_AlwaysClamp);
    const float pixels = ImGui::CalcItemWidth();
    const bool changed = ImGui::SliderInt(label, &value, min, max, format.c_str(), ImGuiSliderFlags_AlwaysClamp);
    underline_slider(pixels, value, range);
    return changed;
}

bool edit(const char* label, float& value, Range range, const char* unit) {
    double number = value;
    if (!edit(label, number, range, unit)) return false;
    value = static_cast<float>(number);
    return true;
}

bool edit(const char* label, double& value, Range range, const char* unit) {
    return edit_number(label, value, range, unit);
}

bool edit_regrowth(const char* label, std::optional<double>& seconds, const char* help) {
    bool has_time = seconds.has_value();
    const bool switched = ImGui::Checkbox(label, &has_time);
    explain_key("regrowth", help);
    if (switched) seconds = has_time ? std::optional(60.0) : std::nullopt;
    if (seconds && !std::isfinite(*seconds)) hint("Never.");
    return (seconds && std::isfinite(*seconds) && edit("Regrowth time", *seconds, {1, 1e6}, "s")) || switched;
}

bool edit(const char* label, Range& value, Range range, const char* unit) {
    double ends[] = {value.min, value.max};
    if (!edit_row(label_with_unit(label, unit).c_str(), ends, range)) return false;
    // The end that is moved pushes the other before it.
    const bool moved_min = ends[0] != value.min;
    value = {moved_min ? ends[0] : std::min(ends[0], ends[1]), moved_min ? std::max(ends[0], ends[1]) : ends[1]};
    return true;
}

bool edit(const char* label, Vec2d& value, Range range, const char* unit) {
    double both[] = {value.x, value.z};
    const bool changed = ImGui::DragScalarN(label_with_unit(label, unit).c_str(), ImGuiDataType_Double, both, 2, 0.05F,
                                            &range.min, &range.max, "%.2f", ImGuiSliderFlags_AlwaysClamp);
    value = {both[0], both[1]};
    return changed;
}

bool edit(const char* label, Rgb& value, Range /*range*/, const char* /*unit*/) {
    // In sRGB, so that the picker's "#rrggbb" is a world file's.
    glm::vec3 shown = glm::convertLinearToSRGB(glm::vec3(value.r, value.g, value.b));
    if (!ImGui::ColorEdit3(label, &shown.x)) return false;
    const glm::vec3 linear = glm::convertSRGBToLinear(shown);
    value = {linear.x, linear.y, linear.z};
    return true;
}

bool edit(const char* label, PerQuality<double>& value, Range range, const char* unit, int quality) {
    return edit_row(label_with_unit(label, unit).c_str(), value.levels, range, quality);
}

bool edit(const char* label, PerQuality<Cull>& value, Range range, const char* unit, int quality) {
    bool changed = false;
    ImGui::BeginGroup();
    for (const auto& [suffix, member] : {std::pair{" start", &Cull::start}, {" end", &Cull::end}}) {
        PerQuality<double> row;
        for (int level = 0; level < quality_levels; ++level) row[level] = value[level].*member;
        if (!edit((label + std::string(suffix)).c_str(), row, range, unit, quality)) continue;
        changed = true;
        for (int level = 0; level < quality_levels; ++level) {
            Cull& cull = value[level];
            cull.*member = row[level];
            if (cull.end > 0 && cull.start > cull.end) cull = {row[level], row[level]};
        }
    }
    ImGui::EndGroup();
    return changed;
}

}  // namespace sward::viewer
