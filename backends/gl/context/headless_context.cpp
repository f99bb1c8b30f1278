#include "headless_context.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "device_choice.hpp"

namespace sward::gl {
namespace {

template <class Function>
Function load(const char* name) {
    return reinterpret_cast<Function>(eglGetProcAddress(name));
}

/// Real GPUs first.
std::vector<EGLDeviceEXT> list_devices() {
    const auto query_devices = load<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
    const auto query_string = load<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
    std::vector<EGLDeviceEXT> devices(32);
    EGLint count = 0;
    if (query_devices == nullptr || query_string == nullptr ||
        query_devices(static_cast<EGLint>(devices.size()), devices.data(), &count) == EGL_FALSE) {
        return {};
    }
    devices.resize(static_cast<std::size_t>(count));
    std::stable_partition(devices.begin(), devices.end(), [&](EGLDeviceEXT device) {
        const char* extensions = query_string(device, EGL_EXTENSIONS);
        return extensions == nullptr ||
               std::string_view(extensions).find("EGL_MESA_device_software") == std::string_view::npos;
    });
    return devices;
}

EGLContext create_context(EGLDisplay display, const HeadlessOptions& options) {
    const EGLint profile =
        options.compatibility ? EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT : EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT;
    for (const EGLint minor : {6, 5}) {
        const std::array<EGLint, 9> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                               4,
                                               EGL_CONTEXT_MINOR_VERSION,
                                               minor,
                                               EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                               profile,
                                               EGL_CONTEXT_OPENGL_DEBUG,
                                               options.debug ? EGL_TRUE : EGL_FALSE,
                                               EGL_NONE};
        if (EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data())) {
            return context;
        }
    }
    return EGL_NO_CONTEXT;
}

std::string gl_string(unsigned name) {
    const char* text = load<const char* (*)(unsigned)>("glGetString")(name);
    return text != nullptr ? text : "unknown";
}

/// What the backend needs and the current context lacks, or nothing.
std::string missing_feature() {
    constexpr unsigned gl_minor_version = 0x821C;
    constexpr unsigned gl_num_extensions = 0x821D;
    constexpr unsigned gl_extensions = 0x1F03;
    constexpr unsigned gl_max_vertex_shader_storage_blocks = 0x90D6;
    const auto integer = [](unsigned name) {
        int value = 0;
        load<void (*)(unsigned, int*)>("glGetIntegerv")(name, &value);
        return static_cast<unsigned>(value);
    };
    if (integer(gl_max_vertex_shader_storage_blocks) == 0) return "storage buffers in vertex shaders";
    if (integer(gl_minor_version) >= 6) return {};
    const auto indexed_string = load<const char* (*)(unsigned, unsigned)>("glGetStringi");
    std::vector<std::string_view> extensions(integer(gl_num_extensions));
    for (unsigned i = 0; i < extensions.size(); ++i) extensions[i] = indexed_string(gl_extensions, i);
    for (const char* needed : {"GL_ARB_indirect_parameters", "GL_ARB_shader_draw_parameters"}) {
        if (std::ranges::count(extensions, needed) == 0) return needed;
    }
    return {};
}

}  // namespace

// The display is never terminated: EGL gives every context on a device the same one, and does not count its users.
struct HeadlessContext::Handles {
    EGLDisplay display = EGL_NO_DISPLAY;
    EGLContext context = EGL_NO_CONTEXT;
    std::string renderer;

    Handles() = default;
    Handles(const Handles&) = delete;
    Handles& operator=(const Handles&) = delete;
    ~Handles() {
        if (context == EGL_NO_CONTEXT) return;
        if (eglGetCurrentContext() == context) eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(display, context);
    }
};

HeadlessContext::HeadlessContext(std::unique_ptr<Handles> handles) : handles_(std::move(handles)) {}
HeadlessContext::HeadlessContext(HeadlessContext&&) noexcept = default;
HeadlessContext& HeadlessContext::operator=(HeadlessContext&&) noexcept = default;
HeadlessContext::~HeadlessContext() = default;

Result<HeadlessContext> HeadlessContext::create(const HeadlessOptions& options) {
    const auto get_display = load<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT");
    const std::vector<EGLDeviceEXT> devices = list_devices();
    if (get_display == nullptr || devices.empty()) {
        return Error{"EGL lists no device: install a GPU driver, or Mesa (libegl-mesa0 and libgl1-mesa-dri)",
                     ErrorKind::unsupported};
    }
    gpu::DeviceChoice choice("EGL", options.device);
    for (std::size_t number = 0; number < devices.size(); ++number) {
        HeadlessContext context(std::make_unique<Handles>());
        Handles& handles = *context.handles_;
        handles.display = get_display(EGL_PLATFORM_DEVICE_EXT, devices[number], nullptr);
        const bool opened = handles.display != EGL_NO_DISPLAY &&
                            eglInitialize(handles.display, nullptr, nullptr) == EGL_TRUE &&
                            eglBindAPI(EGL_OPENGL_API) == EGL_TRUE;
        if (opened) handles.context = create_context(handles.display, options);
        if (handles.context == EGL_NO_CONTEXT || !context.make_current()) {
            choice.pass_over(number, "gives no OpenGL 4.5 context");
            continue;
        }
        constexpr unsigned gl_renderer = 0x1F01;
        handles.renderer = gl_string(gl_renderer);
        const std::string missing = missing_feature();
        if (missing.empty() && choice.allows(number, handles.renderer)) return context;
        choice.pass_over(number, "is " + handles.renderer + (missing.empty() ? "" : ", which lacks " + missing));
    }
    return choice.refusal();
}

HeadlessContext::Proc HeadlessContext::get_proc_address(const char* name) { return eglGetProcAddress(name); }

Status HeadlessContext::make_current() const {
    if (eglBindAPI(EGL_OPENGL_API) == EGL_FALSE ||
        eglMakeCurrent(handles_->display, EGL_NO_SURFACE, EGL_NO_SURFACE, handles_->context) == EGL_FALSE) {
        return Error{"eglMakeCurrent failed with error " + std::to_string(eglGetError()), ErrorKind::failed};
    }
    return {};
}

void HeadlessContext::release() const {
    eglMakeCurrent(handles_->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

const std::string& HeadlessContext::renderer() const { return handles_->renderer; }

bool HeadlessContext::is_software() const {
    constexpr std::array names{"llvmpipe", "softpipe", "SwiftShader"};
    return std::any_of(names.begin(), names.end(),
                       [&](const char* name) { return handles_->renderer.find(name) != std::string::npos; });
}

}  // namespace sward::gl
