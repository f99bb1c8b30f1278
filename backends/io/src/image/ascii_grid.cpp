// ESRI's ASCII grid: lines of a keyword and a number, and then the samples from north to south.
// A host may have another version of this header-only library, so ours gets a namespace of its own.
#define fast_float sward_fast_float
#include <fast_float/fast_float.h>
#undef fast_float

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <sstream>

#include "failure.hpp"
#include "image/decoder.hpp"

namespace sward::io {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

bool is_grid_keyword(std::string_view word) {
    constexpr std::array keywords{"ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
                                  "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};
    return std::ranges::find(keywords, lower_case(word)) != keywords.end();
}

bool is_space(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

/// Reads a text word by word.
class Tokenizer {
public:
    explicit Tokenizer(Input& input) : input_(input) {
        advance();
        if (word_.starts_with(utf8_mark)) word_.erase(0, utf8_mark.size());
        if (word_.empty()) advance();
    }

    /// Empty at the end.
    const std::string& word() const { return word_; }

    void advance() {
        constexpr std::size_t longest = 400;  // The largest double, written in full.
        word_.clear();
        for (; has_more() && is_space(block_[at_]); ++at_) {
            if (block_[at_] == '\n') ++line_;
        }
        for (; has_more() && !is_space(block_[at_]); ++at_) {
            if (word_.size() == longest) refuse("is not a number");
            word_ += block_[at_];
        }
    }

    double take_number() {
        if (word_.empty()) input_.fail_truncated();
        // Some programs write the decimal comma of their locale.
        const std::size_t comma = word_.find(',');
        if (comma != std::string::npos) word_[comma] = '.';
        const char* const end = word_.data() + word_.size();
        double value = std::numeric_limits<double>::quiet_NaN();
        const auto [stop, error] = sward_fast_float::from_chars(word_.data() + (word_[0] == '+' ? 1 : 0), end, value);
        // One that a double cannot hold is some program's no-data value, and is left so.
        if ((stop != end || error == std::errc::invalid_argument) && word_ != "*" && lower_case(word_) != "null") {
            if (comma != std::string::npos) word_[comma] = ',';
            refuse("is not a number");
        }
        advance();
        return value;
    }

    template <class... Parts>
    [[noreturn]] void refuse(const Parts&... parts) const {
        fail("line ", line_, ": ", excerpt(word_), ' ', parts...);
    }

private:
    bool has_more() {
        if (at_ < count_) return true;
        at_ = 0;
        count_ = input_.read_some(block_.data(), block_.size());
        return count_ > 0;
    }

    Input& input_;
    std::vector<char> block_ = std::vector<char>(std::size_t{1} << 16);
    std::size_t at_ = 0;
    std::size_t count_ = 0;
    std::uint64_t line_ = 1;
    std::string word_;
};

class GridHeader {
public:
    explicit GridHeader(Tokenizer& words) {
        while (is_grid_keyword(words.word())) {
            const std::string keyword = lower_case(words.word());
            if (values_.contains(keyword)) words.refuse("is given twice");
            words.advance();
            values_[keyword] = words.take_number();
        }
    }

    std::optional<double> operator[](const std::string& keyword) const {
        const auto found = values_.find(keyword);
        return found == values_.end() ? std::nullopt : std::optional(found->second);
    }

    std::int64_t count(const std::string& keyword) const {
        const double value = (*this)[keyword].value_or(-1);
        if (!(value >= 0 && value < 1e15) || value != std::floor(value))
            fail("the ASCII grid needs a whole number for ", keyword);
        return static_cast<std::int64_t>(value);
    }

    double cell(const std::string& keyword) const {
        const double value = (*this)[keyword].value_or((*this)["cellsize"].value_or(0));
        if (!(value > 0)) fail("the ASCII grid needs a cellsize above 0");
        return value;
    }

    double centre(char axis, double cell, std::uint32_t cells) const {
        if (const auto first = (*this)[text(axis, "llcenter")]) return *first + cell * (cells - 1) / 2;
        return (*this)[text(axis, "llcorner")].value_or(0) + cell * cells / 2;
    }

    /// As a scan's or a terrain tool's does. In degrees, that is open sea.
    bool starts_at_origin() const {
        return std::ranges::all_of(std::array{"xllcorner", "yllcorner", "xllcenter", "yllcenter"},
                                   [this](const char* keyword) { return (*this)[keyword].value_or(0) == 0; });
    }

private:
    std::map<std::string, double> values_;
};

/// Arc/Info's older .prj, which PROJ does not read: lines of a keyword and a value.
std::optional<Crs> crs_of_arc_info(const std::string& prj) {
    std::map<std::string, std::string> values;
    std::istringstream lines(lower_case(prj));
    for (std::string line, keyword; std::getline(lines, line);) {
        if (std::istringstream words(line); words >> keyword) words >> values[keyword];
    }
    const auto length = [](const std::string& unit) -> std::optional<double> {
        if (unit == "meters") return 1.0;
        if (unit == "feet") return metres_per_survey_foot;
        const double per_metre = parse_number(unit).value_or(0);
        return per_metre > 0 ? std::optional(1 / per_metre) : std::nullopt;
    };
    const std::string& projection = values["projection"];
    if (projection.empty() || projection == "mercator") return std::nullopt;  // Its stretch would go unnoticed.
    Crs crs{.unit = length(values["units"]), .height_unit = length(values["zunits"])};
    if (projection == "geographic") {
        crs.geographic.emplace();
        crs.unit = values["units"] == "ds" ? 1.0 / 3600 : 1.0;
    }
    return crs;
}

/// From the .prj file beside the grid, or failing that from the grid's own numbers.
Crs crs_of_grid(const std::filesystem::path& path, const GridHeader& keys, const PixelGrid& grid, ImageHeader& header) {
    const std::filesystem::path prj = locate(path.parent_path(), text(path.stem(), ".prj"));
    if (std::error_code error; !path.empty() && std::filesystem::exists(prj, error)) {
        header.files.push_back(prj);
        const std::string wkt = within(prj, [&] { return Input(prj).read_all(1 << 16); });
        if (const auto crs = crs_of_text(wkt.substr(wkt.starts_with(utf8_mark) ? utf8_mark.size() : 0))) return *crs;
        if (const auto crs = crs_of_arc_info(wkt)) return *crs;
        header.notes.push_back(text(prj.filename(), " is not well-known text, and is ignored"));
    }
    constexpr double finest_in_metres = 0.05;
    const bool degrees =
        grid.size[1] < finest_in_metres && std::abs(grid.centre_easting) <= 360 && std::abs(grid.centre_northing) < 90;
    if (!degrees || keys.starts_at_origin()) return {};
    header.notes.emplace_back("no .prj file names its unit; its cellsize and corner look like degrees");
    return {.geographic = Ellipsoid{}};
}

}  // namespace

bool starts_ascii_grid(std::string_view start) {
    if (start.starts_with(utf8_mark)) start.remove_prefix(utf8_mark.size());
    const auto first = std::ranges::find_if_not(start, is_space);
    return is_grid_keyword({first, std::find_if(first, start.end(), is_space)});
}

void decode_ascii_grid(Input& input, const ImageOptions&, ImageSink& sink) {
    Tokenizer words(input);
    const GridHeader keys(words);
    check_image_size(keys.count("ncols"), keys.count("nrows"));
    ImageHeader header{.format = "ESRI ASCII grid",
                       .width = static_cast<std::uint32_t>(keys.count("ncols")),
                       .height = static_cast<std::uint32_t>(keys.count("nrows")),
                       .type = SampleType::f64,
                       .no_data = keys["nodata_value"]};
    if (std::uint64_t{2} * header.width * header.height > input.size()) {
        fail("the file is truncated: ", input.size(), " bytes cannot hold ", header.width, " x ", header.height,
             " numbers");
    }
    PixelGrid grid{.size = {keys.cell("dx"), keys.cell("dy")}};
    grid.centre_easting = keys.centre('x', grid.size[0], header.width);
    grid.centre_northing = keys.centre('y', grid.size[1], header.height);
    const Crs crs = crs_of_grid(input.path(), keys, grid, header);
    header.georeference = georeference_of(grid, crs, "its header");
    header.georeference->scale = crs.height_unit.value_or(1);
    note_unit_of_heights(crs, header.height_notes);
    if (!sink.begin(header)) return;

    std::vector<double> row(header.width);
    for (std::uint32_t y = 0; y < header.height; ++y) {
        for (double& sample : row) sample = words.take_number();
        sink.write({.samples = row.data(), .y = y, .count = header.width});
    }
    if (!words.word().empty())
        words.refuse("comes after the ", header.width, " x ", header.height, " numbers that ncols and nrows promise");
}

}  // namespace sward::io
