#include "bench/soak.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <thread>

#include <sward/condition.hpp>

#include "bench/must.hpp"
#include "bench/scenarios.hpp"
#include "bench/split_terrain.hpp"

namespace sward::viewer {
namespace {

constexpr double regrowth_seconds = 30;

/// Flies at 30 m/s of a 60 Hz game's time, and now and then teleports, drags a brush, mows, builds or changes a
/// setting.
class RandomHost {
public:
    RandomHost(System& system, const DefaultWorld& world, SoakRenderer& renderer, unsigned ticks_per_change)
        : system_(system),
          world_(world),
          renderer_(renderer),
          terrain_(system, world.ground),
          rarity_(ticks_per_change) {
        must(system.condition().set_regrowth(regrowth_seconds));
    }

    void step() {
        camera_.yaw += 3 * (share() - 0.5);
        go_to(plan_of(camera_.ray().at(one_in(5 * rarity_) ? 5000 : 0.5)));
        sculpt();
        mow();
        if (one_in(2 * rarity_)) build();
        if (one_in(rarity_)) change_a_setting();
        must(system_.tick());
        renderer_.draw(camera_);
        // Ticks that ran free would leave the workers nothing but cancelled work.
        if (system_.stats().cells_in_flight > 0) std::this_thread::yield();
    }

    /// Puts everything back, and starts on fresh chunks: cells between the bands depend on the way that a view came.
    void come_home() {
        if (std::exchange(dabs_left_, 0) > 0) must(system_.end_stroke());
        if (std::exchange(has_built_, false)) must(system_.remove_exclusion({}));
        must(system_.set_settings(world_.settings));
        renderer_.vary(true);
        pass_time(2 * regrowth_seconds);
        terrain_.clear();
        must(system_.tick());
        loaded_at_.reset();
        camera_.yaw = 0;
        go_to(world_.start);
        renderer_.draw(camera_);  // The camera's cull says what detail it needs.
        renderer_.catch_up();
        must(require_settled(system_.settle({.timeout_seconds = 600, .after_tick = [this] { renderer_.catch_up(); }})));
        // Spare memory is given back once things have stood still.
        for (int tick = 0; tick < 120; ++tick) {
            must(system_.tick());
            renderer_.catch_up();
        }
    }

    Report report() const { return Report().add("cuts", cuts_).add("splits_and_merges", terrain_.replacements()); }

private:
    bool one_in(unsigned count) { return random_() % count == 0; }
    double share() { return static_cast<double>(random_() % 1000) / 1000; }
    Vec2d ahead() const { return plan_of(camera_.ray().at(8)); }
    void pass_time(double seconds) { must(system_.condition().set_time(system_.condition().time() + seconds)); }

    void go_to(Vec2d point) {
        camera_.position = {point.x, camera_.position.y, point.z};
        // Reading the ground's height and listing its tiles cost more than a tick does.
        if (!loaded_at_ || std::hypot(point.x - loaded_at_->x, point.z - loaded_at_->z) > residency_slack) {
            loaded_at_ = point;
            camera_.position.y = terrain_.ground().height_at(point) + eye_height;
            terrain_.load_around(camera_.position);
        }
        must(system_.set_view({.position = camera_.position}));
    }

    void sculpt() {
        if (dabs_left_ == 0) {
            if (!one_in(rarity_)) return;
            constexpr std::array kinds{BrushKind::raise, BrushKind::paint, BrushKind::erase, BrushKind::cut_hole};
            brush_ = {.kind = kinds[random_() % kinds.size()], .radius = 2 + 6 * share()};
            dabs_left_ = 20;
            must(system_.begin_stroke());
        }
        terrain_.dab(brush_, ahead());
        if (--dabs_left_ == 0) must(system_.end_stroke());
    }

    void mow() {
        pass_time(1.0 / 60);
        if (!one_in(10)) return;
        const Footprint where{Circle{ahead(), 0.3 + share()}, 0.2};
        if (one_in(4)) return must(system_.condition().burn(where));
        must(system_.condition().cut(where, 0.3 * share()));
        ++cuts_;
    }

    void build() {
        must(system_.set_exclusion({}, {.shape = RotatedBox{ahead(), {12, 6}, 360 * share()}, .falloff = 3 * share()}));
        has_built_ = true;
    }

    void change_a_setting() {
        const Settings& first = world_.settings;
        Settings settings = system_.settings();
        switch (random_() % 8) {
            case 0: settings.quality = static_cast<int>(share() * (first.quality + 1)); break;
            case 1: settings.density_scale = 0.1 + share(); break;
            case 2: settings.cull_scale = first.cull_scale * (0.3 + 0.8 * share()); break;
            case 3: settings.memory_budget_mb = one_in(2) ? 8 + 56 * share() : first.memory_budget_mb; break;
            case 4: settings.during_stroke = !settings.during_stroke; break;
            case 5: settings.max_tasks = 1 + static_cast<int>(random_() % 8); break;
            case 6: settings.tiers = !settings.tiers || !one_in(3); break;
            default: renderer_.vary(false);
        }
        must(system_.set_settings(settings));
    }

    System& system_;
    const DefaultWorld& world_;
    SoakRenderer& renderer_;
    SplitTerrain terrain_;
    unsigned rarity_;
    std::mt19937 random_{1};
    Camera camera_;
    std::optional<Vec2d> loaded_at_;
    Brush brush_;
    int dabs_left_ = 0;
    bool has_built_ = false;
    std::uint64_t cuts_ = 0;
};

/// Thins as the backends do with the default look.
class UndrawnSoak final : public SoakRenderer {
public:
    std::shared_ptr<Renderer> renderer() override { return renderer_; }
    Holdings holdings() const override { return {{"renderer_handles", renderer_->handles()}}; }

private:
    std::shared_ptr<NullRenderer> renderer_ =
        std::make_shared<NullRenderer>(PatchContent::tiles, Thinning{Look{}.thin_distance, Look{}.thinning});
};

/// The most that was held at the end of a lap.
class PeakHoldings {
public:
    void add(const System& system, Holdings holdings) {
        holdings.insert({{"heap_bytes", heap_bytes()},
                         {"handles", system.stats().handles},
                         {"patch_bytes", system.stats().bytes},
                         {"condition_tiles", system.condition().stats().tiles}});
        for (const auto& [name, amount] : holdings) peaks_[name] = std::max(peaks_[name], amount);
    }

    Report report() const {
        Report report;
        for (const auto& [name, amount] : peaks_) report.add(name, amount);
        return report;
    }

private:
    Holdings peaks_;
};

}  // namespace

Report soak(const BenchOptions& options, const DefaultWorld& world, const SoakPlan& plan, SoakRenderer& renderer) {
    System system = must(System::create({.grid = world.description.grid,
                                         .types = world.description.types,
                                         .settings = world.settings,
                                         .renderer = renderer.renderer(),
                                         .executor = must(make_thread_pool())}));
    const Stats& stats = system.stats();
    RandomHost host(system, world, renderer, plan.ticks_per_change);
    host.come_home();
    const Stats fresh = stats;
    const auto thin_cells = std::ranges::count_if(must(system.cells()), [](const CellStatus& cell) {
        return cell.state == CellState::shown && cell.rank_limit < 1;
    });

    const std::uint64_t laps = std::max<std::uint64_t>(plan.ticks / plan.ticks_per_lap, 2);
    const std::uint64_t steps = plan.ticks / laps;
    std::array<PeakHoldings, 2> halves;
    std::uint64_t laps_with_other_grass = 0;
    PartProgress progress(options, std::to_string(laps) + " laps");
    for (std::uint64_t lap = 0; lap < laps; ++lap) {
        for (std::uint64_t step = 0; step < steps; ++step) {
            progress.reach(lap * steps + step, laps * steps);
            host.step();
        }
        host.come_home();
        if (stats.instances != fresh.instances || stats.handles != fresh.handles) ++laps_with_other_grass;
        halves[2 * lap / laps].add(system, renderer.holdings());
    }
    Report report = Report()
                        .add("ticks", stats.tick)
                        .add("cells_built", stats.builds)
                        .add("thin_cells_at_the_start", thin_cells)
                        .add("edits", stats.edits_on_time + stats.edits_late)
                        .append(host.report())
                        .add("failures", stats.failures)
                        .add("laps", laps)
                        .add("laps_with_other_grass", laps_with_other_grass)
                        .add("first_half", halves[0].report())
                        .add("second_half", halves[1].report());
    if (stats.failures > 0) report.set_fault("a cell could not be built");
    if (laps_with_other_grass > 0) report.set_fault("a lap ended with other grass than the first began with");
    return report;
}

Result<Report> bench_soak(const BenchOptions& options) {
    UndrawnSoak renderer;
    const SoakPlan plan{.ticks = options.length.value_or(1'000'000), .ticks_per_lap = 20'000, .ticks_per_change = 700};
    return soak(options, must(DefaultWorld::open(options)), plan, renderer);
}

}  // namespace sward::viewer
