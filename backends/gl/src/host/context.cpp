#include "host/context.hpp"

#include <functional>
#include <string>
#include <string_view>

#include "support/layout.hpp"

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
    return check_functions(gl);
}

Status check_bindings(const Context& context) {
    struct Range {
        const char* name;
        std::uint64_t first;
        std::uint64_t count;
        GLenum limit;
    };
    const Bindings& bindings = context.bindings;
    for (const Range& range : {
             Range{"first_texture_unit", bindings.first_texture_unit, gpu::layout::texture_unit_count,
                   GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS},
             Range{"uniform_buffer", bindings.uniform_buffer, 1, GL_MAX_UNIFORM_BUFFER_BINDINGS},
             Range{"first_storage_buffer", bindings.first_storage_buffer, gpu::layout::storage_binding_count,
                   GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS},
         }) {
        const auto limit = static_cast<std::uint64_t>(context.integer(range.limit));
        if (range.first + range.count > limit) {
            return Error{std::string("bindings.") + range.name + " is " + std::to_string(range.first) + " and takes " +
                         std::to_string(range.count) + ", but the driver has only " + std::to_string(limit)};
        }
    }
    return {};
}

}  // namespace

Status Context::open(const BackendOptions& options) {
    if (!options.get_proc_address) return Error{"BackendOptions::get_proc_address is not set"};
    if (Status status = load_functions(gl, options.get_proc_address); !status) return status;
    bindings = options.bindings;
    max_draw_buffers = integer(GL_MAX_DRAW_BUFFERS);
    max_clip_distances = integer(GL_MAX_CLIP_DISTANCES);
    compatibility = (integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0;
    reports_resets = integer(GL_RESET_NOTIFICATION_STRATEGY) == GL_LOSE_CONTEXT_ON_RESET;
    restore_state = options.restore_state;
    return check_bindings(*this);
}

bool Context::has_extension(std::string_view name) const {
    const auto count = static_cast<GLuint>(integer(GL_NUM_EXTENSIONS));
    for (GLuint i = 0; i < count; ++i) {
        if (name == reinterpret_cast<const char*>(gl.GetStringi(GL_EXTENSIONS, i))) return true;
    }
    return false;
}

Status Context::check() {
    if (!gl.abandoned && reports_resets && gl.GetGraphicsResetStatus() != GL_NO_ERROR) gl.abandoned = true;
    if (gl.abandoned)
        return Error{"the OpenGL context is lost: make a new backend and give its renderer to the system",
                     ErrorKind::failed};
    if (gl.GetString(GL_VERSION) == nullptr) return Error{"no OpenGL context is current on this thread"};
    return {};
}

}  // namespace sward::gl
