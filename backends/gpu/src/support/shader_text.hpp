// Puts a shader together from the files that were embedded at build time.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace sward::gpu {

/// A file has no #version line. In it, `#include "name"` inserts another embedded file, once, and `#include "host"`
/// inserts `host`, whose #extension lines go before the file.
struct ShaderSource {
    std::string_view file;
    std::string defines{};  ///< Whole lines, put before the file.
    std::string host{};

    bool operator==(const ShaderSource&) const = default;
};

/// Numbers each file as a source string, so that a line in a compiler's log can be found. The host's is 0.
class ShaderText {
public:
    /// `preamble` has the #version line, and defines what differs between APIs: the layout qualifiers SWARD_UNIFORMS,
    /// SWARD_STORAGE(slot), SWARD_TEXTURE(slot), SWARD_TEXELS(slot) and SWARD_IMAGE; SWARD_LOCATION(n) for a varying;
    /// and SWARD_VERTEX, SWARD_INSTANCE and SWARD_BASE_INSTANCE.
    ShaderText(std::string preamble, const ShaderSource& source);

    [[nodiscard]] const std::string& text() const { return text_; }
    /// Which number is which file.
    [[nodiscard]] std::string legend() const;

private:
    void mark(std::size_t line, std::size_t source);
    void include(std::string_view name);

    std::string host_;
    std::string text_;
    std::vector<std::string_view> files_;
};

}  // namespace sward::gpu
