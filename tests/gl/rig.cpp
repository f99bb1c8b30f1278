#include "gl/rig.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace sward::testing {
namespace {

void GLAD_API_PTR note_message(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum severity, GLsizei /*length*/,
                               const GLchar* text, const void* messages) {
    // NVIDIA says where it puts each buffer, and every driver echoes debug groups.
    if (severity == GL_DEBUG_SEVERITY_NOTIFICATION && type != GL_DEBUG_TYPE_PERFORMANCE) return;
    // It also remarks on the tests' own scissored clears. The backend never clears.
    if (std::string_view(text).find("non-fullscreen clear") != std::string_view::npos) return;
    static_cast<std::vector<std::string>*>(const_cast<void*>(messages))->emplace_back(text);
}

void save_if_asked(const Image& image) {
    const char* folder = std::getenv("SWARD_TEST_IMAGES");
    if (folder == nullptr) return;
    static int saved = 0;
    const std::string test = ::testing::UnitTest::GetInstance()->current_test_info()->name();
    std::ofstream file(std::string(folder) + "/" + test + "-" + std::to_string(saved++) + ".ppm", std::ios::binary);
    file << "P6 " << image.width << " " << image.height << " 255\n";
    for (int y = image.height - 1; y >= 0; --y) {
        for (int x = 0; x < image.width * 3; ++x) {
            const float value = std::clamp(image.at(x / 3, y)[x % 3], 0.0F, 1.0F);
            file.put(static_cast<char>(static_cast<int>(255 * std::sqrt(value))));
        }
    }
}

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

void GlTest::open(const gl::HeadlessOptions& options) {
    context.reset();
    Result<gl::HeadlessContext> created = gl::HeadlessContext::create(options);
    if (!created) {
        if (std::getenv("CI") != nullptr) FAIL() << created.error().message;
        GTEST_SKIP() << created.error().message;
    }
    context = std::move(*created);
    ASSERT_NE(gladLoadGL(gl::HeadlessContext::get_proc_address), 0);
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_TRUE);
    // NVIDIA announces the storage of each of the tests' own renderbuffers. The backend has none.
    constexpr GLuint renderbuffer_allocated = 131169;
    glDebugMessageControl(GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_OTHER, GL_DONT_CARE, 1, &renderbuffer_allocated, GL_FALSE);
    // It also says when it fits a shader to the target that the shader is first used on.
    constexpr GLuint shader_recompiled = 131218;
    glDebugMessageControl(GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_PERFORMANCE, GL_DONT_CARE, 1, &shader_recompiled,
                          GL_FALSE);
    glDebugMessageCallback(note_message, &debug_messages);
}

void GlTest::TearDown() {
    if (!context) return;
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
    EXPECT_EQ(debug_messages.size(), 0U) << ::testing::PrintToString(debug_messages);
}

double Image::covered() const {
    double sum = 0;
    for (const glm::vec4& pixel : pixels) sum += pixel.w;
    return sum;
}

glm::vec4 Image::mean() const {
    glm::dvec4 sum(0);
    for (const glm::vec4& pixel : pixels) sum += pixel;
    return sum / sum.w;
}

glm::vec2 Image::centroid() const {
    glm::dvec2 sum(0);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) sum += glm::dvec2(x + 0.5, y + 0.5) * double{at(x, y).w};
    }
    return sum / covered();
}

int Image::top() const {
    const auto last = std::find_if(pixels.rbegin(), pixels.rend(), [](const glm::vec4& pixel) { return pixel.w > 0; });
    return last == pixels.rend() ? -1 : static_cast<int>(pixels.rend() - last - 1) / width;
}

Image Image::crop(int x, int y, int crop_width, int crop_height) const {
    Image part{crop_width, crop_height, {}};
    for (int row = y; row < y + crop_height; ++row)
        part.pixels.insert(part.pixels.end(), &at(x, row), &at(x, row) + crop_width);
    return part;
}

Image Image::flipped() const {
    Image image{width, height, {}};
    for (int row = height; row-- > 0;) image.pixels.insert(image.pixels.end(), &at(0, row), &at(0, row) + width);
    return image;
}

int differing(const Image& a, const Image& b, float tolerance) {
    int count = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i) {
        const glm::vec4 gap = glm::abs(a.pixels[i] - b.pixels.at(i));
        if (!glm::all(glm::lessThanEqual(gap, glm::vec4(tolerance)))) ++count;
    }
    return count;
}

Target::Target(const TargetShape& target_shape)
    : shape(target_shape), renderbuffers_(static_cast<std::size_t>(shape.outputs)) {
    glCreateFramebuffers(1, &framebuffer_);
    glCreateRenderbuffers(shape.outputs, renderbuffers_.data());
    std::vector<GLenum> outputs;
    for (const GLuint buffer : renderbuffers_) {
        outputs.push_back(GL_COLOR_ATTACHMENT0 + static_cast<GLenum>(outputs.size()));
        glNamedRenderbufferStorageMultisample(buffer, shape.samples, shape.colour_format, shape.width, shape.height);
        glNamedFramebufferRenderbuffer(framebuffer_, outputs.back(), GL_RENDERBUFFER, buffer);
    }
    glCreateTextures(shape.samples > 0 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D, 1, &depth_);
    if (shape.samples > 0) {
        glTextureStorage2DMultisample(depth_, shape.samples, shape.depth_format, shape.width, shape.height, GL_TRUE);
    } else {
        glTextureStorage2D(depth_, 1, shape.depth_format, shape.width, shape.height);
    }
    const bool has_stencil = shape.depth_format == GL_DEPTH24_STENCIL8;
    glNamedFramebufferTexture(framebuffer_, has_stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT, depth_, 0);
    glNamedFramebufferDrawBuffers(framebuffer_, shape.outputs, outputs.data());
}

Target::~Target() {
    glDeleteFramebuffers(1, &framebuffer_);
    glDeleteTextures(1, &depth_);
    glDeleteRenderbuffers(shape.outputs, renderbuffers_.data());
}

void Target::begin(const gl::DepthConvention& depth) const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glViewport(0, 0, shape.width, shape.height);
    glClipControl(GL_LOWER_LEFT, depth.zero_to_one ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
    glClearDepth(depth.reversed ? 0 : 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (shape.depth_format == GL_DEPTH24_STENCIL8) glClear(GL_STENCIL_BUFFER_BIT);
}

Image Target::read(int output) const {
    glNamedFramebufferReadBuffer(framebuffer_, GL_COLOR_ATTACHMENT0 + static_cast<GLenum>(output));
    if (shape.samples > 0) {
        const Target resolved({shape.width, shape.height});
        glBlitNamedFramebuffer(framebuffer_, resolved.framebuffer_, 0, 0, shape.width, shape.height, 0, 0, shape.width,
                               shape.height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        return resolved.read();
    }
    Image image{shape.width, shape.height,
                std::vector<glm::vec4>(static_cast<std::size_t>(shape.width * shape.height))};
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
    glReadPixels(0, 0, shape.width, shape.height, GL_RGBA, GL_FLOAT, image.pixels.data());
    save_if_asked(image);
    return image;
}

Image Target::read_depth() const {
    std::vector<float> depths(static_cast<std::size_t>(shape.width * shape.height));
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
    glReadPixels(0, 0, shape.width, shape.height, GL_DEPTH_COMPONENT, GL_FLOAT, depths.data());
    Image image{shape.width, shape.height, {}};
    for (const float depth : depths) image.pixels.emplace_back(depth);
    return image;
}

gl::CameraView view_from(const Vec3d& eye, const Vec3d& towards, const Lens& lens) {
    const glm::dvec3 forward(towards.x - eye.x, towards.y - eye.y, towards.z - eye.z);
    const glm::dvec3 up = forward.x == 0 && forward.z == 0 ? glm::dvec3(0, 0, -1) : glm::dvec3(0, 1, 0);
    return {.pose = {eye, to_matrix(glm::lookAtRH(glm::dvec3(0), forward, up)), to_matrix(projection_of(lens))},
            .depth = lens.depth,
            .viewport_height = static_cast<std::uint32_t>(lens.target.height),
            .detail_scale = lens.depth.orthographic ? 1 : as_at_1080p};
}

gl::BackendOptions backend_options() {
    gl::BackendOptions options{.get_proc_address = gl::HeadlessContext::get_proc_address};
    const char* rasteriser = std::getenv("SWARD_TEST_RASTERISER");
    EXPECT_TRUE(succeeded(
        gl::set_setting(options.settings, "render.rasteriser", rasteriser != nullptr ? rasteriser : "hardware")));
    return options;
}

Terrain level_ground(std::uint32_t side, const Vec3d& centre) {
    return {.origin = {centre.x - side / 2.0, centre.z - side / 2.0},
            .quads = {side, side},
            .height = [centre](int, int) { return centre.y; }};
}

Meadow::Meadow(const gl::BackendOptions& options) : backend(value_of(gl::Backend::create(options))) {}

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

void Meadow::set(std::string_view name, std::string_view value) {
    gl::RenderSettings settings = backend.settings();
    EXPECT_TRUE(succeeded(gl::set_setting(settings, name, value)));
    EXPECT_TRUE(succeeded(backend.set_settings(settings)));
}

void Meadow::update() { EXPECT_TRUE(succeeded(backend.update(frame))); }

Image Meadow::picture(const gl::CameraView& view, const gl::DrawOptions& options, const TargetShape& shape) {
    const Target target(shape);
    target.begin(view.depth);
    update();
    EXPECT_TRUE(succeeded(backend.cull(camera, view)));
    EXPECT_TRUE(succeeded(backend.draw(camera, options)));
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
    look.stiffness = 0.3F;
    look.detail_distance = 100;
    return look;
}

Lens flat_lens(double span, const TargetShape& target) {
    return {.span = span,
            .near_plane = -10,
            .far_plane = 200,
            .depth = {.reversed = true, .zero_to_one = true, .orthographic = true},
            .target = target};
}

gl::DrawOptions unlit(gl::Backend& backend) {
    return {.shading = value_of(backend.add_shading(R"(
        layout(location = 0) out vec4 colour;
        void sward_shade(SwardFragment fragment) { colour = vec4(fragment.albedo, fragment.alpha); })"))};
}

}  // namespace sward::testing
