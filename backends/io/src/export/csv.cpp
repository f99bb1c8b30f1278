#include <algorithm>
#include <cmath>

#include "export/format.hpp"
#include "text.hpp"

namespace sward::io {
namespace {

bool beyond_ascii(char letter) { return static_cast<unsigned char>(letter) >= 0x80; }

/// Whether a spreadsheet would take the name for a formula, a number, a date or a truth value.
bool would_be_converted(std::string_view name) {
    const std::string lower = lower_case(name);
    const std::size_t letters = std::min(lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz"), lower.size());
    if (letters == 0) return !lower.empty() && !beyond_ascii(lower[0]);
    if (lower == "true" || lower == "false") return true;
    // "Mar-1" and "SEPT2" become dates.
    constexpr std::string_view months =
        " january february march april may june july august september october november december";
    return letters >= 3 && letters < lower.size() && months.find(' ' + lower.substr(0, letters)) != std::string::npos &&
           lower.find_first_not_of("0123456789 -/.,", letters) == std::string::npos;
}

std::string field_for(std::string_view name) {
    std::string field = would_be_converted(name) ? text('\'', name) : std::string(name);
    if (field.find_first_of(",;\"\t\r\n") == std::string::npos && !field.ends_with(' ')) return field;
    std::string quoted = "\"";
    for (const char letter : field) quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
}

/// A comma and the value to four decimals. Several times faster than formatting a double.
char* put_number(char* out, double value) {
    *out++ = ',';
    const long long steps = std::llround(value * 1e4);
    if (steps < 0) *out++ = '-';
    const long long size = std::abs(steps);
    out = std::to_chars(out, out + 20, size / 10'000).ptr;
    *out++ = '.';
    for (const int place : {1000, 100, 10, 1}) *out++ = static_cast<char>('0' + size / place % 10);
    return out;
}

class Csv final : public ExportFormat {
public:
    Csv(const std::filesystem::path& path, const std::vector<ExportedVariety>& varieties) : output_(path) {
        bool plain = true;
        for (const ExportedVariety& variety : varieties) {
            names_.push_back(field_for(variety.name));
            variants_.push_back(variety.look.mesh ? variant_count(*variety.look.mesh) : 1);
            // Built-in plants may gain variants in any release, and a world keeps its columns.
            has_variants_ = has_variants_ || (variants_.back() > 1 && !variety.is_builtin);
            plain = plain && std::none_of(variety.name.begin(), variety.name.end(), beyond_ascii);
        }
        // Excel reads UTF-8 only after a byte-order mark. Scripts trip over one, so it is there only when needed.
        if (!plain) output_.write("\xEF\xBB\xBF");
        output_.write("variety,x,y,z,yaw,scale,nx,ny,nz,tint,phase");
        output_.write(has_variants_ ? ",variant\n" : "\n");
    }

    void add(std::size_t variety, const PatchFrame& frame, std::span<const Instance> instances) override {
        for (const Instance& instance : instances) {
            const Plant plant = decode(frame, instance);
            char numbers[320];
            char* end = numbers;
            for (const double value : {plant.position.x, plant.position.y, plant.position.z})
                end = put_number(end, value);
            for (const float value :
                 {plant.yaw, plant.scale, plant.normal.x, plant.normal.y, plant.normal.z, plant.tint, plant.phase}) {
                end = put_number(end, value);
            }
            rows_.append(names_[variety]).append(numbers, end);
            if (has_variants_) rows_ += text(',', variant_of(instance, variants_[variety]));
            rows_ += '\n';
            if (rows_.size() >= std::size_t{1} << 16) flush();
        }
    }

    void finish() override {
        flush();
        output_.commit();
    }

private:
    void flush() {
        output_.write(rows_);
        rows_.clear();
    }

    Output output_;
    std::vector<std::string> names_;
    std::vector<std::uint32_t> variants_;  ///< How many each variety has.
    bool has_variants_ = false;
    std::string rows_;
};

}  // namespace

std::unique_ptr<ExportFormat> make_csv(const std::filesystem::path& path,
                                       const std::vector<ExportedVariety>& varieties) {
    return std::make_unique<Csv>(path, varieties);
}

}  // namespace sward::io
