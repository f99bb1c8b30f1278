#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <thread>

#include "bench/host.hpp"
#include "bench/scenarios.hpp"
#include "world/editor.hpp"

namespace sward::viewer {
namespace {

/// Flies at 30 m/s of a 60 Hz game's time, and now and then teleports, drags a brush, builds or changes a setting.
class RandomHost {
public:
    RandomHost(World& world, Vec2d home) : world_(world), home_(home), first_(world.system().settings()) {}

    /// Ends with everything put back.
    Status wander(std::uint64_t ticks) {
        Editor editor(world_);
        Status status;
        for (std::uint64_t tick = 0; status && tick < ticks; ++tick) {
            status = move();
            if (status) status = edit(editor);
            if (status && one_in(1000)) status = change_a_setting();
            if (status) status = world_.tick();
            // Ticks that ran free would leave the workers nothing but cancelled work.
            if (!world_.idle()) std::this_thread::yield();
        }
        while (status && editor.can_undo()) status = editor.undo();
        if (status) status = world_.system().set_settings(first_);
        return status;
    }

    /// By way of a far place, which drops the cells between the guard and discard bands.
    Status come_home() {
        Status status = go_to({home_.x + 20'000, home_.z});
        if (status) status = world_.tick();
        if (status) status = go_to(home_);
        return status ? require_settled(world_.settle()) : status;
    }

private:
    bool one_in(unsigned count) { return random_() % count == 0; }
    double share() { return static_cast<double>(random_() % 1000) / 1000; }

    Status go_to(Vec2d point) {
        // Reading the ground's height costs more than a tick does.
        if (std::hypot(point.x - measured_at_.x, point.z - measured_at_.z) > 8) {
            height_ = world_.ground().height_at(measured_at_ = point);
        }
        at_ = point;
        const Vec3d view{point.x, height_ + eye_height, point.z};
        return world_.set_views({&view, 1});
    }

    Status move() {
        heading_ += (share() - 0.5) / 20;
        const double metres = one_in(5000) ? 5000 : 0.5;
        return go_to({at_.x + metres * std::cos(heading_), at_.z + metres * std::sin(heading_)});
    }

    Status edit(Editor& editor) {
        if (dabs_left_ == 0 && one_in(1000)) {
            dabs_left_ = 20;
            constexpr std::array kinds{BrushKind::raise, BrushKind::paint, BrushKind::erase, BrushKind::cut_hole};
            brush_ = {.kind = kinds[random_() % kinds.size()], .radius = 2 + 6 * share()};
        }
        if (dabs_left_ > 0) {
            Status status = editor.apply(brush_, at_, 1.0 / 60);
            if (--dabs_left_ == 0) editor.finish_step();
            return status;
        }
        if (!one_in(2000)) return {};
        io::WorldDescription built = world_.description();
        built.exclusions = {{RotatedBox{at_, {12, 6}, 360 * share()}}};
        Status status = editor.replant(built);
        editor.finish_step();
        return status;
    }

    Status change_a_setting() {
        Settings settings = world_.system().settings();
        switch (random_() % 6) {
            case 0: settings.quality = static_cast<int>(random_() % quality_levels); break;
            case 1: settings.density_scale = 0.1 + share(); break;
            case 2: settings.cull_scale = first_.cull_scale * (0.3 + 0.8 * share()); break;
            case 3: settings.memory_budget_mb = one_in(2) ? 8 + 56 * share() : first_.memory_budget_mb; break;
            case 4: settings.during_stroke = !settings.during_stroke; break;
            default: settings.max_tasks = 1 + static_cast<int>(random_() % 8);
        }
        return world_.system().set_settings(settings);
    }

    World& world_;
    Vec2d home_;
    Settings first_;
    std::mt19937 random_{1};
    Vec2d at_;
    double heading_ = 0;
    Vec2d measured_at_{limits::max_coordinate, 0};
    double height_ = 0;
    Brush brush_;
    int dabs_left_ = 0;
};

/// The most that was held back at home, in one half of the run.
struct PeakUsage {
    std::uint64_t heap = 0;
    std::uint64_t handles = 0;
    std::uint64_t patch_bytes = 0;

    Report report() const {
        return Report().add("heap_bytes", heap).add("handles", handles).add("patch_bytes", patch_bytes);
    }
};

}  // namespace

Result<Report> bench_soak(const BenchOptions& options) {
    const Result<DefaultWorld> start = DefaultWorld::open(options);
    if (!start) return start.error();
    const auto renderer = std::make_shared<NullRenderer>(PatchContent::tiles);
    const auto created = World::create({.description = start->description, .terrain = start->ground.terrain},
                                       {.settings = start->settings, .renderer = renderer});
    if (!created) return created.error();
    World& world = **created;
    const Stats& stats = world.system().stats();
    RandomHost random_host(world, start->start);
    if (const Status home = random_host.come_home(); !home) return home.error();
    const std::uint64_t instances = stats.instances;

    constexpr std::uint64_t ticks_per_lap = 20'000;
    const std::uint64_t ticks = options.length.value_or(1'000'000);
    const std::uint64_t laps = std::max<std::uint64_t>(ticks / ticks_per_lap, 2);
    std::array<PeakUsage, 2> halves;
    std::uint64_t laps_with_other_grass = 0;
    for (std::uint64_t lap = 0; lap < laps; ++lap) {
        Status status = random_host.wander(ticks / laps);
        if (status) status = random_host.come_home();
        if (!status) return status.error();
        if (stats.instances != instances) ++laps_with_other_grass;
        PeakUsage& held = halves[2 * lap / laps];
        held = {std::max(held.heap, heap_bytes()), std::max(held.handles, renderer->handles()),
                std::max(held.patch_bytes, stats.bytes)};
        announce(options, "lap " + std::to_string(lap + 1) + " of " + std::to_string(laps));
    }
    return Report()
        .add("ticks", stats.tick)
        .add("cells_built", stats.builds)
        .add("edits", stats.edits_on_time + stats.edits_late)
        .add("failures", stats.failures)
        .add("laps", laps)
        .add("laps_with_other_grass", laps_with_other_grass)
        .add("first_half", halves[0].report())
        .add("second_half", halves[1].report());
}

}  // namespace sward::viewer
