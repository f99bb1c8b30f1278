#pragma once

#include <map>
#include <string>
#include <string_view>

#include "world/document.hpp"

namespace sward::io {

/// What a person wrote around one key or table header.
struct Comment {
    std::string above;   ///< Whole lines.
    std::string beside;  ///< With the blanks before it.
};

/// The keys of a world file and their comments, so that a save can put both back.
struct Comments {
    /// By path: the keys from the root down, each after a '/', with a list's tables under their names or indices.
    std::map<std::string, Comment> of_keys;
    std::string at_end;
};

Comments collect_comments(std::string_view toml, const Node& document);

}  // namespace sward::io
