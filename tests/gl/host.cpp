// picture/host.hpp in OpenGL.
#include <array>
#include <cstdlib>

#include "picture/rig.hpp"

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

GLenum format_of(DepthFormat format) {
    if (format == DepthFormat::floats) return GL_DEPTH_COMPONENT32F;
    return format == DepthFormat::shorts ? GL_DEPTH_COMPONENT16 : GL_DEPTH24_STENCIL8;
}

GLint integer_of(GLenum name, GLuint index) {
    GLint value = 0;
    glGetIntegeri_v(name, index, &value);
    return value;
}

/// Runs a clear that keeps to `area`.
void within(const std::optional<Area>& area, const std::function<void()>& clear) {
    set_scissor(area);
    clear();
    set_scissor({});
}

GLuint fragment_query = 0;

}  // namespace

void GpuTest::open(const gl::HeadlessOptions& options) {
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

void GpuTest::TearDown() {
    if (!context) return;
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
    EXPECT_EQ(debug_messages.size(), 0U) << ::testing::PrintToString(debug_messages);
}

BackendOptions backend_options() {
    return {.get_proc_address = gl::HeadlessContext::get_proc_address, .settings = settings_under_test()};
}

struct Target::Parts {
    GLuint framebuffer = 0;
    GLuint depth = 0;
    GLenum depth_target = GL_TEXTURE_2D;
    std::vector<GLuint> renderbuffers;
};

Target::Target(const TargetShape& target_shape) : shape(target_shape), parts_(std::make_unique<Parts>()) {
    auto& [framebuffer, depth, depth_target, renderbuffers] = *parts_;
    glCreateFramebuffers(1, &framebuffer);
    renderbuffers.resize(static_cast<std::size_t>(shape.outputs));
    glCreateRenderbuffers(shape.outputs, renderbuffers.data());
    std::vector<GLenum> outputs;
    for (const GLuint buffer : renderbuffers) {
        outputs.push_back(GL_COLOR_ATTACHMENT0 + static_cast<GLenum>(outputs.size()));
        const GLenum format = shape.colour_format == ColourFormat::floats ? GL_RGBA32F : GL_RGBA16F;
        glNamedRenderbufferStorageMultisample(buffer, shape.samples, format, shape.width, shape.height);
        glNamedFramebufferRenderbuffer(framebuffer, outputs.back(), GL_RENDERBUFFER, buffer);
    }
    if (outputs.empty()) outputs.push_back(GL_NONE);
    glNamedFramebufferDrawBuffers(framebuffer, static_cast<GLsizei>(outputs.size()), outputs.data());
    if (shape.layers > 0) depth_target = GL_TEXTURE_2D_ARRAY;
    if (shape.samples > 0) depth_target = GL_TEXTURE_2D_MULTISAMPLE;
    glCreateTextures(depth_target, 1, &depth);
    const GLenum format = format_of(shape.depth_format);
    if (shape.samples > 0) {
        glTextureStorage2DMultisample(depth, shape.samples, format, shape.width, shape.height, GL_TRUE);
    } else if (shape.layers > 0) {
        glTextureStorage3D(depth, 1, format, shape.width, shape.height, shape.layers);
    } else {
        glTextureStorage2D(depth, 1, format, shape.width, shape.height);
    }
}

Target::~Target() {
    glDeleteFramebuffers(1, &parts_->framebuffer);
    glDeleteTextures(1, &parts_->depth);
    glDeleteRenderbuffers(shape.outputs, parts_->renderbuffers.data());
}

void Target::begin(const gl::DepthConvention& depth, int layer) const {
    const bool has_stencil = shape.depth_format == DepthFormat::with_stencil;
    const GLenum point = has_stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
    glBindFramebuffer(GL_FRAMEBUFFER, parts_->framebuffer);
    if (shape.layers > 0) {
        glFramebufferTextureLayer(GL_FRAMEBUFFER, point, parts_->depth, 0, layer);
    } else {
        glFramebufferTexture(GL_FRAMEBUFFER, point, parts_->depth, 0);
    }
    glViewport(0, 0, shape.width, shape.height);
    glClipControl(GL_LOWER_LEFT, depth.zero_to_one ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
    glClearDepth(depth.reversed ? 0 : 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | (has_stencil ? GL_STENCIL_BUFFER_BIT : 0));
}

Image Target::read(int output) const {
    glNamedFramebufferReadBuffer(parts_->framebuffer, GL_COLOR_ATTACHMENT0 + static_cast<GLenum>(output));
    if (shape.samples > 0) {
        const Target resolved({shape.width, shape.height});
        glBlitNamedFramebuffer(parts_->framebuffer, resolved.parts_->framebuffer, 0, 0, shape.width, shape.height, 0, 0,
                               shape.width, shape.height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        return resolved.read();
    }
    Image image = Image::blank(shape.width, shape.height);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, parts_->framebuffer);
    glReadPixels(0, 0, shape.width, shape.height, GL_RGBA, GL_FLOAT, image.pixels.data());
    save_if_asked(image);
    return image;
}

Image Target::read_depth(int layer) const {
    std::vector<float> depths(static_cast<std::size_t>(shape.width * shape.height));
    glGetTextureSubImage(parts_->depth, 0, 0, 0, layer, shape.width, shape.height, 1, GL_DEPTH_COMPONENT, GL_FLOAT,
                         static_cast<GLsizei>(std::span(depths).size_bytes()), depths.data());
    Image image{shape.width, shape.height, {}};
    for (const float depth : depths) image.pixels.emplace_back(depth);
    return image;
}

void Target::copy_depth(const Target& from, int layer, int x, int y) const {
    glCopyImageSubData(from.parts_->depth, from.parts_->depth_target, 0, 0, 0, layer, parts_->depth,
                       parts_->depth_target, 0, x, y, 0, from.shape.width, from.shape.height, 1);
}

std::uint32_t Target::depth_texture() const { return parts_->depth; }

void set_viewport(const Area& area) { glViewport(area.x, area.y, area.width, area.height); }

void set_origin(gl::ClipOrigin origin) {
    GLint mode = 0;
    glGetIntegerv(GL_CLIP_DEPTH_MODE, &mode);
    glClipControl(origin == gl::ClipOrigin::upper_left ? GL_UPPER_LEFT : GL_LOWER_LEFT, static_cast<GLenum>(mode));
}

void set_scissor(const std::optional<Area>& area) {
    (area ? glEnable : glDisable)(GL_SCISSOR_TEST);
    if (area) glScissor(area->x, area->y, area->width, area->height);
}

void set_depth_range(float nearest, float farthest) { glDepthRange(nearest, farthest); }

void set_depth_bias(float slope, float units) {
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(slope, units);
}

void stencil_out(const Area& area) {
    constexpr GLint marked = 1;
    within(area, [&] { glClearBufferiv(GL_STENCIL, 0, &marked); });
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 0, 0xff);
}

void fill_colour(int output, const glm::vec4& colour) { glClearBufferfv(GL_COLOR, output, &colour.x); }

void fill_depth(float depth, const std::optional<Area>& area) {
    within(area, [&] { glClearBufferfv(GL_DEPTH, 0, &depth); });
}

std::uint32_t make_colour_texture(int width, int height, std::span<const std::uint32_t> texels) {
    GLuint texture = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_RGBA8, width, height);
    glTextureSubImage2D(texture, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
    return texture;
}

void set_host_uniforms(std::span<const std::byte> bytes) {
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, static_cast<GLsizeiptr>(bytes.size()), bytes.data(), 0);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
}

std::uint32_t take_host_counter() {
    std::uint32_t count = 0;
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    auto buffer = static_cast<GLuint>(integer_of(GL_SHADER_STORAGE_BUFFER_BINDING, 7));
    if (buffer != 0) glGetNamedBufferSubData(buffer, 0, sizeof count, &count);
    constexpr GLuint zero = 0;
    glCreateBuffers(1, &buffer);
    // NVIDIA warns if it has to move a buffer to where it can be read.
    glNamedBufferStorage(buffer, sizeof zero, &zero, GL_CLIENT_STORAGE_BIT | GL_MAP_READ_BIT);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 7, buffer);
    return count;
}

void start_counting_fragments() {
    glCreateQueries(GL_SAMPLES_PASSED, 1, &fragment_query);
    glBeginQuery(GL_SAMPLES_PASSED, fragment_query);
}

std::uint64_t stop_counting_fragments() {
    glEndQuery(GL_SAMPLES_PASSED);
    GLuint64 count = 0;
    glGetQueryObjectui64v(fragment_query, GL_QUERY_RESULT, &count);
    glDeleteQueries(1, &fragment_query);
    return count;
}

void expect_compiler_errors(bool expected) { (expected ? glDisable : glEnable)(GL_DEBUG_OUTPUT); }

}  // namespace sward::testing
