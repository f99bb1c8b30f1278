#pragma once

#include <optional>
#include <vector>

#include "draw/frame.hpp"
#include "draw/gl_objects.hpp"
#include "draw/programs.hpp"

namespace sward::viewer {

struct FilmDesc {
    FrameSize size;
    int samples = 1;
    bool glow = false;
    bool operator==(const FilmDesc&) const = default;
};

/// A texture that can be drawn into.
struct Target {
    Target(const Gl& gl, FrameSize size, GLenum format);

    FrameSize size;
    Texture texture;
    Framebuffer framebuffer;
};

/// Takes the scene's light, and develops it into a picture: resolve, glow and tone mapping.
class Film {
public:
    /// Takes fewer samples than asked for if the driver has no more.
    static Result<Film> create(const Gl& gl, const FilmDesc& desc);

    [[nodiscard]] const FilmDesc& desc() const { return desc_; }
    [[nodiscard]] bool multisampled() const { return samples_ > 1; }
    /// The light of the last frame developed, with its depth in metres in alpha.
    [[nodiscard]] const Texture& resolved() const { return pyramid_.front().texture; }

    /// Binds the film and clears its depth.
    void expose() const;
    void develop(const Programs& programs, float exposure, GLuint framebuffer, FrameSize size);

private:
    Film(const Gl& gl, const FilmDesc& desc, int samples);

    void cover(GLuint framebuffer, FrameSize size, const Texture& source) const;
    void spread_glow(const Programs& programs) const;

    const Gl* gl_;
    FilmDesc desc_;
    int samples_;
    Texture radiance_;
    Texture depth_;
    Framebuffer framebuffer_;
    std::vector<Target> pyramid_;        ///< The resolved light, then the glow at half the size each time.
    std::optional<Target> small_print_;  ///< For a film that is smaller than its picture.
    VertexArray vertices_;
};

}  // namespace sward::viewer
