#include "cull/detail_requests.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include <glm/trigonometric.hpp>

#include "support/layout.hpp"

namespace sward::gpu {
namespace {

/// At 16:9 and 1080p, looking along -z.
CameraView lens_of(double degrees, const Vec3d& position = {}) {
    const auto cotangent = static_cast<float>(1 / std::tan(glm::radians(degrees / 2)));
    return {.pose = {.position = position,
                     .projection = {cotangent * 9 / 16, 0, 0, 0, 0, cotangent, 0, 0, 0, 0, -1, -1, 0, 0, -0.2F, 0}}};
}

class Requests : public ::testing::Test {
protected:
    Detail describe(const RigidTransform& transform = {}) const {
        const VarietyInfo varieties[] = {{.look = LookHandle{1}}, {.look = LookHandle{2}}};
        Detail detail{std::vector<Thinning>(2), {}};
        requests.describe(varieties, transform, detail);
        return detail;
    }

    DetailRequests requests;
    std::shared_ptr<const void> camera = std::make_shared<int>();
};

TEST_F(Requests, ThinningCoversJustThePlantsThatAreDrawn) {
    requests.set_look(LookHandle{1}, {.thin_distance = 30, .thinning = 1.5F});
    requests.set_settings({.detail_scale = 2});
    const auto expect_curve = [](const Thinning& thinning, const layout::LookRecord& look) {
        for (const float metres : {100.0F, 1000.0F}) {
            const double drawn = layout::kept_rank(look, metres) * layout::thinning_band;
            const double asked = std::pow(thinning.distance / metres, thinning.power);
            EXPECT_GT(asked, drawn);
            EXPECT_LT(asked, drawn * 1.01);
        }
    };
    expect_curve(describe().thinning[0], {.thin_distance = 60, .thinning = 1.5F});
    expect_curve(describe().thinning[1], {.thin_distance = 2 * Look{}.thin_distance, .thinning = Look{}.thinning});

    requests.set_look(LookHandle{1}, {.thinning = 0});
    EXPECT_EQ(describe().thinning[0].power, 0);
    requests.remove_look(LookHandle{1});
    EXPECT_EQ(describe().thinning[0], describe().thinning[1]);
    requests.set_settings({.detail = false});
    EXPECT_EQ(describe().thinning[0].power, 0);
}

TEST_F(Requests, AZoomedCameraAsksForItsFullDetailOnlyWhereItPoints) {
    requests.note_cull(camera, lens_of(55, {1, 2, 3}));
    ASSERT_EQ(describe().viewpoints.size(), 1U);
    EXPECT_NEAR(describe().viewpoints[0].detail_scale, 1, 1e-6);
    EXPECT_EQ(describe().viewpoints[0].cone, Cone{});

    requests.advance(0);
    requests.note_cull(camera, lens_of(10, {1, 2, 3}));
    const std::vector<Viewpoint> zoomed = describe().viewpoints;
    ASSERT_EQ(zoomed.size(), 2U);
    EXPECT_EQ(zoomed[0], (Viewpoint{{1, 2, 3}}));
    EXPECT_NEAR(zoomed[1].detail_scale, 5.95, 0.01);
    EXPECT_NEAR(zoomed[1].cone.axis.z, -1, 1e-9);
    // Its corners are 20.2 degrees apart.
    EXPECT_GT(zoomed[1].cone.angle, 22);
    EXPECT_LT(zoomed[1].cone.angle, 30);
}

TEST_F(Requests, ViewpointsAreInTheGroundsOwnCoordinates) {
    requests.note_cull(camera, lens_of(10, {110, 2, 0}));
    // The ground's x is the world's -z.
    const Viewpoint seen = describe({{0, 0, -1, 0, 1, 0, 1, 0, 0}, {100, 0, 0}}).viewpoints.at(1);
    EXPECT_EQ(seen.position, (Vec3d{0, 2, 10}));
    EXPECT_NEAR(seen.cone.axis.x, 1, 1e-9);
}

TEST_F(Requests, ACameraStopsAskingWhenItIsDestroyedOrFramesGoByWithoutIt) {
    const auto asking_after = [&](int updates, double seconds, const std::shared_ptr<const void>& other) {
        requests.note_cull(camera, lens_of(55));
        for (int i = 0; i < updates; ++i) {
            if (other) requests.note_cull(other, lens_of(55, {9, 0, 0}));
            requests.advance(seconds);
        }
        return describe().viewpoints.size() - (other ? 1 : 0);
    };
    EXPECT_EQ(asking_after(1000, 0, nullptr), 1U) << "while an offline render settles";
    EXPECT_EQ(asking_after(1, 60, nullptr), 1U) << "after a hitch";
    EXPECT_EQ(asking_after(30, 1.0 / 60, nullptr), 1U);
    EXPECT_EQ(asking_after(200, 1.0 / 60, nullptr), 0U);
    EXPECT_EQ(asking_after(200, 0, std::make_shared<int>()), 0U);
    requests.note_cull(camera, lens_of(55));
    requests.advance(0);
    camera = std::make_shared<int>();
    requests.note_cull(camera, lens_of(55, {5, 0, 0}));
    requests.advance(0);
    ASSERT_EQ(describe().viewpoints.size(), 1U);
    EXPECT_EQ(describe().viewpoints[0].position.x, 5);
}

TEST_F(Requests, EveryPoseOfAFrameAsksWhetherItsCameraIsKeptOrNot) {
    for (const bool kept : {true, false}) {
        const auto cull_at = [&](double x, double z) {
            requests.note_cull(kept ? camera : std::make_shared<int>(), lens_of(55, {x, 0, z}));
        };
        const auto places = [&] {
            std::multiset<double> xs;
            for (const Viewpoint& viewpoint : describe().viewpoints) xs.insert(viewpoint.position.x);
            return xs;
        };
        for (int frame = 0; frame < 5; ++frame) {
            cull_at(0, frame);
            EXPECT_EQ(places().size(), frame == 0 ? 1U : 2U) << "in mid-frame";
            cull_at(500, frame);
            EXPECT_EQ(places(), (std::multiset<double>{0, 500}));
            requests.advance(1.0 / 60);
            EXPECT_EQ(places(), (std::multiset<double>{0, 500}));
        }
        for (int pose = 0; pose < 1000; ++pose) cull_at(pose, 0);
        EXPECT_EQ(places().size(), 32U);
        requests.advance(1.0 / 60);
        cull_at(7, 0);
        requests.advance(1.0 / 60);
        EXPECT_EQ(places(), std::multiset<double>{7});
        camera.reset();
    }
}

TEST_F(Requests, TheConeCoversACantedSecondEye) {
    CameraView view = lens_of(10);
    view.second_eye = SecondEye{view.pose, {}};
    const auto cosine = static_cast<float>(std::cos(glm::radians(10.0)));
    const auto sine = static_cast<float>(std::sin(glm::radians(10.0)));
    view.second_eye->pose.view = {cosine, 0, sine, 0, 0, 1, 0, 0, -sine, 0, cosine, 0, 0, 0, 0, 1};
    requests.note_cull(camera, view);
    EXPECT_NEAR(describe().viewpoints.at(1).cone.angle, (20.2 + 2 * 10) * 1.15, 0.5);
}

}  // namespace
}  // namespace sward::gpu
