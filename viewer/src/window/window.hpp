#pragma once

#include <memory>
#include <string>

#include <sward/gl/backend.hpp>

#include "draw/frame.hpp"
#include "window/input.hpp"
#include "window/keys.hpp"

namespace sward::viewer {

/// Closes Dear ImGui's drop-down list, colour picker or file dialog that is on top. Returns whether there was one.
bool close_list();

/// The connection to the window system. It must outlive the window.
class Display {
public:
    static Result<std::unique_ptr<Display>> connect();
    Display(const Display&) = delete;
    Display& operator=(const Display&) = delete;
    ~Display();

private:
    Display() = default;
};

/// A GLFW window with its OpenGL context current, and Dear ImGui on top of it.
class Window {
public:
    /// It stays out of sight until `show`.
    static Result<std::unique_ptr<Window>> open(const Display& display);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    static gl::Proc get_proc_address(const char* name) { return glfwGetProcAddress(name); }
    /// GL_RENDERER.
    std::string renderer() const;
    /// Of the framebuffer; a side is 0 while the window is minimised.
    FrameSize size() const;

    /// How much larger than usual things have to be on this screen, in the units of the window's size.
    float screen_scale() const;
    /// A size for an ordinary screen, enlarged for this one as far as there is room.
    FrameSize enlarged(FrameSize size) const;

    void show(FrameSize size);
    void set_title(const std::string& title);
    void set_vsync(bool on);

    /// Starts ImGui's frame too, and leaves out the input that ImGui takes. With `left_looks`, both buttons look
    /// around.
    Input begin_frame(bool left_looks);
    /// Draws ImGui over the picture, and shows it.
    void end_frame();

private:
    struct Pixel {
        double x = 0;
        double y = 0;
    };

    explicit Window(GLFWwindow* window) : window_(window) {}

    void listen();
    void fit_theme();
    void on_key(int key, int action, int modifiers);
    void pass_on_typed_keys();
    void on_button(int button, int action);
    void read_mouse(Input& input, bool left_looks);
    /// None outside the window.
    std::optional<Cursor> cursor_at(Pixel pixel) const;

    GLFWwindow* window_;
    std::string title_;
    std::optional<bool> vsync_;
    float theme_scale_ = 1;
    Input events_;  ///< since the last frame
    KeySet held_;
    KeySet tapped_;       ///< went down since the last frame, if only for a moment
    KeySet typed_;        ///< likewise, while a text field had the keyboard
    Pixel mouse_;         ///< as of the latest event, which in a slow frame is not where the mouse is now
    Pixel mouse_before_;  ///< a frame ago
    std::optional<Pixel> left_pressed_at_;
    bool right_pressed_ = false;
    bool using_ = false;    ///< the left button went down outside the panels, and is still down
    bool looking_ = false;  ///< likewise, a button that looks around
};

}  // namespace sward::viewer
