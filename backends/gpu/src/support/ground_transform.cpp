#include <algorithm>

#include "support/rigid_transform.hpp"
#include "support/to_glm.hpp"
#include "sward/gpu/backend.hpp"
#include "sward/space.hpp"

namespace sward::gl {

Vec3d to_ground(const GroundTransform& transform, const Vec3d& world_point) {
    const glm::dvec3 point = gpu::rigid(transform).to_ground(gpu::to_glm(world_point));
    return {point.x, point.y, point.z};
}

Vec3d to_world(const GroundTransform& transform, const Vec3d& ground_point) {
    const glm::dvec3 point = gpu::rigid(transform).to_world(gpu::to_glm(ground_point));
    return {point.x, point.y, point.z};
}

GroundTransform ground_transform(const Space& space, const std::array<double, 16>& model) {
    const HostVec& origin = space.desc().origin;
    const Space local = space.shifted({-origin.x, -origin.y, -origin.z});
    GroundTransform transform;
    const auto set_column = [&](std::size_t column, const Vec3d& value, double last) {
        std::ranges::copy(std::array{value.x, value.y, value.z, last}, &transform.matrix[4 * column]);
    };
    constexpr std::array<Vec3d, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (std::size_t column = 0; column < axes.size(); ++column) {
        const HostVec axis = local.to_host(axes[column]);
        const auto row = [&](std::size_t i) {
            return model[i] * axis.x + model[4 + i] * axis.y + model[8 + i] * axis.z;
        };
        set_column(column, local.to_sward({row(0), row(1), row(2)}), row(3));
    }
    set_column(3, space.to_sward({model[12], model[13], model[14]}), model[15]);
    return transform;
}

}  // namespace sward::gl
