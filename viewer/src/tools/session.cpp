#include "tools/session.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "stage/light.hpp"
#include "tools/overlays.hpp"
#include "world/log.hpp"
#include "world/start_camera.hpp"
#include "world/text.hpp"

namespace sward::viewer {
namespace {

constexpr double longest_step = 0.25;  ///< seconds: a hitch must not fling the camera or dig a pit
constexpr double poll_interval = 0.2;  ///< seconds between looks at the world's files
constexpr std::size_t max_balls = 64;
constexpr float stride_radius = 0.45F;

Vec3d shin_of(const Vec3d& eye) { return {eye.x, eye.y - eye_height + 0.25, eye.z}; }

}  // namespace

Session::Session(Stage& stage, Start start)
    : stage_(&stage),
      document_(
          stage.world(), std::move(start.source), std::move(start.files),
          [this](io::World loaded) -> Result<World*> {
              if (Status replaced = stage_->replace_world(std::move(loaded)); !replaced) return replaced.error();
              return &stage_->world();
          },
          std::move(start.preset)),
      rig_(start.camera ? *start.camera : start_camera(world().description(), world().ground())) {
    toolbox_.save_path = (start.save_as.empty() ? document_.default_save_path() : start.save_as).string();
    toolbox_.brush.layer = first_growing_layer(world().description());
}

void Session::handle(const Input& input, double seconds) {
    time_ += seconds;
    notices_.pass_time(seconds);
    report(stage_->world().pass_time(seconds));
    seconds = std::min(seconds, longest_step);
    if (input.tool && question_ == Question::none) toolbox_.tool = *input.tool;
    for (const Action action : input.actions) perform(action);
    for (const std::filesystem::path& file : input.dropped) {
        if (question_ == Question::none) {
            add_plant(file);
        } else {
            report(Error{file.string() + " was not added: answer the question first"});
        }
    }

    const Input no_input;
    const Input& free_input = question_ == Question::none ? input : no_input;
    move(free_input, seconds);
    use_tool(free_input, seconds);
    for (Ball& ball : balls_) ball.advance(world().ground(), seconds);

    if (settings().view.reload && time_ >= next_poll_ && !pointer_down_) {
        next_poll_ = time_ + poll_interval;
        after_reload(document_.follow_files());
    }
}

void Session::perform(Action action) {
    if (question_ != Question::none) return answer(action);
    Editor& editor = document_.editor();
    switch (action) {
        case Action::toggle_walk: return toggle(&ViewSettings::walk);
        case Action::toggle_panels:
            if (settings().view.panels) notices_.tell(key_name(action) + " shows the panels again");
            return toggle(&ViewSettings::panels);
        case Action::toggle_scope: return toggle(&ViewSettings::scope);
        case Action::toggle_cells: return toggle(&ViewSettings::show_cells);
        case Action::toggle_bands: return toggle(&ViewSettings::show_bands);
        case Action::toggle_map: return toggle(&ViewSettings::show_map);
        case Action::toggle_second_view: return toggle(&ViewSettings::second_view);
        case Action::smaller_brush: return resize_brush(-1);
        case Action::larger_brush: return resize_brush(1);
        case Action::next_layer: return next_layer();
        case Action::next_look: return next_look();
        case Action::add_camera: return keep_camera();
        case Action::previous_camera:
        case Action::next_camera: return step_through_cameras(action == Action::next_camera);
        case Action::confirm: return report(toolbox_.exclusions.finish(world(), editor));
        case Action::cancel: rig_.stop_preview(); return toolbox_.exclusions.cancel();
        case Action::remove: return report(toolbox_.exclusions.remove_selected(world(), editor));
        case Action::undo: return report(editor.undo());
        case Action::redo: return report(editor.redo());
        case Action::save: return save(false);
        case Action::go_home: return rig_.go_home();
        case Action::swap_views:
            if (settings().view.second_view) rig_.swap();
            break;
        case Action::throw_ball:
            if (balls_.size() == max_balls) balls_.erase(balls_.begin());
            balls_.push_back(Ball::thrown_from(camera()));
            break;
        case Action::print_camera:
            return notices_.tell(formatted("--camera %.2f,%.2f,%.2f,%.1f,%.1f", camera().position.x,
                                           camera().position.y, camera().position.z, camera().yaw, camera().pitch));
        case Action::revert:
            if (!editor.unsaved()) return after_reload(document_.revert());
            question_ = Question::revert;
            break;
        case Action::quit:
            question_ = editor.unsaved() ? Question::close : Question::none;
            finished_ = !editor.unsaved();
            break;
    }
}

void Session::rest() {
    if (!pointer_down_) document_.editor().finish_step();
}

void Session::tick() {
    const Vec3d views[] = {camera().position, rig_.second().position};
    report(stage_->world().set_views({views, settings().view.second_view ? 2U : 1U}));
    report(stage_->aim(camera(), size_));
    report(stage_->tick());
}

Frame Session::frame(FrameSize size) {
    size_ = size;
    tramplers_.clear();
    spheres_.clear();
    if (settings().view.walk)
        tramplers_.push_back({shin_of(rig_.last_position()), shin_of(camera().position), stride_radius});
    for (const Ball& ball : balls_) {
        tramplers_.push_back({ball.previous_position(), ball.position(), static_cast<float>(1.3 * Ball::radius)});
        spheres_.push_back({ball.position(), static_cast<float>(Ball::radius)});
    }
    lines_ = overlay_lines(*this);

    Frame frame = stage_->frame(camera(), size, time_);
    frame.tramplers = tramplers_;
    frame.spheres = spheres_;
    frame.lines = lines_;
    if (toolbox_.paints() && settings().view.show_weights) frame.shown_layer = toolbox_.brush.layer;
    return frame;
}

void Session::set_settings(const ViewerSettings& settings) {
    if (!stage_->settings().view.second_view) rig_.place_second(camera());
    const DrawSettings before = stage_->settings().draw;
    ViewerSettings next = settings;
    follow_sun(next.draw, before);
    report(stage_->set_settings(next));
    if (light_of(stage_->settings().draw) != light_of(before)) keep_light();
}

void Session::keep_light() {
    io::WorldDescription description = world().description();
    if (with_light(settings(), description.light).draw == settings().draw) return;
    description.light = light_of(settings().draw);
    replant(description);
}

void Session::add_layer(const std::string& name) {
    const Result<LayerId> layer = document_.add_layer(name);
    if (!layer) return report(layer.error());
    toolbox_.brush.layer = *layer;
}

void Session::rescale_terrain() {
    if (!toolbox_.terrain_draft) return;
    if (Status rescaled = document_.rescale(*toolbox_.terrain_draft); !rescaled) return report(rescaled);
    toolbox_.terrain_draft.reset();
    rig_ = CameraRig(start_camera(world().description(), world().ground()));
}

void Session::set_plant(std::string_view name) {
    io::WorldDescription description = world().description();
    const auto place = nearest_place(description, toolbox_.variety);
    if (!place) return;
    const auto files = viewer::set_plant(description, *place, name);
    if (!files) return report(files.error());
    replant(description);
    document_.depend_on(*files);
}

void Session::add_plant(const std::filesystem::path& file) {
    io::WorldDescription description = world().description();
    VarietyPlace place = toolbox_.variety;
    const auto files = viewer::add_plant(description, place, file);
    if (!files) return report(files.error());
    if (!accepts(document_.editor().replant(description))) return;
    document_.depend_on(*files);
    toolbox_.variety = place;
    const GrassType& type = description.types[place.type];
    notices_.tell("added the variety " + full_name(type, type.varieties[place.variety]) +
                  ", which the Grass tab shows");
}

void Session::set_shot(const io::Shot& shot) {
    io::WorldDescription description = world().description();
    description.shot = shot;
    replant(description);
}

void Session::keep_camera() {
    io::Shot shot = world().description().shot;
    if (!accepts(add_camera(shot, viewpoint(), world().ground()))) return;
    set_shot(shot);
    toolbox_.camera = shot.cameras.size() - 1;
    notices_.tell("kept this view as '" + shot.cameras.back().name + "'");
}

void Session::take_lens(double fov) {
    ViewerSettings changed = settings();
    changed.view.fov = static_cast<float>(fov);
    changed.view.walk = false;
    report(stage_->set_settings(changed));
}

void Session::visit_camera(std::size_t index) {
    toolbox_.camera = index;
    const Viewpoint there =
        viewpoint_of(world().description().shot.cameras[index], world().ground(), settings().view.fov);
    rig_.go_to(there.camera);
    take_lens(there.fov);
}

void Session::step_through_cameras(bool forwards) {
    const std::vector<io::NamedCamera>& cameras = world().description().shot.cameras;
    if (cameras.empty())
        return notices_.tell("the world has no cameras; " + key_name(Action::add_camera) + " adds one");
    const std::size_t last = cameras.size() - 1;
    const std::size_t from = std::min(toolbox_.camera.value_or(forwards ? last : 0), last);
    const std::size_t to = (from + (forwards ? 1 : last)) % cameras.size();
    visit_camera(to);
    notices_.tell("camera '" + cameras[to].name + "'");
}

void Session::toggle_preview() {
    std::vector<Viewpoint> stops;
    for (const io::NamedCamera& named : world().description().shot.cameras)
        stops.push_back(viewpoint_of(named, world().ground(), settings().view.fov));
    if (previewing() || stops.empty()) return rig_.stop_preview();
    rig_.start_preview(CameraPath(stops, world().ground()), toolbox_.preview_seconds);
}

void Session::place_second_view(Vec2d point) {
    if (std::max(std::abs(point.x), std::abs(point.z)) > limits::max_coordinate) return;
    if (!settings().view.second_view) toggle(&ViewSettings::second_view);
    rig_.place_second(
        {{point.x, world().height_at(point) + eye_height, point.z}, rig_.second().yaw, rig_.second().pitch});
}

std::vector<ProbeResult> Session::probe_target() const {
    if (!target_) return {};
    const Settings& grass = settings().grass;
    const Vec3d& eye = camera().position;
    return probe(world().description(), world().ground(), plan_of(*target_),
                 {.quality = grass.quality,
                  .density_scale = grass.density_scale * grass.host_density_scale,
                  .cull_scale = grass.cull_scale * grass.host_cull_scale * settings().view.zoom(),
                  .distance = std::hypot(target_->x - eye.x, target_->y - eye.y, target_->z - eye.z),
                  .over_budget_from = world().system().stats().nearest_over_budget});
}

void Session::move(const Input& input, double seconds) {
    if (input.wheel != 0 && (toolbox_.has_brush() || toolbox_.mark_kind())) {
        resize_brush(input.wheel);
    } else if (input.wheel != 0) {
        ViewerSettings changed = settings();
        const auto factor = static_cast<float>(std::pow(1.25, input.wheel));
        changed.view.fly_speed = std::clamp(changed.view.fly_speed * factor, min_fly_speed, max_fly_speed);
        set_settings(changed);
    }
    if (const std::optional<double> fov = rig_.move(input, settings().view, world().ground(), seconds)) take_lens(*fov);
}

std::optional<Vec3d> Session::ground_under(const std::optional<Cursor>& cursor) const {
    if (!cursor || toolbox_.tool == Tool::look) return std::nullopt;
    const double spread = std::tan(to_radians(settings().view.lens()) / 2);
    return world().ground().pick(camera().ray(cursor->x * spread, cursor->y * spread));
}

void Session::use_tool(const Input& input, double seconds) {
    target_ = ground_under(input.cursor);
    const std::optional<Vec3d> pressed = ground_under(input.use.pressed_at);
    if (pressed) stroke_at_ = plan_of(*pressed);
    pointer_down_ = input.use.down && !input.use.released;
    const auto at = target_ && input.use.down ? std::optional(plan_of(*target_)) : std::nullopt;
    const std::optional<Vec2d> from = std::exchange(stroke_at_, pointer_down_ ? at : std::nullopt);
    Editor& editor = document_.editor();

    if (toolbox_.tool != Tool::exclude) toolbox_.exclusions.cancel();
    if (toolbox_.has_brush()) {
        static_assert(static_cast<int>(Tool::fill_hole) - 1 == static_cast<int>(BrushKind::fill_hole));
        toolbox_.brush.kind = static_cast<BrushKind>(static_cast<int>(toolbox_.tool) - 1);
        if (pressed && toolbox_.paints() && world().description().layers.empty())
            notices_.tell("add a layer to paint on, in the Tools tab");
        if (at) report(editor.drag(toolbox_.brush, from.value_or(*at), *at, seconds));
    } else if (const std::optional<io::MarkKind> kind = toolbox_.mark_kind()) {
        if (pressed || !from) toolbox_.marks.lift();
        if (pressed) report(toolbox_.marks.draw(world(), editor, *kind, plan_of(*pressed)));
        if (at) report(toolbox_.marks.draw(world(), editor, *kind, *at));
        if (auto warning = input.use.released ? world().size_warning() : std::nullopt)
            report(Error{*std::move(warning)});
    } else if (toolbox_.tool == Tool::exclude) {
        if (pressed) toolbox_.exclusions.press(world(), plan_of(*pressed));
        if (at) report(toolbox_.exclusions.move(world(), editor, *at));
        if (input.use.released) report(toolbox_.exclusions.release(world(), editor));
    }
}

void Session::answer(Action action) {
    if (action == Action::remove && question_ == Question::close) finished_ = true;
    if (action != Action::confirm && action != Action::cancel) return;
    const Question question = std::exchange(question_, Question::none);
    closing_ = action == Action::confirm && (closing_ || question == Question::close);
    if (action == Action::cancel) return;
    if (question == Question::revert) return after_reload(document_.revert());
    save(question == Question::replace);
}

void Session::toggle(bool ViewSettings::* setting) {
    ViewerSettings changed = settings();
    changed.view.*setting = !(changed.view.*setting);
    set_settings(changed);
}

void Session::resize_brush(double steps) {
    const double factor = std::pow(1.2, std::clamp(steps, -10.0, 10.0));
    if (toolbox_.mark_kind()) {
        toolbox_.marks.radius = std::clamp(toolbox_.marks.radius * factor, MarkTool::radii.min, MarkTool::radii.max);
    } else {
        toolbox_.brush.radius = effective_radius(toolbox_.brush, world().ground().terrain.layout()) * factor;
    }
}

void Session::next_layer() {
    const std::vector<io::LayerDescription>& layers = world().description().layers;
    if (layers.empty()) return;
    const std::size_t next = (static_cast<std::size_t>(toolbox_.brush.layer) + 1) % layers.size();
    toolbox_.brush.layer = static_cast<LayerId>(next);
    notices_.tell("the brush's layer is '" + layers[next].name + "'");
}

void Session::next_look() {
    ViewerSettings changed = settings();
    const std::size_t next = (static_cast<std::size_t>(changed.draw.look) + 1) % daylight_names().size();
    changed.draw.look = static_cast<Daylight>(next);
    set_settings(changed);
    notices_.tell(std::string("render.look=") + daylight_names()[next]);
}

void Session::save(bool may_replace) {
    if (!may_replace && document_.would_replace(toolbox_.save_path)) {
        question_ = Question::replace;
        return;
    }
    // The light on screen may come from --set, which is no edit.
    const Status saved = document_.save(toolbox_.save_path, light_of(settings().draw));
    finished_ = std::exchange(closing_, false) && saved;
    notices_.clear();
    if (saved) notices_.tell("saved " + toolbox_.save_path);
    report(saved);
}

void Session::after_reload(Document::Reload outcome) {
    if (outcome == Document::Reload::nothing) return;
    if (outcome != Document::Reload::done) return log_warning(document_.problem());
    toolbox_.exclusions.cancel();
    toolbox_.terrain_draft.reset();
    if (static_cast<std::size_t>(toolbox_.brush.layer) >= world().description().layers.size())
        toolbox_.brush.layer = first_growing_layer(world().description());
    notices_.tell("reloaded " + (document_.source().empty() ? "the default world" : document_.source().string()));
}

}  // namespace sward::viewer
