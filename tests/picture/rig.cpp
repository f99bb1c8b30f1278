#include "picture/rig.hpp"

#include <algorithm>
#include <cstdlib>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "sward/patch.hpp"

namespace sward::testing {
namespace {

gl::Matrix to_matrix(const glm::dmat4& matrix) {
    gl::Matrix result{};
    for (int i = 0; i < 16; ++i) result[static_cast<std::size_t>(i)] = static_cast<float>(matrix[i / 4][i % 4]);
    return result;
}

glm::dmat4 projection_of(const Lens& lens) {
    const double aspect = static_cast<double>(lens.target.width) / lens.target.height;
    const double half = lens.span / 2;
    glm::dmat4 projection =
        lens.depth.orthographic
            ? glm::orthoRH_NO(-half * aspect, half * aspect, -half, half, lens.near_plane, lens.far_plane)
            : glm::perspectiveRH_NO(glm::radians(lens.field_of_view), aspect, lens.near_plane, lens.far_plane);
    if (lens.depth.infinite) {
        projection[2][2] = -1;
        projection[3][2] = -2 * lens.near_plane;
    }
    glm::dmat4 remap(1);
    remap[2][2] = (lens.depth.reversed ? -1 : 1) * (lens.depth.zero_to_one ? 0.5 : 1);
    remap[3][2] = lens.depth.zero_to_one ? 0.5 : 0;
    return remap * projection;
}

}  // namespace

::testing::AssertionResult succeeded(const Status& status) {
    return status ? ::testing::AssertionSuccess() : ::testing::AssertionFailure() << status.error().message;
}

::testing::AssertionResult refused(const Status& status, std::string_view words) {
    if (status) return ::testing::AssertionFailure() << "it succeeded";
    return ::testing::AssertionResult(status.error().message.find(words) != std::string::npos)
           << status.error().message;
}

gl::CameraView view_from(const Vec3d& eye, const Vec3d& towards, const Lens& lens) {
    const glm::dvec3 forward(towards.x - eye.x, towards.y - eye.y, towards.z - eye.z);
    const glm::dvec3 up = forward.x == 0 && forward.z == 0 ? glm::dvec3(0, 0, -1) : glm::dvec3(0, 1, 0);
    return {.pose = {eye, to_matrix(glm::lookAtRH(glm::dvec3(0), forward, up)), to_matrix(projection_of(lens))},
            .depth = lens.depth,
            .viewport_height = static_cast<std::uint32_t>(lens.target.height),
            .detail_scale = lens.depth.orthographic ? 1 : as_at_1080p};
}

gl::RenderSettings settings_under_test() {
    gl::RenderSettings settings;
    const char* rasteriser = std::getenv("SWARD_TEST_RASTERISER");
    EXPECT_TRUE(
        succeeded(gl::set_setting(settings, "render.rasteriser", rasteriser != nullptr ? rasteriser : "hardware")));
    return settings;
}

Terrain level_ground(std::uint32_t side, const Vec3d& centre) {
    return {.origin = {centre.x - side / 2.0, centre.z - side / 2.0},
            .quads = {side, side},
            .height = [centre](int, int) { return centre.y; }};
}

Meadow::Meadow(const BackendOptions& options) : backend(value_of(Backend::create(options))) {}

Meadow::~Meadow() { mow(); }

void Meadow::commit(Changes changes) {
    changes.tick = ++tick_;
    changes.varieties = std::make_shared<std::vector<VarietyInfo>>(varieties_);
    backend.renderer()->commit(std::move(changes));
}

void Meadow::sow(const Terrain& terrain, Variety variety, const Look& look, const GrassType& type) {
    variety.id = VarietyId{varieties_.size() + 1};
    varieties_.push_back({*variety.id, LookHandle{varieties_.size() + 1}, variety.padding, variety.cull[3]});
    EXPECT_TRUE(succeeded(backend.set_look(varieties_.back().look, look)));
    const Placement placement = placement_of(variety, type, grid);
    const auto surface = terrain.whole();
    Changes changes;
    for_each_cell(grid, terrain.bounds(), [&](Cell cell) {
        Patch patch = build_patch(placement, *surface, cell, {.content = backend.renderer()->content()});
        if (patch.empty()) return;
        ShownPatch shown{.info = {PatchId{++last_id_}}, .frame = patch.frame, .bounds = patch.bounds};
        shown.handle = value_of(backend.renderer()->prepare(shown.info, std::move(patch))).handle;
        changes.shown.push_back(shown);
        held_.push_back({shown.info.id, shown.handle});
    });
    commit(std::move(changes));
}

void Meadow::sow_one(const Look& look, const Vec3d& root, Cull cull) {
    grid = {.cell_size = 1, .origin = {root.x - 0.5, root.z - 0.5}};
    sow(level_ground(1, root), {.density = 1, .jitter = 0, .random_yaw = false, .cull = cull}, look);
}

PlantLook Meadow::replace_with_one(const Look& look, Cell cell) {
    const Variety variety{.id = VarietyId{1}, .density = 1, .jitter = 0, .random_yaw = false, .cull = Cull{0, 0}};
    const Terrain ground = level_ground(1, {cell.x + 0.5, 0, cell.z + 0.5});
    clear();
    grid = {.cell_size = 1};
    sow(ground, variety, look);
    const Patch patch = build_patch(placement_of(variety, {}, grid), *ground.whole(), cell, {});
    return look_of(look, patch.frame, patch.instances.at(0));
}

void Meadow::set_look(const Look& look) { EXPECT_TRUE(succeeded(backend.set_look(meadow_look, look))); }

void Meadow::set_cull(Cull cull) {
    for (VarietyInfo& variety : varieties_) variety.cull = cull;
    commit({});
}

void Meadow::mow(const std::function<bool(std::size_t)>& chosen) {
    Changes changes;
    std::vector<ReleasedPatch> kept;
    for (std::size_t i = 0; i < held_.size(); ++i) (!chosen || chosen(i) ? changes.released : kept).push_back(held_[i]);
    held_ = std::move(kept);
    commit(std::move(changes));
}

void Meadow::clear() {
    mow();
    varieties_.clear();
}

void Meadow::set(std::string_view name, std::string_view value) {
    gl::RenderSettings settings = backend.settings();
    EXPECT_TRUE(succeeded(gl::set_setting(settings, name, value)));
    EXPECT_TRUE(succeeded(backend.set_settings(settings)));
}

void Meadow::update() { EXPECT_TRUE(succeeded(backend.update(frame))); }

void Meadow::draw(const gl::CameraView& view, const gl::DrawOptions& options) {
    update();
    EXPECT_TRUE(succeeded(backend.cull(camera, view)));
    EXPECT_TRUE(succeeded(backend.draw(camera, options)));
}

Image Meadow::picture(const gl::CameraView& view, const gl::DrawOptions& options, const TargetShape& shape) {
    const Target target(shape);
    target.begin(view.depth);
    draw(view, options);
    return target.read();
}

gl::CameraStats Meadow::stats() {
    EXPECT_TRUE(succeeded(backend.finish()));
    return camera.stats();
}

Mesh panel(float width, float height, Rgb colour) {
    MeshPart part{.indices = {0, 1, 2, 2, 1, 3}};
    for (const float v : {1.0F, 0.0F}) {
        for (const float u : {0.0F, 1.0F}) {
            part.vertices.push_back({{(u - 0.5F) * width, (1 - v) * height, 0}, {0, 0, 1}, {u, v}, colour});
        }
    }
    return {.levels = {{{part}}}, .materials = {{}}};
}

Mesh in_variants(Mesh mesh, std::uint32_t count) {
    for (MeshLevel& level : mesh.levels) {
        const std::vector<MeshPart> parts = level.parts;
        for (std::uint32_t variant = 1; variant < count; ++variant) {
            for (const MeshPart& part : parts) level.parts.emplace_back(part).variant = variant;
        }
    }
    return mesh;
}

Look plain_look(Mesh mesh) {
    Look look = mesh_look(std::make_shared<Mesh>(std::move(mesh)));
    look.clump_colour = look.colour_variation = look.thinning = 0;
    return look;
}

Look even_blades() {
    Look look;
    look.height = 1;
    look.width = 0.04F;
    look.lean = look.curve = look.height_variation = look.clump_height = look.tufting = 0;
    look.clump_colour = look.colour_variation = look.dryness = look.ground_blend = look.thinning = 0;
    look.veins = look.ragged = look.dry_tips = 0;
    look.stiffness = 0.3F;
    look.detail_distance = 100;
    return look;
}

Look broad_blade() {
    Look look = even_blades();
    look.width = 0.2F;
    return look;
}

Lens flat_lens(double span, const TargetShape& target) {
    return {.span = span,
            .near_plane = -10,
            .far_plane = 200,
            .depth = {.reversed = true, .zero_to_one = true, .orthographic = true},
            .target = target};
}

gl::CameraView backed_away(double distance, float middle, const Lens& lens) {
    gl::CameraView view = view_from({0, 0, distance}, {0, 0, -1}, lens);
    view.pose.view[13] = -middle;
    return view;
}

gl::Shading shading_of(Backend& backend, const std::string& colour) {
    const std::string head = "layout(location = 0) out vec4 colour;\nvoid sward_shade(SwardFragment fragment) ";
    return value_of(backend.add_shading(head + "{ colour = " + colour + "; }"));
}

gl::DrawOptions unlit(Backend& backend) {
    return {.shading = shading_of(backend, "vec4(fragment.albedo, fragment.alpha)")};
}

}  // namespace sward::testing
