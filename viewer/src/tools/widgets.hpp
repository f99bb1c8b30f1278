// ImGui controls for Sward's own types. Each returns whether the user changed the value.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <imgui.h>

#include <sward/io/fields.hpp>
#include <sward/look.hpp>

#include "tools/overlays.hpp"
#include "tools/units.hpp"
#include "world/text.hpp"

namespace sward::viewer {

/// Lines of text in pixels, so that the panels follow the font's size.
inline float em(float count) { return count * ImGui::GetFontSize(); }

/// Left for the label beside a control, in `em`.
inline constexpr float label_width = 9.2F;

/// A tooltip for the last item.
void explain(const char* help);
void heading(const char* text);
/// Dim, and wrapped.
void hint(const char* text);
void legend(std::span<const LegendEntry> entries);
inline ImU32 packed(Colour colour) { return IM_COL32(colour[0], colour[1], colour[2], colour[3]); }

/// The width of one of `count` controls that share a line.
float share_of_line(int count);
/// A button that looks pressed while it is the chosen one.
bool option_button(const char* label, bool chosen, float width);
/// A line of a list, whose text may hold anything. `number` tells it from the others.
bool list_row(int number, const std::string& text, bool chosen);
/// With `on_enter`, the text changes only once it is finished.
bool edit_text(const char* label, std::string& text, bool on_enter = false, const char* placeholder = "");

// A single number is followed by its unit, and a row of them has it after the label.
bool edit(const char* label, bool& value, Range range = {}, const char* unit = "");
bool edit(const char* label, int& value, Range range, const char* unit = "");
bool edit(const char* label, float& value, Range range, const char* unit = "");
bool edit(const char* label, double& value, Range range, const char* unit = "");
bool edit(const char* label, Range& value, Range range, const char* unit = "");
bool edit(const char* label, Vec2d& value, Range range, const char* unit = "m");
bool edit(const char* label, Rgb& value, Range range, const char* unit = "");
// These stress the quality level that is shown.
bool edit(const char* label, PerQuality<double>& value, Range range, const char* unit, int quality);
bool edit(const char* label, PerQuality<Cull>& value, Range range, const char* unit, int quality);

/// A check box for whether there is a time, and then the time.
bool edit_regrowth(const char* label, std::optional<double>& seconds, const char* help);

/// A drop-down list for an enumeration whose values count from 0.
template <class Enum>
bool choose(const char* label, Enum& value, std::span<const char* const> names) {
    int index = static_cast<int>(value);
    const bool changed = ImGui::Combo(label, &index, names.data(), static_cast<int>(names.size()));
    value = static_cast<Enum>(index);
    return changed;
}

/// A check box that says whether `item` is in `list`.
template <class T>
bool edit_membership(const char* label, std::vector<T>& list, const T& item) {
    bool member = std::find(list.begin(), list.end(), item) != list.end();
    if (!ImGui::Checkbox(label, &member)) return false;
    std::erase(list, item);
    if (member) list.push_back(item);
    return true;
}

/// A tooltip for the last item, with its name in files or for --set.
void explain_key(const std::string& key, const char* help);

template <class Owner>
bool edit_field(const Field<Owner>& field, Owner& owner) {
    const std::string label = in_words(field.name);
    const auto edit_member = [&](auto member) {
        return edit(label.c_str(), owner.*member, {field.min, field.max}, unit_of(field.name, field.help));
    };
    const bool changed = std::visit(edit_member, field.member);
    explain_key(field.name, field.help);
    return changed;
}

template <class Owner>
bool edit_fields(std::span<const io::GrassField<Owner>> fields, Owner& owner, int quality) {
    bool changed = false;
    for (const io::GrassField<Owner>& field : fields) {
        const std::string label = in_words(field.name);
        const char* unit = unit_of(field.name, field.help);
        const auto edit_value = [&](auto* value) {
            if constexpr (requires { value->levels; }) {
                return edit(label.c_str(), *value, field.range, unit, quality);
            } else {
                return edit(label.c_str(), *value, field.range, unit);
            }
        };
        changed |= std::visit(edit_value, field.of(owner));
        explain_key(field.name, field.help);
    }
    return changed;
}

}  // namespace sward::viewer
