// Exclusions, the condition and queries.
#include "sward/canopy.hpp"
#include "sward/condition.hpp"
#include "system.hpp"

namespace sward::c {
namespace {

Shape outline_of(const sward_shape& shape) {
    check_choice(shape.kind, SWARD_POLYGON, "shape->kind");
    const bool smooth = shape.smooth != 0;
    if (smooth && shape.kind < SWARD_POLYLINE) throw Failure("shape->smooth must be 0 for a circle or a box");
    if (shape.kind == SWARD_CIRCLE) return Circle{from_c(shape.centre), shape.radius};
    if (shape.kind == SWARD_BOX) return RotatedBox{from_c(shape.centre), from_c(shape.half_size), shape.yaw};
    std::vector<Vec2d> points;
    for (const sward_vec2& point : array_of(shape.points, shape.point_count, "shape->points")) {
        points.push_back(from_c(point));
    }
    if (shape.kind == SWARD_POLYLINE) return Polyline{std::move(points), 2 * shape.radius, smooth};
    return Polygon{std::move(points), smooth};
}

Footprint footprint_of(const sward_shape* from) {
    const sward_shape shape = read_struct(from, "shape");
    return {outline_of(shape), shape.soft_edge, strings_of(shape.types, shape.type_count, "shape->types")};
}

Footprint sharp_footprint_of(const sward_shape* from) {
    Footprint footprint = footprint_of(from);
    if (footprint.soft_edge != 0) throw Failure("shape->soft_edge must be 0: a query has none");
    return footprint;
}

std::span<const std::byte> bytes_of(const void* bytes, std::size_t size) {
    return array_of(static_cast<const std::byte*>(bytes), size, "bytes");
}

Plant plant_from(const sward_plant& plant) {
    return {.id = {VarietyId{plant.variety}, {plant.cell_x, plant.cell_z}, plant.slot},
            .position = from_c(plant.position),
            .normal = {plant.normal[0], plant.normal[1], plant.normal[2]},
            .yaw = plant.yaw,
            .scale = plant.scale,
            .weight = plant.weight,
            .tint = plant.tint,
            .phase = plant.phase,
            .rank = plant.rank};
}

}  // namespace

sward_plant to_c(const Plant& plant) {
    return {.variety = static_cast<std::uint64_t>(plant.id.variety),
            .cell_x = plant.id.cell.x,
            .cell_z = plant.id.cell.z,
            .slot = plant.id.slot,
            .normal = {plant.normal.x, plant.normal.y, plant.normal.z},
            .position = {plant.position.x, plant.position.y, plant.position.z},
            .yaw = plant.yaw,
            .scale = plant.scale,
            .weight = plant.weight,
            .tint = plant.tint,
            .phase = plant.phase,
            .rank = plant.rank};
}

}  // namespace sward::c

using namespace sward::c;

sward_result sward_set_exclusion(sward_system system, uint64_t id, const sward_shape* shape) {
    return guarded("sward_set_exclusion", [&] {
        sward::Footprint where = footprint_of(shape);
        require(find<SystemObject>(system)->set_exclusion(
            sward::ExclusionId{id}, {std::move(where.shape), std::move(where.types), where.soft_edge}));
    });
}

sward_result sward_remove_exclusion(sward_system system, uint64_t id) {
    return guarded("sward_remove_exclusion",
                   [&] { require(find<SystemObject>(system)->remove_exclusion(sward::ExclusionId{id})); });
}

sward_result sward_set_time(sward_system system, double seconds) {
    return guarded("sward_set_time", [&] { require(find<SystemObject>(system)->condition().set_time(seconds)); });
}

sward_result sward_set_regrowth(sward_system system, const uint64_t* variety, double seconds) {
    return guarded("sward_set_regrowth", [&] {
        const auto object = find<SystemObject>(system);
        require(variety != nullptr ? object->condition().set_regrowth(sward::VarietyId{*variety}, seconds)
                                   : object->condition().set_regrowth(seconds));
    });
}

sward_result sward_cut(sward_system system, const sward_shape* where, double height, double* plants) {
    return guarded("sward_cut", [&] {
        const sward::Harvest harvest =
            require(find<SystemObject>(system)->condition().cut(footprint_of(where), height));
        if (plants == nullptr) return;
        *plants = 0;
        for (const sward::Clipping& clipping : harvest.clippings) *plants += clipping.plants;
    });
}

sward_result sward_mark(sward_system system, const sward_shape* where, int32_t kind, double amount) {
    return guarded("sward_mark", [&] {
        const auto object = find<SystemObject>(system);
        sward::Condition& condition = object->condition();
        const sward::Footprint footprint = footprint_of(where);
        check_choice(kind, SWARD_CLEAR, "kind");
        switch (kind) {
            case SWARD_BURN: return require(condition.burn(footprint, amount));
            case SWARD_DRYNESS: return require(condition.set_dryness(footprint, amount));
            case SWARD_HEIGHT_SCALE: return require(condition.set_height_scale(footprint, amount));
            default: return require(condition.clear(footprint));
        }
    });
}

sward_result sward_tint(sward_system system, const sward_shape* where, const float colour[3], double amount) {
    return guarded("sward_tint", [&] {
        given(colour, "colour");
        const sward::Rgb tint{colour[0], colour[1], colour[2]};
        require(find<SystemObject>(system)->condition().set_tint(footprint_of(where), tint, amount));
    });
}

sward_result sward_condition_at(sward_system system, double x, double z, uint64_t variety, sward_condition* condition) {
    return guarded("sward_condition_at", [&] {
        const auto at = require(find<SystemObject>(system)->condition().at({x, z}, sward::VarietyId{variety}));
        write_struct<sward_condition>({.cut = at.cut,
                                       .cut_height = at.cut_height,
                                       .burn = at.burn,
                                       .burn_age = at.burn_age,
                                       .dryness = at.dryness,
                                       .height_scale = at.height_scale,
                                       .tint_amount = at.tint_amount,
                                       .tint = {at.tint.r, at.tint.g, at.tint.b}},
                                      condition, "condition");
    });
}

sward_result sward_condition_save(sward_system system, const sward_rect* rect, const void** bytes, size_t* size) {
    return guarded("sward_condition_save", [&] {
        auto& saved = kept_for_thread<std::vector<std::byte>, sward_condition_save>();
        const auto object = find<SystemObject>(system);
        saved = require(rect != nullptr ? object->condition().save(from_c(*rect)) : object->condition().save());
        *given(bytes, "bytes") = saved.data();
        *given(size, "size") = saved.size();
    });
}

sward_result sward_condition_load(sward_system system, const void* bytes, size_t size) {
    return guarded("sward_condition_load",
                   [&] { require(find<SystemObject>(system)->condition().load(bytes_of(bytes, size))); });
}

sward_result sward_condition_changes(sward_system system, uint64_t version[2], const void** bytes, size_t* size) {
    return guarded("sward_condition_changes", [&] {
        auto& changes = kept_for_thread<std::vector<std::byte>, sward_condition_changes>();
        const auto object = find<SystemObject>(system);
        if (given(version, "version")[1] > UINT32_MAX) throw Failure("version is not one that Sward gave out");
        changes = require(object->condition().changes_since({version[0], static_cast<uint32_t>(version[1])}));
        *given(bytes, "bytes") = changes.data();
        *given(size, "size") = changes.size();
        version[0] = object->condition().version().edits;
        version[1] = object->condition().version().history;
    });
}

sward_result sward_condition_apply(sward_system system, const void* bytes, size_t size) {
    return guarded("sward_condition_apply",
                   [&] { require(find<SystemObject>(system)->condition().apply_changes(bytes_of(bytes, size))); });
}

sward_result sward_plants_in(sward_system system, const sward_shape* shape, int32_t quality, const sward_plant** plants,
                             size_t* count) {
    return guarded("sward_plants_in", [&] {
        auto& kept = kept_for_thread<std::vector<sward_plant>, sward_plants_in>();
        sward::Footprint where = sharp_footprint_of(shape);
        const auto found = require(
            find<SystemObject>(system)->plants_in(where.shape, {.types = std::move(where.types), .quality = quality}));
        std::vector<sward_plant> converted;
        converted.reserve(found.size());
        for (const sward::Plant& plant : found) converted.push_back(to_c(plant));
        kept = std::move(converted);
        *given(plants, "plants") = kept.data();
        *given(count, "count") = kept.size();
    });
}

sward_result sward_digest(const sward_plant* plants, size_t count, uint64_t* digest) {
    return guarded("sward_digest", [&] {
        sward::Digest sum;
        for (const sward_plant& plant : array_of(plants, count, "plants")) sum.add(plant_from(plant));
        *given(digest, "digest") = sum.value();
    });
}

sward_result sward_cover_at(sward_system system, double x, double z, int32_t quality, double* per_square_metre) {
    return guarded("sward_cover_at", [&] {
        const sward::Cover cover = require(find<SystemObject>(system)->cover_at({x, z}, {.quality = quality}));
        *given(per_square_metre, "per_square_metre") = cover.per_square_metre;
    });
}

sward_result sward_grass_height(sward_system system, double x, double z, double* height) {
    return guarded("sward_grass_height",
                   [&] { *given(height, "height") = require(find<SystemObject>(system)->canopy().height_at({x, z})); });
}

sward_result sward_raycast(sward_system system, const sward_vec3* from, const sward_vec3* to, double* distance) {
    return guarded("sward_raycast", [&] {
        const auto object = find<SystemObject>(system);
        const auto hit = require(object->canopy().raycast(from_c(*given(from, "from")), from_c(*given(to, "to"))));
        *given(distance, "distance") = hit ? hit->distance : -1;
    });
}

sward_result sward_hidden(sward_system system, const sward_vec3* from, const sward_vec3* to, double* share) {
    return guarded("sward_hidden", [&] {
        const auto object = find<SystemObject>(system);
        *given(share, "share") =
            require(object->canopy().hidden(from_c(*given(from, "from")), from_c(*given(to, "to"))));
    });
}
