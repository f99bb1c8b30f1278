#include "tools/file_dialog.hpp"

#include <algorithm>
#include <utility>

#include "tools/widgets.hpp"

namespace sward::viewer {

Result<std::vector<FolderEntry>> list_folder(const std::filesystem::path& folder,
                                             std::span<const std::string_view> extensions) {
    std::vector<FolderEntry> entries;
    std::error_code failure;
    for (std::filesystem::directory_iterator entry(folder, failure), end; !failure && entry != end;
         entry.increment(failure)) {
        std::error_code broken_link;
        const bool is_folder = entry->is_directory(broken_link);
        std::string name = entry->path().filename().string();
        const bool wanted = std::ranges::count(extensions, lower_case(entry->path().extension().string())) > 0;
        if (!name.starts_with('.') && (is_folder || wanted)) entries.push_back({std::move(name), is_folder});
    }
    if (failure) return Error{folder.string() + ": " + failure.message()};
    std::ranges::sort(entries, {},
                      [](const FolderEntry& entry) { return std::pair{!entry.is_folder, lower_case(entry.name)}; });
    return entries;
}

void FileDialog::open(const std::filesystem::path& folder, std::span<const std::string_view> extensions) {
    extensions_ = extensions;
    opening_ = true;
    std::error_code gone;
    go_to(is_directory(folder_, gone) ? folder_ : is_directory(folder, gone) ? folder : ".");
}

std::optional<std::filesystem::path> FileDialog::go_to(const std::filesystem::path& path) {
    std::error_code unreadable;
    if (is_regular_file(path, unreadable)) return path;
    Result<std::vector<FolderEntry>> entries = list_folder(path, extensions_);
    problem_ = entries ? "" : entries.error().message;
    if (!entries) return std::nullopt;
    folder_ = canonical(path, unreadable);
    entries_ = *std::move(entries);
    entered_ = true;
    return std::nullopt;
}

std::optional<std::filesystem::path> FileDialog::show_entries() {
    if (!ImGui::BeginListBox("##entries", {-1, -ImGui::GetFrameHeightWithSpacing()})) return std::nullopt;
    if (std::exchange(entered_, false)) ImGui::SetScrollY(0);
    std::optional<std::filesystem::path> clicked;
    ImGuiListClipper visible;
    for (visible.Begin(static_cast<int>(entries_.size())); visible.Step();) {
        for (int i = visible.DisplayStart; i < visible.DisplayEnd; ++i) {
            const FolderEntry& entry = entries_[static_cast<std::size_t>(i)];
            if (list_row(i, entry.is_folder ? entry.name + "/" : entry.name, false)) clicked = folder_ / entry.name;
        }
    }
    if (entries_.empty()) hint("There is nothing to choose here.");
    ImGui::EndListBox();
    return clicked;
}

std::optional<std::filesystem::path> FileDialog::show(const char* title) {
    if (std::exchange(opening_, false)) ImGui::OpenPopup(title);
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({std::min(em(34), screen.x - em(1)), std::min(em(26), screen.y - em(1))});
    if (!ImGui::BeginPopup(title)) return std::nullopt;

    heading(title);
    std::optional<std::filesystem::path> wanted;
    if (ImGui::Button("Up")) wanted = folder_.parent_path();
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    if (std::string typed = folder_.string(); edit_text("##path", typed, true)) wanted = folder_ / typed;
    explain("Type a folder or a file, then Enter.");
    if (auto clicked = show_entries()) wanted = std::move(clicked);

    std::optional<std::filesystem::path> chosen = wanted ? go_to(*wanted) : std::nullopt;
    if (ImGui::Button("Cancel (Esc)") || chosen) ImGui::CloseCurrentPopup();
    ImGui::SameLine();
    std::string kinds;
    for (const std::string_view extension : extensions_) kinds.append(extension).append(" ");
    ImGui::TextDisabled("%s", (problem_.empty() ? kinds : problem_).c_str());
    ImGui::EndPopup();
    return chosen;
}

}  // namespace sward::viewer
