#include "window/window.hpp"

#include <algorithm>
#include <cstdlib>
#include <span>
#include <utility>

#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include "window/theme.hpp"

namespace sward::viewer {
namespace {

std::string glfw_error() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "GLFW gives no reason";
}

Window& owner_of(GLFWwindow* window) { return *static_cast<Window*>(glfwGetWindowUserPointer(window)); }

}  // namespace

bool close_list() {
    // ImGui does this itself only with keyboard navigation, which would take the arrow keys from the camera.
    const ImVector<ImGuiPopupData>& open = ImGui::GetCurrentContext()->OpenPopupStack;
    if (open.empty() || open.back().Window == ImGui::GetTopMostPopupModal()) return false;
    ImGui::ClosePopupToLevel(open.Size - 1, true);
    return true;
}

Result<std::unique_ptr<Display>> Display::connect() {
#if defined(GLFW_PLATFORM_X11) && defined(__linux__)
    // GLFW 3.4 tries Wayland first, whose library complains on stderr where it has no socket to look for.
    if (std::getenv("WAYLAND_DISPLAY") == nullptr && std::getenv("XDG_RUNTIME_DIR") == nullptr) {
        glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    }
#endif
    if (glfwInit() != GLFW_TRUE) return Error{glfw_error(), ErrorKind::unsupported};
    return std::unique_ptr<Display>(new Display);
}

Display::~Display() { glfwTerminate(); }

Result<std::unique_ptr<Window>> Window::open(const Display& /*display*/) {
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);  // a driver gives the newest that it has
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow* handle = glfwCreateWindow(64, 64, "Sward", nullptr, nullptr);
    if (handle == nullptr) {
        return Error{"cannot open a window with OpenGL 4.5 (" + glfw_error() + "); `sward render` needs no window",
                     ErrorKind::unsupported};
    }
    glfwMakeContextCurrent(handle);
    std::unique_ptr<Window> window(new Window(handle));
    // Before ImGui's own callbacks, which pass each event on to these.
    window->listen();
    ImGui::CreateContext();
    set_up_theme(window->theme_scale_);
    ImGui_ImplGlfw_InitForOpenGL(handle, true);
    if (!ImGui_ImplOpenGL3_Init("#version 450")) {
        return Error{"Dear ImGui cannot load OpenGL's functions", ErrorKind::unsupported};
    }
    return window;
}

Window::~Window() {
    if (ImGui::GetIO().BackendRendererUserData != nullptr) ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    glfwDestroyWindow(window_);
}

std::string Window::renderer() const {
    constexpr unsigned gl_renderer = 0x1F01;
    const auto get_string = reinterpret_cast<const char* (*)(unsigned)>(get_proc_address("glGetString"));
    const char* name = get_string(gl_renderer);
    return name != nullptr ? name : "";
}

FrameSize Window::size() const {
    FrameSize size;
    if (glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == 0) glfwGetFramebufferSize(window_, &size.width, &size.height);
    return size;
}

float Window::screen_scale() const {
    float scale = 1;
    glfwGetWindowContentScale(window_, &scale, nullptr);
    int width = 0;
    int pixels = 0;
    glfwGetWindowSize(window_, &width, nullptr);
    glfwGetFramebufferSize(window_, &pixels, nullptr);
    // Wayland scales the whole window, and X11 leaves it to us.
    return pixels > width ? 1 : std::max(1.0F, scale);
}

FrameSize Window::enlarged(FrameSize size) const {
    FrameSize room;
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor())
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.width, &room.height);
    constexpr double share_of_screen = 0.9;
    const double fits = share_of_screen * std::min(1.0 * room.width / size.width, 1.0 * room.height / size.height);
    const double scale = std::clamp<double>(fits, 1, screen_scale());
    return {static_cast<int>(scale * size.width), static_cast<int>(scale * size.height)};
}

void Window::fit_theme() {
    FrameSize size;
    glfwGetWindowSize(window_, &size.width, &size.height);
    const float scale = theme_scale(screen_scale(), size.width, size.height);
    if (std::exchange(theme_scale_, scale) == scale) return;
    set_up_theme(scale);
    // The next frame makes them again, with the new font.
    ImGui_ImplOpenGL3_DestroyDeviceObjects();
}

void Window::show(FrameSize size) {
    glfwSetWindowSize(window_, size.width, size.height);
    glfwShowWindow(window_);
    // Mesa's software driver learns of the new size at a swap.
    glfwSwapBuffers(window_);
}

void Window::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

void Window::set_vsync(bool on) {
    if (std::exchange(vsync_, on) != on) glfwSwapInterval(on ? 1 : 0);
}

Input Window::begin_frame(bool left_looks) {
    if (size().height == 0) glfwWaitEventsTimeout(0.1);
    glfwPollEvents();
    fit_theme();
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    pass_on_typed_keys();
    ImGui::NewFrame();

    Input input = std::exchange(events_, {});
    if (std::ranges::count(input.actions, Action::cancel) > 0 && close_list())
        std::erase(input.actions, Action::cancel);
    add_held(input, held_ | std::exchange(tapped_, {}));
    read_mouse(input, left_looks);
    if (glfwWindowShouldClose(window_) != 0) input.actions.push_back(Action::quit);
    glfwSetWindowShouldClose(window_, GLFW_FALSE);
    return input;
}

void Window::end_frame() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glfwSwapBuffers(window_);
}

void Window::listen() {
    glfwSetWindowUserPointer(window_, this);
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int /*scancode*/, int action, int modifiers) {
        owner_of(window).on_key(key, action, modifiers);
    });
    glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int /*modifiers*/) {
        owner_of(window).on_button(button, action);
    });
    glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) { owner_of(window).mouse_ = {x, y}; });
    glfwGetCursorPos(window_, &mouse_.x, &mouse_.y);
    glfwSetScrollCallback(window_,
                          [](GLFWwindow* window, double /*x*/, double y) { owner_of(window).events_.wheel += y; });
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        for (const char* path : std::span(paths, static_cast<std::size_t>(count)))
            owner_of(window).events_.dropped.emplace_back(path);
    });
}

void Window::on_key(int key, int action, int modifiers) {
    if (key == GLFW_KEY_UNKNOWN) return;
    const auto index = static_cast<std::size_t>(key);
    if (action == GLFW_RELEASE) held_[index] = false;
    if (action != GLFW_PRESS) return;
    const bool typing = ImGui::GetIO().WantTextInput;
    Keymap::current().add_press(events_, key, modifiers, typing);
    if (typing) {
        typed_[index] = true;
    } else if ((modifiers & GLFW_MOD_CONTROL) == 0) {
        held_[index] = tapped_[index] = true;
    }
}

void Window::pass_on_typed_keys() {
#if IMGUI_VERSION_NUM < 18700
    // These versions have no queue of events, and miss an Enter or a Backspace that is shorter than a slow frame.
    for (int key = GLFW_KEY_SPACE; key <= GLFW_KEY_LAST; ++key) {
        ImGui::GetIO().KeysDown[key] = typed_[static_cast<std::size_t>(key)] || glfwGetKey(window_, key) == GLFW_PRESS;
    }
    ImGuiIO& io = ImGui::GetIO();
    io.KeyCtrl = io.KeysDown[GLFW_KEY_LEFT_CONTROL] || io.KeysDown[GLFW_KEY_RIGHT_CONTROL];
#endif
    typed_.reset();
}

void Window::on_button(int button, int action) {
    if (action == GLFW_PRESS && button == GLFW_MOUSE_BUTTON_LEFT) left_pressed_at_ = mouse_;
    if (action == GLFW_PRESS && button == GLFW_MOUSE_BUTTON_RIGHT) right_pressed_ = true;
}

void Window::read_mouse(Input& input, bool left_looks) {
    const bool over_panel = ImGui::GetIO().WantCaptureMouse;
    const bool left = glfwGetMouseButton(window_, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS;
    const bool right = glfwGetMouseButton(window_, GLFW_MOUSE_BUTTON_RIGHT) == GLFW_PRESS;
    const std::optional<Pixel> pressed_at = std::exchange(left_pressed_at_, std::nullopt);
    const bool left_pressed = pressed_at && !over_panel;
    const bool right_pressed = std::exchange(right_pressed_, false) && !over_panel;
    if (over_panel) input.wheel = 0;

    if (looking_) {
        input.drag_x = mouse_.x - mouse_before_.x;
        input.drag_y = mouse_.y - mouse_before_.y;
    }
    const bool looking = (looking_ || right_pressed || (left_looks && left_pressed)) && (right || (left_looks && left));
    if (std::exchange(looking_, looking) != looking) {
        // ImGui would otherwise act on the hidden cursor as it passes over a panel.
        ImGuiConfigFlags& flags = ImGui::GetIO().ConfigFlags;
        flags = looking ? flags | ImGuiConfigFlags_NoMouse : flags & ~ImGuiConfigFlags_NoMouse;
        glfwSetInputMode(window_, GLFW_CURSOR, looking ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
        glfwGetCursorPos(window_, &mouse_.x, &mouse_.y);
    }
    mouse_before_ = mouse_;

    const bool starts = left_pressed && !left_looks;
    const bool down = using_ || starts;
    input.use = {.pressed_at = starts ? cursor_at(*pressed_at) : std::nullopt, .down = down, .released = down && !left};
    using_ = down && left;
    if (!looking_ && (!over_panel || down)) input.cursor = cursor_at(mouse_);
}

std::optional<Cursor> Window::cursor_at(Pixel pixel) const {
    int width = 0;
    int height = 0;
    glfwGetWindowSize(window_, &width, &height);
    if (pixel.x < 0 || pixel.y < 0 || pixel.x >= width || pixel.y >= height) return std::nullopt;
    return Cursor{(2 * pixel.x - width) / height, (height - 2 * pixel.y) / height};
}

}  // namespace sward::viewer
