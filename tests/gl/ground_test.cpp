// A ground that is moved and turned, which only the backend's own intake can ask for.
#include <glm/ext/matrix_transform.hpp>

#include "gl/rig.hpp"
#include "store/intake.hpp"

namespace sward::testing {
namespace {

using MovedGround = GlTest;

void place(Meadow& meadow, const gpu::RigidTransform& transform) {
    static_cast<gpu::Intake&>(*meadow.backend.renderer()).set_transform(transform);
}

gpu::RigidTransform turned(double degrees, const glm::dvec3& axis, const glm::dvec3& translation) {
    return {glm::dmat3(glm::rotate(glm::dmat4(1), glm::radians(degrees), axis)), translation};
}

/// The same camera, carried along with the ground.
gl::CameraView carried(gl::CameraView view, const gpu::RigidTransform& transform) {
    const glm::dvec3 eye = transform.to_world({view.pose.position.x, view.pose.position.y, view.pose.position.z});
    view.pose.position = {eye.x, eye.y, eye.z};
    gl::Matrix& matrix = view.pose.view;
    for (std::size_t row = 0; row < 3; ++row) {
        const glm::vec3 axis = transform.rotation * glm::dvec3(matrix[row], matrix[4 + row], matrix[8 + row]);
        for (int i = 0; i < 3; ++i) matrix[4 * static_cast<std::size_t>(i) + row] = axis[i];
    }
    return view;
}

TEST_F(MovedGround, LooksTheSameToACameraThatMovesWithIt) {
    Meadow meadow;
    meadow.sow(level_ground(32), {.density = 12, .cull = Cull{12, 16}}, {.width = 0.08F, .thin_distance = 5});
    meadow.sow(level_ground(32), {.density = 0.3}, plain_look(panel(0.4F, 1)));
    const gl::DrawOptions options = unlit(meadow.backend);
    const gl::CameraView view = view_from({3, 2, 5}, {0, 0, 0}, {.depth = fine_depth});
    const Image at_home = meadow.picture(view, options);
    const gl::CameraStats home = meadow.stats();
    ASSERT_GT(at_home.covered(), 3000);

    for (const gpu::RigidTransform& transform :
         {turned(0, {0, 1, 0}, {900'000, 40, -7}), turned(115, {0, 1, 0}, {30, 0, 0}),
          turned(70, {1, 0.3, 2}, {5, 60, 9})}) {
        place(meadow, transform);
        // Shaped plants are rounded to 8 bits in the world's axes, which moves some edges by a pixel.
        EXPECT_LT(differing(at_home, meadow.picture(carried(view, transform), options), 0.02F),
                  0.04 * at_home.covered());
        EXPECT_NEAR(static_cast<double>(meadow.stats().drawn), static_cast<double>(home.drawn), 2);
        EXPECT_GT(differing(at_home, meadow.picture(view, options), 0.02F), 0.9 * at_home.covered());
    }
}

TEST_F(MovedGround, WindStillBlowsTheWorldsWay) {
    Meadow meadow;
    Look look = even_blades();
    look.width = 0.2F;
    meadow.sow_one(look);
    meadow.frame.wind = {.direction = 90, .strength = 1, .gustiness = 0, .flutter = 0};
    for (const double degrees : {0, 90, 180}) {
        place(meadow, turned(degrees, {0, 1, 0}, {}));
        EXPECT_GT(meadow.picture(view_from({0, 5, 0}, {0, 0, 0}, flat_lens(2))).centroid().x, 64 + 8) << degrees;
    }
}

TEST_F(MovedGround, ItsMotionIsInTheMotionVectors) {
    Meadow meadow;
    meadow.sow_one(plain_look(panel(1, 1)));
    gl::CameraView view = view_from({0, 0.5, 5}, {0, 0.5, 0}, flat_lens(3));
    view.previous = view.pose;
    meadow.update();
    place(meadow, turned(0, {0, 1, 0}, {0.4, 0.3, 0}));
    // The picture is 4 m by 3.
    const glm::vec4 motion = meadow.picture(view, {.pass = gl::Pass::motion}).mean();
    EXPECT_NEAR(motion.x, 0.1, 1e-3);
    EXPECT_NEAR(motion.y, 0.1, 1e-3);
    EXPECT_NEAR(meadow.picture(view, {.pass = gl::Pass::motion}).mean().x, 0, 1e-4);
}

}  // namespace
}  // namespace sward::testing
