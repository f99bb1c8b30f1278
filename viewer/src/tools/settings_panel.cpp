#include "tools/panels.hpp"
#include "tools/widgets.hpp"

namespace sward::viewer {
namespace {

bool edit_setting(const NamedSetting& setting, const std::string& label) {
    const char* unit = unit_of(setting.name, setting.help);
    return std::visit(
        [&]<class Value>(const Value& value) {
            if constexpr (std::is_same_v<Value, Choice>) {
                int index = value.index();
                const bool changed = choose(label.c_str(), index, value.words());
                value.choose(index);
                return changed;
            } else if (int count = setting.whole ? static_cast<int>(*value) : 0; setting.whole) {
                const bool changed = edit(label.c_str(), count, setting.range, unit);
                *value = static_cast<std::remove_pointer_t<Value>>(count);
                return changed;
            } else {
                return edit(label.c_str(), *value, setting.range, unit);
            }
        },
        setting.value);
}

}  // namespace

void show_settings(Session& session) {
    hint(
        "The light is saved with the world, and the rest last until the window closes. Point at one for its name, "
        "which --set takes.");
    ViewerSettings settings = session.settings();
    bool changed = false;
    std::string group;
    bool open = false;
    for (const NamedSetting& setting : list_settings(settings)) {
        const std::size_t dot = setting.name.find('.');
        if (setting.name.compare(0, dot, group) != 0) {
            group = setting.name.substr(0, dot);
            open = ImGui::CollapsingHeader(in_words(group).c_str(), ImGuiTreeNodeFlags_DefaultOpen);
        }
        if (!open) continue;
        changed |= edit_setting(setting, in_words(setting.name.substr(dot + 1)) + "##" + group);
        explain_key(setting.name, std::string(setting.help).c_str());
    }
    if (changed) session.set_settings(settings);
}

}  // namespace sward::viewer
