#include "device/device.hpp"

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "device/staging.hpp"

namespace sward::gl {
namespace {

Status check_features(const Gl& gl) {
    if (gl.VERSION_4_6 != 0) return {};
    std::string missing;
    const auto need = [&](int present, const char* name) {
        if (present == 0) missing += (missing.empty() ? "" : ", ") + std::string(name);
    };
    need(gl.VERSION_4_5, "OpenGL 4.5");
    need(gl.ARB_indirect_parameters, "GL_ARB_indirect_parameters");
    need(gl.ARB_shader_draw_parameters, "GL_ARB_shader_draw_parameters");
    if (missing.empty()) return {};
    return Error{std::string("the OpenGL context (") + reinterpret_cast<const char*>(gl.GetString(GL_VERSION)) +
                     ") lacks " + missing,
                 ErrorKind::unsupported};
}

Error lacking_functions(const std::string& names) {
    return {"get_proc_address gives null for " + names, ErrorKind::unsupported};
}

Status check_functions(const Gl& gl) {
    std::string missing;
    const auto need = [&](bool present, const char* name) {
        if (!present) missing += (missing.empty() ? "gl" : ", gl") + std::string(name);
    };
#define SWARD_GL_FUNCTION(name) need(gl.name != nullptr, #name);
#include "used_gl_functions.inc"
#undef SWARD_GL_FUNCTION
    return missing.empty() ? Status{} : lacking_functions(missing);
}

Status load_functions(Gl& gl, std::function<Proc(const char*)> loader) {
    // The table can't be filled without these.
    for (const char* name : {"glGetString", "glGetStringi", "glGetIntegerv"}) {
        if (loader(name) == nullptr) {
            return lacking_functions(std::string(name) + ", as some loaders do while no OpenGL context is current");
        }
    }
    const auto load = [](void* user, const char* name) { return (*static_cast<decltype(loader)*>(user))(name); };
    if (gladLoadGLContextUserPtr(&gl, load, &loader) == 0) return Error{"no OpenGL context is current on this thread"};
    if (Status status = check_features(gl); !status) return status;
    if (gl.VERSION_4_6 == 0) gl.MultiDrawElementsIndirectCount = gl.MultiDrawElementsIndirectCountARB;
    return check_functions(gl);
}

bool has_extension(const Device& device, std::string_view name) {
    const auto count = static_cast<GLuint>(device.integer(GL_NUM_EXTENSIONS));
    for (GLuint i = 0; i < count; ++i) {
        if (name == reinterpret_cast<const char*>(device.gl.GetStringi(GL_EXTENSIONS, i))) return true;
    }
    return false;
}

Status check_bindings(const Device& device) {
    struct Range {
        const char* name;
        std::uint64_t first;
        std::uint64_t count;
        GLenum limit;
    };
    const Bindings& bindings = device.bindings;
    for (const Range& range : {
             Range{"first_texture_unit", bindings.first_texture_unit, layout::texture_unit_count,
                   GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS},
             Range{"uniform_buffer", bindings.uniform_buffer, 1, GL_MAX_UNIFORM_BUFFER_BINDINGS},
             Range{"first_storage_buffer", bindings.first_storage_buffer, layout::storage_binding_count,
                   GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS},
         }) {
        const auto limit = static_cast<std::uint64_t>(device.integer(range.limit));
        if (range.first + range.count > limit) {
            return Error{std::string("bindings.") + range.name + " is " + std::to_string(range.first) + " and takes " +
                         std::to_string(range.count) + ", but the driver has only " + std::to_string(limit)};
        }
    }
    return {};
}

}  // namespace

Device::Device() : staging(std::make_unique<Staging>(*this)) {}
Device::~Device() = default;

Result<std::shared_ptr<Device>> Device::open(const BackendOptions& options) {
    if (!options.get_proc_address) return Error{"BackendOptions::get_proc_address is not set"};
    auto device = std::make_shared<Device>();
    Gl& gl = device->gl;
    if (Status status = load_functions(gl, options.get_proc_address); !status) return status.error();

    device->bindings = options.bindings;
    if (Status status = check_bindings(*device); !status) return status.error();
    GLint64 block = 0;
    gl.GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &block);
    device->max_storage_bytes = static_cast<std::size_t>(block);
    device->max_draw_buffers = device->integer(GL_MAX_DRAW_BUFFERS);
    device->max_clip_distances = device->integer(GL_MAX_CLIP_DISTANCES);
    device->max_texture_size = device->integer(GL_MAX_TEXTURE_SIZE);
    device->compatibility = (device->integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0;
    device->reports_resets = device->integer(GL_RESET_NOTIFICATION_STRATEGY) == GL_LOSE_CONTEXT_ON_RESET;
    device->wide_atomics =
        has_extension(*device, "GL_NV_shader_atomic_int64") && has_extension(*device, "GL_ARB_gpu_shader_int64");
    device->restore_state = options.restore_state;
    return device;
}

GLenum Device::target_of(GLuint texture) const {
    if (gl.IsTexture(texture) == GL_FALSE) return 0;
    if (!compatibility) {
        GLint target = 0;
        gl.GetTextureParameteriv(texture, GL_TEXTURE_TARGET, &target);
        return static_cast<GLenum>(target);
    }
    // Mesa refuses that query in the compatibility profile, so bind the texture and see where it lands.
    constexpr std::array<std::pair<GLenum, GLenum>, 11> targets{{
        {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
        {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
        {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE},
        {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY},
        {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE},
        {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP},
        {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY},
        {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D},
        {GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY},
        {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
        {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER},
    }};
    std::array<GLint, targets.size()> before{};
    for (std::size_t i = 0; i < targets.size(); ++i) before[i] = integer(targets[i].second);
    gl.BindTextureUnit(static_cast<GLuint>(integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0), texture);
    for (std::size_t i = 0; i < targets.size(); ++i) {
        if (static_cast<GLuint>(integer(targets[i].second)) != texture) continue;
        gl.BindTexture(targets[i].first, static_cast<GLuint>(before[i]));
        return targets[i].first;
    }
    return 0;
}

bool Device::reads_as_depth(GLuint texture) const {
    const auto get = [&](GLenum name) {
        GLint value = 0;
        gl.GetTextureParameteriv(texture, name, &value);
        return value;
    };
    return get(GL_TEXTURE_BASE_LEVEL) == 0 && get(GL_DEPTH_STENCIL_TEXTURE_MODE) == GL_DEPTH_COMPONENT &&
           get(GL_TEXTURE_SWIZZLE_R) == GL_RED;
}

Status Device::check_context() {
    if (!gl.abandoned && reports_resets && gl.GetGraphicsResetStatus() != GL_NO_ERROR) gl.abandoned = true;
    if (gl.abandoned)
        return Error{"the OpenGL context is lost: make a new backend and give its renderer to the system",
                     ErrorKind::failed};
    if (gl.GetString(GL_VERSION) == nullptr) return Error{"no OpenGL context is current on this thread"};
    return {};
}

}  // namespace sward::gl
