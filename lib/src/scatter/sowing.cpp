#include "scatter/sowing.hpp"

#include <cmath>

#include "support/trigonometry.hpp"

namespace sward::detail {
namespace {

constexpr Range row_spacings{0.1, 100};
constexpr double narrowest_row = 0.01;
constexpr double widest_row_share = 0.8;

double width_of(const Rows& rows) { return rows.width > 0 ? rows.width : rows.spacing / 5; }

Vec2d normal_of(const Rows& rows) {
    const SinCos angle = sin_cos(rows.direction);
    return {angle.cos, angle.sin};
}

std::uint64_t wrapped(double value) {
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(std::floor(value + 0.5)));
}

}  // namespace

void check_rows(Checks& checks, const Rows& rows) {
    if (rows.spacing != 0) checks.within("row_spacing", rows.spacing, row_spacings);
    checks.within("row_direction", rows.direction, {-360, 360});
    checks.within("row_offset", rows.offset, {-row_spacings.max, row_spacings.max});
    if (rows.width == 0) return;
    checks.within("row_width", rows.width, {narrowest_row, row_spacings.max});
    if (rows.spacing > 0 && rows.width > widest_row_share * rows.spacing * (1 + 1e-9)) {
        checks.fail("row_width (" + text_of(rows.width) + ") is over " + text_of(widest_row_share) +
                    " of row_spacing (" + text_of(rows.spacing) + ")");
    }
}

double slot_density_for(const Rows& rows, double density) {
    const double width = width_of(rows);
    // A slot is no wider than a row, or than the gap, so that each line of slots shows both.
    const double widest = std::min(width, rows.spacing - width);
    return std::max(density * rows.spacing / width, 1 / (widest * widest));
}

std::uint32_t most_candidates(const Placement& placement) {
    const double side = placement.slots_per_side;
    if (placement.rows.spacing == 0) return static_cast<std::uint32_t>(side * side);
    // Each line of slots may cut a row at both its ends, and each row's last lane may be one plant over its share.
    const double rows = 1.5 * placement.grid.cell_size / placement.rows.spacing;
    const double lanes = 1.5 * placement.sown_share * placement.rows.spacing * side / placement.grid.cell_size;
    const double most = placement.sown_share * side * side + 2 * lanes * side + 2 * rows + 4;
    return static_cast<std::uint32_t>(std::min(most, side * side));
}

std::optional<Sowing> Sowing::of(const Placement& placement, Cell cell) {
    const Rows& rows = placement.rows;
    if (rows.spacing == 0) return std::nullopt;
    Sowing sowing;
    const Vec2d normal = normal_of(rows);
    sowing.across_x_ = std::abs(normal.x) >= std::abs(normal.z);
    const double major = sowing.across_x_ ? normal.x : normal.z;
    const double sign = major > 0 ? 1 : -1;
    const double per_metre = static_cast<double>(turn) / rows.spacing;
    const double per_slot = per_metre * placement.grid.cell_size / placement.slots_per_side;
    const double across = sign * major * per_slot;
    const double along = sign * (sowing.across_x_ ? normal.z : normal.x) * per_slot;
    sowing.across_ = wrapped(across);
    sowing.along_ = wrapped(along);

    const double lanes = placement.sown_share * static_cast<double>(turn) / across;
    const double whole = std::floor(lanes);
    sowing.lanes_ = static_cast<std::uint64_t>(whole);
    sowing.last_share_ = static_cast<std::uint32_t>((lanes - whole) * 0x1p32);
    // In lanes, where the plants are on average. That goes on the row's own line.
    const double middle = whole > 0 ? (whole * whole / 2 + (lanes - whole) * (whole + 0.5)) / lanes : 0.5;

    const auto first_slot = [&](bool of_x) {
        return static_cast<std::uint64_t>(std::int64_t{of_x ? cell.x : cell.z} * placement.slots_per_side);
    };
    sowing.first_phase_ = wrapped((middle + 0.5) * across + 0.5 * along - sign * rows.offset * per_metre) +
                          first_slot(sowing.across_x_) * sowing.across_ + first_slot(!sowing.across_x_) * sowing.along_;
    sowing.first_along_ = static_cast<std::uint32_t>(first_slot(!sowing.across_x_));
    sowing.salt_ = cell_key(placement.grid.seed, placement.variety, {}).salt;
    return sowing;
}

RowProfile::RowProfile(const Placement& placement)
    : spacing_(placement.rows.spacing), normal_(normal_of(placement.rows)) {
    if (spacing_ == 0) return;
    const Grid& grid = placement.grid;
    const double slot = grid.cell_size / placement.slots_per_side / spacing_;
    offset_ = grid.origin.x * normal_.x + grid.origin.z * normal_.z + placement.rows.offset;
    width_ = std::max(placement.sown_share, slot * std::max(std::abs(normal_.x), std::abs(normal_.z)));
    scatter_ = std::max(slot * placement.jitter, 1e-6);
}

double RowProfile::in_rows(Vec2d point, double blur) const {
    const double strip = std::max(blur / spacing_, scatter_);
    if (strip >= 1) return 1;
    const double rows = (point.x * normal_.x + point.z * normal_.z - offset_) / spacing_;
    const double from_edge = rows - std::floor(rows) + width_ / 2;
    // How many rows' plants lie before a place.
    const auto before = [this](double place) {
        const double whole = std::floor(place);
        return whole + std::min((place - whole) / width_, 1.0);
    };
    return (before(from_edge + strip / 2) - before(from_edge - strip / 2)) / strip;
}

}  // namespace sward::detail
