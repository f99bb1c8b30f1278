#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace sward::io {

std::string bytes_of_data_uri(std::string_view uri);

/// The file that a glTF names. Exporters disagree on escapes, so where the standard's reading names no file, a `+` is
/// tried as a space and then a `%` as itself.
std::filesystem::path file_of_uri(const std::filesystem::path& folder, std::string_view uri);

}  // namespace sward::io
