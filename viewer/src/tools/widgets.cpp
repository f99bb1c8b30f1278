#include "tools/widgets.hpp"

#include <cmath>
#include <optional>
#include <utility>

namespace sward::viewer {
namespace {

constexpr float display_gamma = 2.2F;

/// A narrow range or an angle gets a slider. In a wide one, a drag moves the number in proportion to its size.
bool edit_number(const char* label, double& value, Range range) {
    const double width = range.max - range.min;
    const bool angle = (range.min == 0 && range.max >= 45 && range.max <= 90) || (range.min < 0 && width <= 720);
    if (width <= 1 || (range.min == 0 && width <= 3) || angle) {
        return ImGui::SliderScalar(label, ImGuiDataType_Double, &value, &range.min, &range.max, "%.3g",
                                   ImGuiSliderFlags_AlwaysClamp);
    }
    const double size = std::max(std::isfinite(value) ? std::abs(value) : 0, std::min(1.0, width / 1000));
    const char* format = std::abs(value) >= 1000 ? "%.0f" : "%.4g";
    return ImGui::DragScalar(label, ImGuiDataType_Double, &value, static_cast<float>(size / 100), &range.min,
                             &range.max, format, ImGuiSliderFlags_AlwaysClamp);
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

bool edit_text(const char* label, std::string& text, bool on_enter, const char* placeholder) {
    constexpr std::size_t longest_path = 4096;
    std::string buffer = text;
    buffer.resize(text.size() + longest_path);
    const ImGuiInputTextFlags flags = on_enter ? ImGuiInputTextFlags_EnterReturnsTrue : ImGuiInputTextFlags_None;
    if (!ImGui::InputTextWithHint(label, placeholder, buffer.data(), buffer.size(), flags)) return false;
    buffer.resize(buffer.find('\0'));
    return std::exchange(text, buffer) != buffer;
}

bool edit(const char* label, bool& value, Range /*range*/) { return ImGui::Checkbox(label, &value); }

bool edit(const char* label, int& value, Range range) {
    const int min = static_cast<int>(range.min);
    const int max = static_cast<int>(range.max);
    return max - min <= 16 ? ImGui::SliderInt(label, &value, min, max, "%d", ImGuiSliderFlags_AlwaysClamp)
                           : ImGui::DragInt(label, &value, 0.1F, min, max, "%d", ImGuiSliderFlags_AlwaysClamp);
}

bool edit(const char* label, float& value, Range range) {
    double number = value;
    if (!edit(label, number, range)) return false;
    value = static_cast<float>(number);
    return true;
}

bool edit(const char* label, double& value, Range range) { return edit_number(label, value, range); }

bool edit_regrowth(const char* label, std::optional<double>& seconds, const char* help) {
    bool has_time = seconds.has_value();
    const bool switched = ImGui::Checkbox(label, &has_time);
    explain_key("regrowth", help);
    if (switched) seconds = has_time ? std::optional(60.0) : std::nullopt;
    if (seconds && !std::isfinite(*seconds)) hint("Never.");
    return (seconds && std::isfinite(*seconds) && edit("Seconds", *seconds, {1, 1e6})) || switched;
}

bool edit(const char* label, Range& value, Range range) {
    double ends[] = {value.min, value.max};
    if (!edit_row(label, ends, range)) return false;
    // The end that is moved pushes the other before it.
    const bool moved_min = ends[0] != value.min;
    value = {moved_min ? ends[0] : std::min(ends[0], ends[1]), moved_min ? std::max(ends[0], ends[1]) : ends[1]};
    return true;
}

bool edit(const char* label, Vec2d& value, Range range) {
    double both[] = {value.x, value.z};
    const bool changed = ImGui::DragScalarN(label, ImGuiDataType_Double, both, 2, 0.05F, &range.min, &range.max, "%.2f",
                                            ImGuiSliderFlags_AlwaysClamp);
    value = {both[0], both[1]};
    return changed;
}

bool edit(const char* label, Rgb& value, Range /*range*/) {
    float shown[] = {value.r, value.g, value.b};
    for (float& channel : shown) channel = std::pow(channel, 1 / display_gamma);
    if (!ImGui::ColorEdit3(label, shown)) return false;
    for (float& channel : shown) channel = std::pow(channel, display_gamma);
    value = {shown[0], shown[1], shown[2]};
    return true;
}

bool edit(const char* label, PerQuality<double>& value, Range range, int quality) {
    return edit_row(label, value.levels, range, quality);
}

bool edit(const char* label, PerQuality<Cull>& value, Range range, int quality) {
    bool changed = false;
    ImGui::BeginGroup();
    for (const auto& [suffix, member] : {std::pair{" start", &Cull::start}, {" end", &Cull::end}}) {
        PerQuality<double> row;
        for (int level = 0; level < quality_levels; ++level) row[level] = value[level].*member;
        if (!edit((label + std::string(suffix)).c_str(), row, range, quality)) continue;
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
