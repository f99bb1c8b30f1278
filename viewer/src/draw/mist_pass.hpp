#pragma once

#include "draw/gl_objects.hpp"
#include "draw/programs.hpp"

namespace sward::viewer {

/// Works out, once a frame, the mist between the eye and each place on the ground or in the sky. A fragment then needs
/// one texel of it.
class MistPass {
public:
    /// `size` is the texels across the map.
    MistPass(const Gl& gl, int size);

    /// The scene block and the ground maps must be bound. Binds the map.
    void bake(const Programs& programs) const;

private:
    const Gl* gl_;
    int size_;
    Texture bed_;
    Texture map_;
};

}  // namespace sward::viewer
