// The backend as a guest in a context that the host has left in an odd state.
#include <map>

#include "gl/driver.hpp"
#include "picture/rig.hpp"

namespace sward::testing {
namespace {

constexpr GLenum compatibility_alpha_test = 0x0BC0;

using Snapshot = std::map<std::pair<GLenum, GLuint>, std::array<GLint64, 4>>;

constexpr GLenum odd_capabilities[] = {GL_BLEND,
                                       GL_CULL_FACE,
                                       GL_RASTERIZER_DISCARD,
                                       GL_PRIMITIVE_RESTART,
                                       GL_PRIMITIVE_RESTART_FIXED_INDEX,
                                       GL_COLOR_LOGIC_OP,
                                       GL_POLYGON_OFFSET_FILL,
                                       GL_POLYGON_SMOOTH,
                                       GL_SAMPLE_COVERAGE,
                                       GL_SAMPLE_MASK,
                                       GL_SAMPLE_ALPHA_TO_COVERAGE,
                                       GL_SAMPLE_ALPHA_TO_ONE,
                                       GL_SAMPLE_SHADING,
                                       GL_DEPTH_CLAMP,
                                       GL_CLIP_DISTANCE0,
                                       GL_CLIP_DISTANCE3};

constexpr GLenum odd_buffer_targets[] = {GL_ARRAY_BUFFER,
                                         GL_COPY_READ_BUFFER,
                                         GL_COPY_WRITE_BUFFER,
                                         GL_DRAW_INDIRECT_BUFFER,
                                         GL_DISPATCH_INDIRECT_BUFFER,
                                         GL_PARAMETER_BUFFER_ARB,
                                         GL_PIXEL_UNPACK_BUFFER,
                                         GL_QUERY_BUFFER,
                                         GL_UNIFORM_BUFFER,
                                         GL_SHADER_STORAGE_BUFFER};

Snapshot take_snapshot() {
    Snapshot state;
    for (const GLenum name : odd_capabilities) state[{name, 100}][0] = glIsEnabled(name);
    for (const GLenum name : {GL_CURRENT_PROGRAM,
                              GL_VERTEX_ARRAY_BINDING,
                              GL_ELEMENT_ARRAY_BUFFER_BINDING,
                              GL_ARRAY_BUFFER_BINDING,
                              GL_COPY_READ_BUFFER_BINDING,
                              GL_COPY_WRITE_BUFFER_BINDING,
                              GL_DRAW_INDIRECT_BUFFER_BINDING,
                              GL_DISPATCH_INDIRECT_BUFFER_BINDING,
                              GL_PARAMETER_BUFFER_BINDING_ARB,
                              GL_PIXEL_UNPACK_BUFFER_BINDING,
                              GL_QUERY_BUFFER_BINDING,
                              GL_UNIFORM_BUFFER_BINDING,
                              GL_SHADER_STORAGE_BUFFER_BINDING,
                              GL_ACTIVE_TEXTURE,
                              GL_DRAW_FRAMEBUFFER_BINDING,
                              GL_READ_FRAMEBUFFER_BINDING,
                              GL_VIEWPORT,
                              GL_DEPTH_TEST,
                              GL_DEPTH_FUNC,
                              GL_DEPTH_WRITEMASK,
                              GL_POLYGON_MODE,
                              GL_FRONT_FACE,
                              GL_CLIP_ORIGIN,
                              GL_CLIP_DEPTH_MODE,
                              GL_BLEND_SRC_RGB,
                              GL_UNPACK_ALIGNMENT,
                              GL_UNPACK_ROW_LENGTH,
                              GL_UNPACK_SKIP_ROWS,
                              GL_UNPACK_SKIP_PIXELS,
                              GL_UNPACK_SWAP_BYTES,
                              GL_DEBUG_GROUP_STACK_DEPTH}) {
        glGetInteger64v(name, state[{name, 100}].data());
    }
    for (GLuint index = 0; index < 16; ++index) {
        for (const GLenum name :
             {GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE,
              GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE}) {
            glGetInteger64i_v(name, index, state[{name, index}].data());
        }
        glActiveTexture(GL_TEXTURE0 + index);
        for (const GLenum name :
             {GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_2D_ARRAY, GL_TEXTURE_BINDING_3D, GL_SAMPLER_BINDING}) {
            glGetInteger64v(name, state[{name, index}].data());
        }
    }
    glActiveTexture(static_cast<GLenum>(state[{GL_ACTIVE_TEXTURE, 100}][0]));
    for (GLuint index = 0; index < 8; ++index) {
        state[{GL_BLEND, index}][0] = glIsEnabledi(GL_BLEND, index);
        for (const GLenum name :
             {GL_COLOR_WRITEMASK, GL_IMAGE_BINDING_NAME, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT}) {
            glGetInteger64i_v(name, index, state[{name, index}].data());
        }
    }
    void* callback = nullptr;
    glGetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &callback);
    state[{GL_DEBUG_CALLBACK_FUNCTION, 100}][0] = reinterpret_cast<std::intptr_t>(callback);
    return state;
}

void bind_odd_objects() {
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    const std::vector<std::byte> zeros(16384);
    glNamedBufferStorage(buffer, static_cast<GLsizeiptr>(zeros.size()), zeros.data(), 0);
    std::array<GLuint, 2> textures{};
    glCreateTextures(GL_TEXTURE_2D, 1, textures.data());
    glTextureStorage2D(textures[0], 1, GL_R32UI, 4, 4);
    glCreateTextures(GL_TEXTURE_3D, 1, &textures[1]);
    glTextureStorage3D(textures[1], 1, GL_R8, 2, 2, 2);
    GLuint sampler = 0;
    glCreateSamplers(1, &sampler);
    for (GLuint index = 0; index < 16; ++index) {
        glBindBufferRange(GL_UNIFORM_BUFFER, index, buffer, 256 * index, 64);
        if (index % 2 == 0) glBindBufferRange(GL_SHADER_STORAGE_BUFFER, index, buffer, 256 * index, 32);
        if (index % 4 == 1) glBindBufferBase(GL_SHADER_STORAGE_BUFFER, index, buffer);
        for (const GLuint texture : textures) glBindTextureUnit(index, texture);
        glBindSampler(index, sampler);
    }
    for (const GLenum target : odd_buffer_targets) glBindBuffer(target, buffer);
    glBindImageTexture(0, textures[0], 0, GL_FALSE, 0, GL_READ_ONLY, GL_R32UI);
    glActiveTexture(GL_TEXTURE7);
    GLuint array = 0;
    glCreateVertexArrays(1, &array);
    glBindVertexArray(array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
    const char* source = "#version 450\nlayout(local_size_x = 1) in;\nvoid main() {}";
    glUseProgram(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source));
}

void set_odd_modes() {
    for (const GLenum capability : odd_capabilities) glEnable(capability);
    glDisablei(GL_BLEND, 2);
    glBlendFunc(GL_ZERO, GL_ONE);
    glColorMaski(0, GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
    glCullFace(GL_FRONT_AND_BACK);
    glFrontFace(GL_CW);
    glLogicOp(GL_CLEAR);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glPolygonOffset(100, 1000);
    glPrimitiveRestartIndex(1);
    glSampleCoverage(0, GL_FALSE);
    glSampleMaski(0, 0);
    glDisable(GL_DEPTH_TEST);
    glDepthFunc(GL_NEVER);
    glDepthMask(GL_FALSE);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 77);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 3);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 5);
    glPixelStorei(GL_UNPACK_SWAP_BYTES, GL_TRUE);
}

/// Makes a backend, takes it through every kind of call, and destroys it. `check` runs after each step.
void draw_everything(const gl::BackendOptions& options, const std::function<void(const char*)>& check) {
    Meadow meadow(options);
    check("create");
    meadow.set("render.timers", "true");
    meadow.set("render.debug_groups", "true");
    meadow.sow(level_ground(), {.density = 6}, even_blades());
    const MeshTexture texture{3, 1, {255, 0, 0, 255, 0, 0, 0, 0, 0, 0, 255, 255}};
    meadow.sow(level_ground(), {.density = 0.3}, plain_look(crossed_cards(texture, 1, 1)));
    check("set_look");
    const gl::Trampler ball{{0, 0.5, 2}, {1, 0.5, 2}, 0.6F};
    meadow.frame = {.wind = {}, .tramplers = {&ball, 1}};
    const gl::CameraView view = view_from({0, 2, 5}, {0, 0, 0}, {.depth = {true, true, true}});
    for (int frame = 0; frame < 2; ++frame) {
        meadow.update();
        check("update");
        EXPECT_TRUE(succeeded(meadow.backend.cull(meadow.camera, view)));
        check("cull");
        EXPECT_TRUE(succeeded(meadow.backend.finish()));
        check("finish");
    }
    EXPECT_GT(meadow.camera.stats().cull_ms, 0);
    EXPECT_TRUE(succeeded(meadow.backend.draw(meadow.camera, {.pass = gl::Pass::depth})));
    check("the depth pass");
    EXPECT_TRUE(succeeded(meadow.backend.draw(meadow.camera, {.after_depth_pass = true})));
    check("the colour pass");
}

class OddState : public GpuTest, public ::testing::WithParamInterface<bool> {
protected:
    void SetUp() override { open({.debug = true, .compatibility = GetParam()}); }
};

TEST_P(OddState, DoesNotChangeThePictureAndIsLeftAsItWas) {
    const Target clean;
    clean.begin(fine_depth);
    draw_everything(backend_options(), [](const char*) {});
    const Image expected = clean.read();
    ASSERT_GT(expected.covered(), 2000);

    const Target odd;
    odd.begin(fine_depth);
    // The host has drawn something already, in front of the bottom rows.
    const std::array<float, 4> blue{0, 0, 1, 1};
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 128, 16);
    glClearBufferfv(GL_COLOR, 0, blue.data());
    glClearBufferfv(GL_DEPTH, 0, &blue[3]);
    glDisable(GL_SCISSOR_TEST);
    bind_odd_objects();
    set_odd_modes();
    if (GetParam()) {
        glEnable(compatibility_alpha_test);
        reinterpret_cast<void (*)(GLenum, GLfloat)>(gl::HeadlessContext::get_proc_address("glAlphaFunc"))(GL_NEVER, 0);
    }
    const Snapshot before = take_snapshot();
    ASSERT_EQ(glGetError(), GLenum{GL_NO_ERROR});
    glDepthFunc(GL_TEXTURE_2D);  // leaves an error in the host's queue
    debug_messages.clear();      // the host's own

    const auto check = [&](const char* step) {
        for (const auto& [key, value] : take_snapshot()) {
            EXPECT_EQ(value, before.at(key))
                << "after " << step << ": 0x" << std::hex << key.first << " at " << key.second;
        }
        if (GetParam()) {
            EXPECT_TRUE(glIsEnabled(compatibility_alpha_test));
        }
    };
    draw_everything(backend_options(), check);
    check("destruction");
    EXPECT_EQ(glGetError(), GLenum{GL_INVALID_ENUM});

    const Image drawn = odd.read();
    EXPECT_EQ(differing(drawn.crop(0, 16, 128, 80), expected.crop(0, 16, 128, 80)), 0);
    EXPECT_EQ(drawn.crop(0, 0, 128, 16).mean(), glm::vec4(0, 0, 1, 1));
}

INSTANTIATE_TEST_SUITE_P(, OddState, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "Compatibility" : "Core"; });

using HostContext = GpuTest;

TEST_F(HostContext, AHostThatWaivesRestoringGetsTheSamePicture) {
    std::vector<Image> images;
    for (const bool restore : {true, false}) {
        const Target target;
        target.begin(fine_depth);
        gl::BackendOptions options = backend_options();
        options.restore_state = restore;
        glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
        draw_everything(options, [](const char*) {});
        EXPECT_EQ(glIsEnabled(GL_DEPTH_TEST) == GL_TRUE, !restore);
        EXPECT_EQ(take_snapshot().at({GL_UNPACK_ALIGNMENT, 100})[0], 1);
        glUseProgram(0);
        images.push_back(target.read());
    }
    EXPECT_EQ(differing(images[0], images[1]), 0);
}

TEST_F(HostContext, WhoseProgramWasDeletedWhileInUseGetsNoError) {
    const Target target;
    target.begin(fine_depth);
    const char* const source = "#version 450\nlayout(local_size_x = 1) in;\nvoid main() {}";
    const GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source);
    glUseProgram(program);
    glDeleteProgram(program);
    ASSERT_EQ(glIsProgram(program), GL_TRUE);
    draw_everything(backend_options(), [](const char*) {});
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
}

TEST_F(HostContext, ThatLacksSomethingIsToldWhat) {
    Driver driver;
    driver.version = "4.3 of old";
    const Result<gl::Backend> old = gl::Backend::create(driver.options());
    ASSERT_TRUE(refused(old, "(4.3 of old) lacks OpenGL 4.5"));
    EXPECT_EQ(old.error().kind, ErrorKind::unsupported);
    driver.version = "4.5";
    for (const char* extension : {"GL_ARB_indirect_parameters", "GL_ARB_shader_draw_parameters"}) {
        driver.hidden_extension = extension;
        EXPECT_TRUE(refused(gl::Backend::create(driver.options()), std::string("lacks ") + extension));
    }
    driver.hidden_extension.clear();
    EXPECT_TRUE(gl::Backend::create(driver.options()));
}

TEST_F(HostContext, BadOptionsAndAMissingContextAreErrors) {
    EXPECT_TRUE(refused(gl::Backend::create({}), "get_proc_address"));
    gl::BackendOptions options = backend_options();
    options.bindings.first_texture_unit = 100'000;
    EXPECT_TRUE(refused(gl::Backend::create(options), "first_texture_unit"));

    Meadow meadow;
    EXPECT_TRUE(refused(meadow.backend.set_settings({.trample_range = 0}), "render.trample_range"));
    context->release();
    EXPECT_TRUE(refused(gl::Backend::create(backend_options()), "no OpenGL context"));
    EXPECT_TRUE(refused(meadow.backend.update({}), "no OpenGL context"));
    EXPECT_TRUE(refused(meadow.backend.cull(meadow.camera, view_from({0, 1, 3}, {})), "no OpenGL context"));
    ASSERT_TRUE(succeeded(context->make_current()));
}

}  // namespace
}  // namespace sward::testing
