#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <sward/result.hpp>

namespace sward::viewer {

struct FolderEntry {
    std::string name;
    bool is_folder = false;
    bool operator==(const FolderEntry&) const = default;
};

/// Its folders, and then its files that have one of the extensions, in any case. Hidden ones are left out.
Result<std::vector<FolderEntry>> list_folder(const std::filesystem::path& folder,
                                             std::span<const std::string_view> extensions);

/// Picks a file in a popup, while the window goes on drawing.
class FileDialog {
public:
    /// Shows it from the next `show`: where it was left, or the first time in `folder`. `extensions` must outlive it.
    void open(const std::filesystem::path& folder, std::span<const std::string_view> extensions);
    /// Call it on every frame. Returns the file on the one in which it is chosen.
    std::optional<std::filesystem::path> show(const char* title);

private:
    /// Enters a folder, and returns anything else.
    std::optional<std::filesystem::path> go_to(const std::filesystem::path& path);
    std::optional<std::filesystem::path> show_entries();

    std::span<const std::string_view> extensions_;
    std::filesystem::path folder_;
    std::vector<FolderEntry> entries_;
    std::string problem_;
    bool opening_ = false;
    bool entered_ = false;  ///< another folder, since the list was last shown
};

}  // namespace sward::viewer
