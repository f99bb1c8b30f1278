// Sward inside OpenSceneGraph. It walks over endless terrain, past a bridge, and raises a mound ahead every few
// seconds.
#include <iostream>
#include <string>

#include <osg/ArgumentParser>
#include <osg/Timer>
#include <osgDB/WriteFile>

#include "host.hpp"

namespace {

constexpr const char* usage = R"(usage: sward_osg [--native] [--out FILE.png]
  --native  draw with OSG's own instancing, not with sward::gl
  --out     write one frame and stop
)";

void walk(example::Host& host) {
    constexpr double speed = 2;  // metres a second
    const osg::ElapsedTime clock;
    double next_mound = 3;
    while (host.frame(clock.elapsedTime())) {
        const double time = clock.elapsedTime();
        host.stand_at({0, time * speed});
        if (time > next_mound) {
            host.raise({.centre = {-3, time * speed + 12}});
            next_mound = time + 5;
        }
    }
}

void photograph(example::Host& host, const std::string& file) {
    host.raise({.centre = {0, 12}});
    host.settle();
    if (!osgDB::writeImageFile(*host.capture_frames(1, 0).front(), file))
        throw std::runtime_error("can't write " + file);
}

}  // namespace

int main(int argc, char** argv) try {
    osg::ArgumentParser arguments(&argc, argv);
    const example::Mode mode = arguments.read("--native") ? example::Mode::native : example::Mode::backend;
    std::string file;
    arguments.read("--out", file);
    if (arguments.argc() > 1) {
        const bool help = arguments.read("--help");
        (help ? std::cout : std::cerr << "sward_osg: can't make sense of " << arguments[1] << '\n') << usage;
        return help ? 0 : 2;
    }

    example::Host host({.mode = mode});
    host.settle();
    if (file.empty()) {
        walk(host);
    } else {
        photograph(host, file);
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << "sward_osg: " << error.what() << '\n';
    return 1;
}
