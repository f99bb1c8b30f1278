#pragma once

#include <cstdint>
#include <memory>

#include <osg/Group>
#include <sward/renderer.hpp>
#include <sward/surface.hpp>

#include "terrain.hpp"

namespace example {

/// What one frame of the host draws.
struct FrameState {
    double time = 0;
    std::uint64_t tick = 0;  ///< of the terrain's system
    std::uint64_t bridge_tick = 0;
    osg::Matrixd bridge;
};

/// What differs between the two modes. Make and destroy one with the context current.
class Grass {
public:
    virtual ~Grass() = default;

    virtual std::shared_ptr<sward::Renderer> renderer() = 0;
    /// For the bridge's system, which works in the bridge's own coordinates.
    virtual std::shared_ptr<sward::Renderer> bridge_renderer() = 0;
    virtual std::shared_ptr<const sward::Surface> surface_of(std::shared_ptr<const TerrainTile> tile) = 0;
    /// Called after each tick, on the update thread.
    virtual void update(const FrameState& frame) = 0;
};

inline constexpr sward::LookHandle meadow_look{1};

/// sward::gl draws in OSG's context, on the built-in Heightfield.
std::unique_ptr<Grass> make_backend_grass(osg::Group& parent);
/// OSG's own instancing draws, on OSG's own triangles. It uses nothing but sward::core.
std::unique_ptr<Grass> make_native_grass(osg::Group& parent);

}  // namespace example
