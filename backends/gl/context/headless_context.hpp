// An OpenGL context that needs no display. For Sward's own program and tests; it is not installed.
#pragma once

#include <memory>
#include <string>

#include "sward/result.hpp"

namespace sward::gl {

struct HeadlessOptions {
    bool debug = false;          ///< Ask for a debug context.
    bool compatibility = false;  ///< Ask for the compatibility profile rather than core.
    /// A device's number, or a part of its renderer's name in any case. If empty, the variable SWARD_DEVICE says.
    std::string device{};
};

/// Has no default framebuffer: draw into your own.
class HeadlessContext {
public:
    using Proc = void (*)();

    /// Takes the first EGL device that can run the backend, real GPUs before software, and makes it current. A refusal
    /// lists the devices, and what is wrong with each.
    static Result<HeadlessContext> create(const HeadlessOptions& options = {});
    HeadlessContext(HeadlessContext&&) noexcept;
    HeadlessContext& operator=(HeadlessContext&&) noexcept;
    ~HeadlessContext();

    static Proc get_proc_address(const char* name);

    Status make_current() const;
    /// Leaves the calling thread with no context, so that another can take this one.
    void release() const;

    /// GL_RENDERER.
    [[nodiscard]] const std::string& renderer() const;
    [[nodiscard]] bool is_software() const;

private:
    struct Handles;
    explicit HeadlessContext(std::unique_ptr<Handles> handles);
    std::unique_ptr<Handles> handles_;
};

}  // namespace sward::gl
