// Contexts and loaders that lack something, and the choice of a device.
#include <cctype>
#include <string>

#include "gl/driver.hpp"
#include "gl/rig.hpp"

namespace sward::testing {
namespace {

using Contexts = GlTest;

TEST_F(Contexts, ALoaderThatLacksAFunctionInUseIsRefusedByItsName) {
    const auto without = [](std::string_view lacking) {
        gl::BackendOptions options = backend_options();
        options.get_proc_address = [=](const char* name) {
            return std::string_view(name).starts_with(lacking) ? nullptr : gl::HeadlessContext::get_proc_address(name);
        };
        return gl::Backend::create(options);
    };
    for (const char* name : {"glGetString", "glGetIntegerv", "glDispatchComputeIndirect", "glDeleteQueries", "glEnable",
                             "glMultiDrawElementsIndirectCount"}) {
        const Result<gl::Backend> backend = without(name);
        ASSERT_TRUE(refused(backend, std::string("gives null for ") + name));
        EXPECT_EQ(backend.error().kind, ErrorKind::unsupported);
    }
    EXPECT_TRUE(without("glBeginTransformFeedback"));
}

TEST_F(Contexts, OneWhoseVertexShadersCannotReadStorageIsRefused) {
    Driver driver;
    driver.vertex_storage = false;
    EXPECT_TRUE(refused(gl::Backend::create(driver.options()), "GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS"));
}

TEST_F(Contexts, ADeviceIsChosenByAPartOfItsNameAndAWrongChoiceListsThemAll) {
    const std::string name = context->renderer();
    std::string shouted = name.substr(1, 6);
    for (char& c : shouted) c = static_cast<char>(std::toupper(c));
    EXPECT_EQ(value_of(gl::HeadlessContext::create({.device = shouted})).renderer(), name);
    for (const char* wrong : {"abacus", "99"}) {
        const Result<gl::HeadlessContext> none = gl::HeadlessContext::create({.device = wrong});
        EXPECT_TRUE(refused(none, std::string("is '") + wrong + "'"));
        EXPECT_TRUE(refused(none, " is " + name));
    }
    ASSERT_TRUE(succeeded(context->make_current()));
}

TEST_F(Contexts, AGroundTextureOfTheWrongKindIsRefusedByName) {
    Meadow meadow;
    const auto update_with = [&](GLenum target, GLenum format) {
        GLuint texture = 0;
        glCreateTextures(target, 1, &texture);
        if (format != GL_NONE) glTextureStorage2D(texture, 1, format, 4, 4);
        return meadow.backend.update({.ground = {texture}});
    };
    EXPECT_TRUE(succeeded(update_with(GL_TEXTURE_2D, GL_SRGB8_ALPHA8)));
    EXPECT_TRUE(refused(update_with(GL_TEXTURE_RECTANGLE, GL_RGBA8), "ground.texture is not a GL_TEXTURE_2D"));
    EXPECT_TRUE(refused(update_with(GL_TEXTURE_2D, GL_NONE), "ground.texture has no image"));
    EXPECT_TRUE(refused(update_with(GL_TEXTURE_2D, GL_RGBA8UI), "ground.texture holds integers"));
    EXPECT_TRUE(refused(meadow.backend.update({.ground = {9999}}), "ground.texture is not a texture"));
}

}  // namespace
}  // namespace sward::testing
