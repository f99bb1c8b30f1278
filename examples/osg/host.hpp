#pragma once

#include <memory>
#include <vector>

#include <osg/Image>
#include <sward/system.hpp>

#include "terrain.hpp"

namespace example {

enum class Mode { backend, native };

struct HostOptions {
    Mode mode = Mode::backend;
    int width = 960;
    int height = 540;
    double density = 40;  ///< plants per square metre
};

/// A small OSG program with endless terrain, a swing bridge, a few objects, and grass. Its methods throw what goes
/// wrong.
class Host {
public:
    explicit Host(const HostOptions& options);
    ~Host();

    /// Stands at eye height there, looking along +y.
    void stand_at(const osg::Vec2d& point);
    void raise(const Mound& mound);
    /// Waits until all the grass in range is there, as a loading screen does.
    void settle();

    /// Updates and culls a frame, which the draw thread then draws. False once the window has been closed.
    bool frame(double time);
    /// Runs that many frames and returns what each of them drew.
    std::vector<osg::ref_ptr<osg::Image>> capture_frames(int frames, double time);

    /// The terrain's. The bridge's system follows its settings.
    sward::System& system();

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace example
