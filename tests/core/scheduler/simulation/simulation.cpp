#include "core/scheduler/simulation/simulation.hpp"

#include <algorithm>
#include <array>

#include "core/scheduler/simulation/model.hpp"
#include "core/scheduler/simulation/world.hpp"

namespace sward::testing {
namespace {

std::string words_for(const Rect& rect) {
    return " " + std::to_string(rect.min.x) + "," + std::to_string(rect.min.z) + " to " + std::to_string(rect.max.x) +
           "," + std::to_string(rect.max.z);
}

class Simulation {
public:
    Simulation(Focus focus, std::uint64_t world_seed, bool gate)
        : focus_(focus),
          has_tiers_(has_tiers(focus, world_seed)),
          has_cones_(has_cones(focus, world_seed)),
          dice_(~world_seed),
          host_(simulated_system(ScriptDice(world_seed), focus, gate, has_tiers_)) {
        if (gate) model_.emplace(host_);
    }
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    ~Simulation() { host_.close(); }

    void play(std::span<const std::uint64_t> script) {
        begin();
        for (const std::uint64_t seed : script) {
            dice_ = ScriptDice(seed);
            step();
        }
        end();
    }

    const std::string& trace() const { return trace_; }
    /// A hash of every list that was committed.
    std::uint64_t commits() const { return commits_; }

private:
    void log(const std::string& what) { trace_ += "  " + what + "\n"; }
    void note_ground(const std::vector<ChunkId>& replaced = {}) {
        if (model_) model_->note_ground(replaced);
    }

    void begin() {
        host_.clock->step = std::chrono::microseconds(dice_.pick({0, 0, 150, 700}));
        host_.renderer->provisional = dice_.one_in(4);
        host_.renderer->on_prepare = [this](const PatchInfo& info, const Patch& patch) -> Status {
            if (model_) model_->note_build({info.chunk, patch.frame.cell, patch.frame.variety});
            if (!fails_now()) return {};
            return Error{"no buffer", ErrorKind::out_of_memory};
        };
        host_.renderer->on_commit = [this](const Changes& changes) {
            const auto add = [this](auto value) { commits_ = mix64(commits_ + 1 + static_cast<std::uint64_t>(value)); };
            for (const ShownPatch& patch : changes.shown) add(host_.renderer->shown.at(patch.info.id).digest);
            add(changes.tick);
            for (const ReleasedPatch& patch : changes.released) add(patch.handle);
        };
        if (dice_.one_in(5)) {
            log("surfaces are opaque");
            host_.wrap = [this](std::shared_ptr<const Surface> inner) {
                return std::make_shared<OpaqueSurface>(std::move(inner), [this] {
                    if (!checking_ && fails_now()) throw std::runtime_error("no ground");
                });
            };
        }
        log("cells of " + std::to_string(host_.system->grid().cell_size));
        for (int plot = 0; plot < plots; ++plot) lay_out(plot, false);
        if (has_tiers_) host_.renderer->thinning = {2.3, 1.3};
        teleport();
        if (!dice_.one_in(3)) settle();
    }

    bool fails_now() {
        if (failures_left_ == 0 || !fault_dice_.one_in(3)) return false;
        --failures_left_;
        return true;
    }

    void step() {
        struct Kind {
            void (Simulation::*take)();
            std::array<int, 5> weight;  // by Focus
        };
        // clang-format off
        static constexpr Kind kinds[] = {
            {&Simulation::frames,         {14, 16, 16, 14, 16}},
            {&Simulation::bare_tick,      { 8,  8,  6,  8,  8}},
            {&Simulation::run_tasks,      { 6,  5,  5,  6,  6}},
            {&Simulation::edit,           { 8, 20,  8,  6,  6}},
            {&Simulation::exclude,        { 3,  4,  2,  2,  1}},
            {&Simulation::move,           { 5,  4,  5,  4, 14}},
            {&Simulation::teleport,       { 3,  1,  3,  2,  3}},
            {&Simulation::load_or_unload, { 3,  1,  1,  2,  1}},
            {&Simulation::split_or_merge, { 3,  0,  4, 10,  2}},
            {&Simulation::stroke,         { 2,  1,  1,  1,  1}},
            {&Simulation::change_setting, { 6,  3,  3,  2,  3}},
            {&Simulation::change_types,   { 2,  1,  1,  1,  1}},
            {&Simulation::change_budget,  { 1,  0,  3,  0,  0}},
            {&Simulation::fault,          { 3,  0,  1,  2,  1}},
            {&Simulation::change_detail,  { 1,  1,  1,  1,  6}},
            {&Simulation::settle,         { 1,  1,  2,  1,  2}},
        };
        // clang-format on
        const auto weight_of = [this](const Kind& kind) { return kind.weight[static_cast<std::size_t>(focus_)]; };
        int total = 0;
        for (const Kind& kind : kinds) total += weight_of(kind);
        int left = dice_.below(static_cast<std::size_t>(total));
        for (const Kind& kind : kinds) {
            left -= weight_of(kind);
            if (left < 0) return (this->*kind.take)();
        }
    }

    /// The faults stop, and then the grass must come right and stay still.
    void end() {
        failures_left_ = 0;
        if (stroke_open_) stroke();
        if (settle_for_result() == SettleEnd::failed) throw std::logic_error("builds still fail");
        const std::uint64_t builds = host_.stats().builds;
        for (int i = 0; i < 3; ++i) {
            bare_tick();
            host_.executor->drain();
            if (!is_quiet(host_.renderer->last) || host_.stats().builds != builds) {
                throw std::logic_error("settled grass keeps changing");
            }
        }
        for (const std::string& complaint : host_.close()) throw std::logic_error(complaint);
    }

    template <class Check>
    void check(Check&& with_model) {
        checking_ = true;
        if (model_) with_model(*model_);
        checking_ = false;
    }

    void bare_tick() {
        log("tick " + std::to_string(host_.stats().tick + 1));
        const std::size_t pending = host_.executor->pending();
        const bool edits_waiting = host_.stats().chunks_edited > 0 || std::exchange(edited_, false);
        host_.tick();
        const auto most = static_cast<std::size_t>(host_.system->settings().max_tasks);
        if (!edits_waiting && host_.executor->pending() > std::max(pending, most)) {
            throw std::logic_error("more streaming tasks than max_tasks");
        }
        check([](Model& model) { model.check_tick(); });
    }

    void frames() {
        for (int left = dice_.pick({1, 1, 2, 3}); left > 0; --left) {
            bare_tick();
            log("run all tasks");
            host_.executor->drain();
        }
    }

    void run_tasks() {
        if (dice_.one_in(8)) {
            log("drop all tasks");
            return host_.executor->drop_all();
        }
        const int count = dice_.pick({1, 2, 5, 12});
        log("run " + std::to_string(count) + " tasks in any order");
        for (int i = 0; i < count && host_.executor->pending() > 0; ++i) {
            host_.executor->step(static_cast<std::size_t>(dice_.below(host_.executor->pending())));
        }
    }

    SettleEnd settle_for_result() {
        log("settle");
        const auto after_tick = [this] { check([](Model& model) { model.check_tick(); }); };
        const SettleEnd end = must(host_.system->settle({.after_tick = after_tick}));
        check([end](Model& model) { model.check_settled(end); });
        if (model_ && failures_left_ > 0) model_->note_fault();
        return end;
    }
    void settle() { settle_for_result(); }

    Vec2d anywhere() { return {dice_.between(-plot_side, plot_side), dice_.between(-plot_side, plot_side)}; }

    void edit() {
        const Vec2d centre = dice_.one_in(3) ? Vec2d{} : anywhere();
        const Rect rect = square(centre, dice_.pick({0.5, 1.0, 2.5, 7.0}));
        host_.name_rectangles = !dice_.one_in(4);
        edited_ = true;
        if (dice_.one_in(2)) {
            log("sculpt" + words_for(rect));
            host_.sculpt(rect, dice_.pick({0.25, 0.25, -0.5, 3.0}));
        } else if (!dice_.one_in(6)) {
            const LayerId layer = dice_.pick({meadow_layer, flower_layer});
            log((layer == meadow_layer ? "paint meadow" : "paint flowers") + words_for(rect));
            host_.paint(rect, layer, dice_.pick({0.0, 0.0, 0.5, 1.0}));
        } else {
            log("make a hole" + words_for(rect));
            host_.land.make_hole(rect);
            host_.publish(rect);
        }
        note_ground();
    }

    void exclude() {
        const ExclusionId id{static_cast<std::uint64_t>(dice_.below(2))};
        std::optional<Exclusion> exclusion;
        if (!host_.exclusions.contains(id) || dice_.one_in(2)) {
            const Vec2d at = anywhere();
            Shape& shape = exclusion.emplace().shape;
            switch (dice_.pick({0, 1, 2})) {
                case 0: shape = Circle{at, 3}; break;
                case 1: shape = RotatedBox{at, {5, 2}, 30}; break;
                default: shape = Polyline{{at, anywhere()}, 2};
            }
            if (dice_.one_in(3)) exclusion->types = {"meadow"};
        }
        log(exclusion ? "set an exclusion" : "remove an exclusion");
        edited_ = true;
        host_.exclude(id, exclusion);
        note_ground();
    }

    void set_view(const View& view) {
        log("view " + std::to_string(static_cast<int>(view.id)) + " at " + std::to_string(view.position.x) + "," +
            std::to_string(view.position.z));
        must(host_.system->set_view(views_[view.id] = view));
        if (model_) model_->note_view(view);
    }

    void move() {
        if (views_.empty()) return teleport();
        View view = dice_.entry_of(views_).second;
        const double reach = host_.system->grid().cell_size * 0.6;
        view.position.x += dice_.between(-reach, reach);
        view.position.z += dice_.between(-reach, reach);
        view.cone.axis.x += dice_.between(-0.2, 0.2);
        set_view(view);
    }

    void teleport() {
        const ViewId id{dice_.one_in(4) ? 1U : 0U};
        if (views_.contains(id) && dice_.one_in(5)) {
            log("remove a view");
            must(host_.system->remove_view(id));
            views_.erase(id);
            if (model_) model_->note_no_view(id);
            return;
        }
        const Vec2d at = dice_.one_in(8) ? Vec2d{5000, 0} : anywhere();
        View view{id, {at.x, 1, at.z}, dice_.pick({1.0, 1.0, 1.0, 1.5}), dice_.pick({1.0, 1.0, 0.5, 2.0})};
        if (has_cones_)
            view.cone = {{dice_.between(-1, 1), 0.1, dice_.between(-1, 1)}, dice_.pick({20.0, 90.0, 250.0})};
        set_view(view);
    }

    std::vector<ChunkId> chunks_of(int plot) const {
        std::vector<ChunkId> ids;
        for (const auto& [id, surface] : host_.surfaces) {
            if (surface->bounds().overlaps(plot_rect(plot))) ids.push_back(id);
        }
        return ids;
    }

    /// In place of whatever the plot holds. Its first id is used again each time.
    void lay_out(int plot, bool in_quarters) {
        const Rect rect = plot_rect(plot);
        std::map<ChunkId, Rect> rects{{Host::chunk_at(0, plot), rect}};
        for (int i = 0; in_quarters && i < 4; ++i) {
            const int row = i / 2;
            const Vec2d centre{rect.min.x + (i % 2 + 0.5) * plot_side / 2, rect.min.z + (row + 0.5) * plot_side / 2};
            rects[Host::chunk_at(i, plot)] = square(centre, plot_side / 4);
        }
        const std::vector<ChunkId> old_ids = chunks_of(plot);
        log((old_ids.empty() ? "load plot " : "replace plot ") + std::to_string(plot) + (in_quarters ? ", split" : ""));
        host_.spacing = dice_.pick({2.0, 2.0, 1.5});
        host_.replace_chunks(old_ids, rects);
        note_ground(old_ids);
    }

    void split_or_merge() {
        const int plot = dice_.below(plots);
        lay_out(plot, dice_.one_in(2));
    }

    void load_or_unload() {
        const int plot = dice_.below(plots);
        const std::vector<ChunkId> ids = chunks_of(plot);
        if (ids.empty()) return lay_out(plot, false);
        const ChunkId id = ids[static_cast<std::size_t>(dice_.below(ids.size()))];
        log("unload chunk " + std::to_string(static_cast<std::uint64_t>(id)));
        host_.remove_chunk(id);
        note_ground();
    }

    void stroke() {
        stroke_open_ = !stroke_open_;
        log(stroke_open_ ? "open a stroke" : "close the stroke");
        must(stroke_open_ ? host_.system->begin_stroke() : host_.system->end_stroke());
        if (model_) model_->note_stroke(stroke_open_);
    }

    void set(const std::string& name, const std::string& value) {
        log(name + " = " + value);
        host_.set(name, value);
    }

    /// Sward's own, or the host's.
    void set_scale(const std::string& name, const std::string& value) { set(dice_.pick({"", "host_"}) + name, value); }

    void change_setting() {
        switch (dice_.below(13)) {
            case 0: return set("guard_band", dice_.pick({"1", "1.15", "1.3"}));
            case 1: return set("discard_band", dice_.pick({"1.3", "1.8"}));
            case 2: return set("max_tasks", dice_.pick({"1", "2", "8"}));
            case 3: return set("edit_chunks", dice_.pick({"1", "2", "16"}));
            case 4: return set("accept_budget_ms", dice_.pick({"0", "1", "inf"}));
            case 5: return set("edit_budget_ms", dice_.pick({"0", "2", "inf"}));
            case 6: return set("show_delay_ticks", dice_.pick({"0", "2", "4"}));
            case 7: return set("during_stroke", dice_.pick({"off", "off", "on"}));
            case 8: return set_scale("cull_scale", dice_.pick({"0.6", "1", "1.2"}));
            case 9: return set("quality", dice_.pick({"0", "1", "2", "3"}));
            default: return set_scale("density_scale", dice_.pick({"0.3", "0.7", "1"}));
        }
    }

    void change_detail() {
        if (!has_tiers_) return move();
        RecordingRenderer& renderer = *host_.renderer;
        const Vec2d at = anywhere();
        const int change = dice_.below(6);
        log("change the detail in way " + std::to_string(change));
        if (change == 0) renderer.thinning = {dice_.between(1, 5), dice_.pick({0.0, 0.7, 1.3, 2.0})};
        if (change == 1) renderer.viewpoints.clear();
        if (change == 2) renderer.viewpoints.push_back({{at.x, 2, at.z}, dice_.pick({0.25, 1.0, 3.0})});
        if (change == 3) set("tiers", dice_.pick({"on", "on", "off"}));
        if (change > 3 && !renderer.viewpoints.empty()) renderer.viewpoints.front().position.x += dice_.between(-2, 2);
    }

    void change_budget() { set("memory_budget_mb", dice_.pick({"0", "0.0002", "0.0006", "0.0015", "0.004"})); }

    void change_types() {
        std::vector<GrassType> types(host_.system->types().begin(), host_.system->types().end());
        GrassType& type = types[static_cast<std::size_t>(dice_.below(types.size()))];
        const int change = dice_.below(5);
        if (change == 0) type.varieties[0].look = LookHandle{host_.stats().tick};
        if (change == 1) type.varieties[0].jitter = dice_.between(0, 1);
        if (change == 2 || change == 3) type.layer = type.layer == meadow_layer ? flower_layer : meadow_layer;
        log("change " + type.name + " in way " + std::to_string(change));
        if (change == 4) std::reverse(types.begin(), types.end());
        must(host_.system->set_types(types));
    }

    void fault() {
        if (model_) model_->note_fault();
        if (dice_.one_in(10)) {
            log("put the renderer in again");
            must(host_.system->set_renderer(host_.renderer));
            if (model_) model_->note_new_renderer();
        } else if (dice_.one_in(3) && !host_.renderer->shown.empty()) {
            const auto [id, record] = dice_.entry_of(host_.renderer->shown);
            log("lose " + text_of(record.spot));
            host_.renderer->reports.push_back({.id = id, .lost = true});
            if (model_) model_->note_loss(id);
        } else {
            failures_left_ = dice_.pick({1, 4, 30});
            log("up to " + std::to_string(failures_left_) + " builds will fail");
        }
    }

    Focus focus_;
    bool has_tiers_;
    bool has_cones_;
    ScriptDice dice_;
    ScriptDice fault_dice_{1};
    int failures_left_ = 0;
    bool checking_ = false;  // the model is reading the surfaces
    bool stroke_open_ = false;
    bool edited_ = false;  // since the last tick
    std::map<ViewId, View> views_;
    std::string trace_;
    std::uint64_t commits_ = 0;
    Host host_;
    std::optional<Model> model_;
};

}  // namespace

std::optional<std::string> simulate(Focus focus, std::uint64_t world_seed, std::span<const std::uint64_t> script) {
    Simulation gated(focus, world_seed, true);
    try {
        gated.play(script);
        Simulation ungated(focus, world_seed, false);
        ungated.play(script);
        if (ungated.commits() != gated.commits()) throw std::logic_error("the gate changed what was committed");
    } catch (const std::exception& error) {
        return error.what() + (", after:\n" + gated.trace());
    }
    return std::nullopt;
}

}  // namespace sward::testing
