// Cameras, and a meadow to draw with the backend under test.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "picture/host.hpp"
#include "support/terrain.hpp"
#include "sward/plant_look.hpp"
#include "sward/renderer.hpp"

namespace sward::testing {

::testing::AssertionResult succeeded(const Status& status);

/// A failure whose message holds `words`.
::testing::AssertionResult refused(const Status& status, std::string_view words);

template <class T>
::testing::AssertionResult refused(const Result<T>& result, std::string_view words) {
    return refused(result ? Status{} : Status{result.error()}, words);
}

struct Lens {
    double field_of_view = 60;  ///< Degrees from bottom to top.
    double span = 4;            ///< Metres from bottom to top, when orthographic.
    double near_plane = 0.1;
    double far_plane = 500;
    gl::DepthConvention depth;
    TargetShape target;
};

/// The least detail scale that gives a small target the detail of a large one.
inline constexpr float as_at_1080p = 1.0000002F;

gl::CameraView view_from(const Vec3d& eye, const Vec3d& towards, const Lens& lens = {});

inline constexpr LookHandle meadow_look{1};
inline constexpr Wind still_air{.strength = 0};

/// With the hardware rasteriser, or the one that SWARD_TEST_RASTERISER names.
gl::RenderSettings settings_under_test();

/// Level ground, centred on `centre`.
Terrain level_ground(std::uint32_t side = 16, const Vec3d& centre = {});

/// A backend that is given patches directly, as a system would give them.
class Meadow {
public:
    explicit Meadow(const BackendOptions& options = backend_options());
    Meadow(const Meadow&) = delete;
    Meadow& operator=(const Meadow&) = delete;
    ~Meadow();

    /// Commits a variety on all the terrain. Its look's handle is the number of varieties so far, from 1.
    void sow(const Terrain& terrain, Variety variety, const Look& look = {}, const GrassType& type = {});
    /// Commits just one plant, unturned.
    void sow_one(const Look& look, const Vec3d& root = {}, Cull cull = {0, 0});
    /// Replaces all with one unturned plant in the middle of a cell of 1 m. Returns what the core says it looks like.
    PlantLook replace_with_one(const Look& look, Cell cell);
    /// Of the first variety.
    void set_look(const Look& look);
    void set_cull(Cull cull);
    /// Releases the patches that `chosen` picks by their order of sowing, or all.
    void mow(const std::function<bool(std::size_t)>& chosen = {});
    /// Mows all and forgets the varieties. It is much quicker than a new meadow, whose backend has to compile shaders.
    void clear();

    void set(std::string_view name, std::string_view value);
    void update();
    /// Updates, culls and draws one pass into the target that was begun last.
    void draw(const gl::CameraView& view, const gl::DrawOptions& options = {});
    /// The same, into a new target.
    Image picture(const gl::CameraView& view, const gl::DrawOptions& options = {}, const TargetShape& shape = {});
    /// Of `camera`, up to date.
    gl::CameraStats stats();

    Backend backend;
    gl::Camera camera;
    gl::Frame frame{.wind = still_air};
    Grid grid{.cell_size = 8};

private:
    void commit(Changes changes);

    std::vector<VarietyInfo> varieties_;
    std::vector<ReleasedPatch> held_;
    std::uint64_t last_id_ = 0;
    std::uint64_t tick_ = 0;
};

/// An upright rectangle in the plane z = 0, standing on the origin.
Mesh panel(float width, float height, Rgb colour = {1, 1, 1});

/// The same mesh `count` times over.
Mesh in_variants(Mesh mesh, std::uint32_t count);

/// A mesh that nothing tints, resizes or thins.
Look plain_look(Mesh mesh);

/// Blades that differ in nothing but their direction, and stand straight up in still air.
Look even_blades();

/// One of those that is 0.2 m wide.
Look broad_blade();

/// Reversed Z in floats, in which two plants all but never tie for a pixel.
inline constexpr gl::DepthConvention fine_depth{.reversed = true, .zero_to_one = true};

/// Sees a rectangle `span` high, from any distance and even from inside it.
Lens flat_lens(double span, const TargetShape& target = {});

/// Sees the origin from exactly `distance` along +z, with the height `middle` in the middle of the picture.
gl::CameraView backed_away(double distance, float middle, const Lens& lens);

/// Writes `colour`, which is a GLSL vec4 that may read `fragment`.
gl::Shading shading_of(Backend& backend, const std::string& colour);

/// Writes the albedo alone.
gl::DrawOptions unlit(Backend& backend);

}  // namespace sward::testing
