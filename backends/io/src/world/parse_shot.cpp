#include <algorithm>

#include "sward/io/limits.hpp"
#include "world/names.hpp"
#include "world/parse.hpp"

namespace sward::io {
namespace {

NamedCamera parse_camera(const Value& table) {
    table.expect_table({"name", "position", "above_ground", "yaw", "pitch", "fov"}, "a camera");
    const Value name = table.required("name", "a camera");
    NamedCamera camera{.name = name.name()};
    if (camera.name.find(',') != std::string::npos) name.refuse("a camera's name can't have a comma");

    const Value position = table.required("position", "a camera");
    if (position.node().kind != Node::Kind::array || position.node().children.size() != 3)
        position.expected("[x, y, z]");
    const std::vector<Value> axes = position.items();
    constexpr Range reach{-limits::max_coordinate, limits::max_coordinate};
    camera.position = {axes[0].number(reach), axes[1].number(reach), axes[2].number(reach)};

    if (const auto above = table["above_ground"]) camera.above_ground = above->boolean();
    if (const auto yaw = table["yaw"]) camera.yaw = yaw->number({-1e6, 1e6});
    if (const auto pitch = table["pitch"]) camera.pitch = pitch->number({-90, 90});
    if (const auto fov = table["fov"]) camera.fov = fov->number(limits::camera_fov);
    return camera;
}

TimedStroke parse_stroke(const Value& table) {
    table.expect_table({"tool", "points", "time", "radius", "height", "strength"}, "a stroke");
    const std::size_t tool = table.required("tool", "a stroke").choice(names::stroke_tools);
    TimedStroke stroke{.tool = static_cast<StrokeTool>(tool)};
    const bool cuts = stroke.tool == StrokeTool::cut;
    const bool sculpts = stroke.tool == StrokeTool::raise || stroke.tool == StrokeTool::lower;
    const std::string what = text("a stroke of \"", names::stroke_tools[tool], '"');
    table.expect_table({"tool", "points", "time", "radius", stroke_amount_key(stroke.tool)}, what);

    const Value points = table.required("points", what);
    for (const Value& point : points.items()) stroke.points.push_back(point.point());
    if (stroke.points.empty() || stroke.points.size() > 1024) points.expected("a list of 1 to 1024 points");
    const Value time = table.required("time", what);
    stroke.time = time.range({0, 1e6});
    if (sculpts && stroke.time.min == stroke.time.max) time.refuse("a brush of the ground needs time: end it later");
    stroke.radius = table.required("radius", what).number({0.05, sculpts ? 10'000.0 : 32.0});

    stroke.amount = cuts ? 0.1 : sculpts ? 0.5 : 1.0;
    if (const auto amount = table[stroke_amount_key(stroke.tool)])
        stroke.amount = amount->number({0, cuts ? 8.0 : 1.0});
    return stroke;
}

}  // namespace

Shot parse_shot(const Value& root) {
    Shot shot;
    if (const auto list = root["cameras"]) {
        for (const Value& table : list->tables("cameras")) {
            if (shot.cameras.size() == limits::max_cameras)
                table.refuse("the limit is ", limits::max_cameras, " cameras");
            NamedCamera camera = parse_camera(table);
            if (std::ranges::count(shot.cameras, camera.name, &NamedCamera::name) > 0)
                table.refuse("there is already a camera ", excerpt(camera.name));
            shot.cameras.push_back(std::move(camera));
        }
    }
    if (const auto list = root["strokes"]) {
        for (const Value& table : list->tables("strokes")) shot.strokes.push_back(parse_stroke(table));
    }
    return shot;
}

}  // namespace sward::io
