#include "image/tile_names.hpp"

#include "failure.hpp"
#include "folder_lock.hpp"

namespace sward::io {
namespace {

struct TileName {
    std::string set;  ///< The name without the numbers.
    TileKey place;
};

bool is_separator(char letter) { return letter == '_' || letter == '-' || letter == '.' || letter == ' '; }

/// Takes "x12" off the front.
bool take_index(std::string_view& rest, char axis, std::int32_t& index) {
    if (!rest.starts_with(axis)) return false;
    const auto [end, error] = std::from_chars(rest.data() + 1, rest.data() + rest.size(), index);
    rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
    return error == std::errc{};
}

std::optional<TileName> parse_tile_name(const std::filesystem::path& path) {
    const std::string name = lower_case(to_utf8(path.filename()));
    for (std::size_t at = name.size(); at-- > 0;) {
        if (at > 0 && !is_separator(name[at - 1])) continue;
        std::string_view rest = std::string_view(name).substr(at);
        const bool x_first = rest.starts_with('x');
        TileKey place;
        if (!take_index(rest, x_first ? 'x' : 'y', x_first ? place.x : place.z)) continue;
        if (!rest.empty() && is_separator(rest[0])) rest.remove_prefix(1);
        if (take_index(rest, x_first ? 'y' : 'x', x_first ? place.z : place.x))
            return TileName{text(name.substr(0, at), '/', rest), place};
    }
    return std::nullopt;
}

}  // namespace

std::map<TileKey, std::filesystem::path> find_tiles(const std::filesystem::path& path) {
    const std::optional<TileName> own = parse_tile_name(path);
    if (!own) return {};
    std::map<TileKey, std::filesystem::path> tiles{{own->place, path}};
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder_of(path), error), end; !error && entry != end;
         entry.increment(error)) {
        const std::optional<TileName> other = parse_tile_name(entry->path());
        if (!other || other->set != own->set) continue;
        const std::filesystem::path file = path.parent_path() / entry->path().filename();
        std::filesystem::path& chosen = tiles.try_emplace(other->place, file).first->second;
        // Of x1 and x01, the one that is spelt like the named file; and never by the folder's order.
        const auto rank = [&](const std::filesystem::path& one) {
            return std::tuple(one != path, one.native().size() != path.native().size(), one);
        };
        if (rank(file) < rank(chosen)) chosen = file;
    }
    return tiles;
}

}  // namespace sward::io
