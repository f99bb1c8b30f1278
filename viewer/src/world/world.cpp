#include "world/world.hpp"

#include <algorithm>
#include <cmath>
#include <thread>
#include <utility>

#include <sward/asio/thread_pool.hpp>
#include <sward/canopy.hpp>
#include <sward/io/limits.hpp>

#include "world/log.hpp"
#include "world/server.hpp"
#include "world/text.hpp"

namespace sward::viewer {
namespace {

/// A renderer that never collects the ground's changes gets them merged, and not a list that grows for ever.
constexpr std::size_t max_ground_changes = 64;

constexpr ViewId scope_view{~0U};

class ProgramLog final : public LogSink {
public:
    void write(LogLevel level, std::string_view message) noexcept override {
        switch (level) {
            case LogLevel::debug: return log_debug(message);
            case LogLevel::info: return log_info(message);
            case LogLevel::warning: return log_warning(message);
            case LogLevel::error: return log_error(message);
        }
    }
};

bool near_each_other(const Vec3d& a, const Vec3d& b) { return std::hypot(a.x - b.x, a.z - b.z) < residency_slack; }

bool same_looks(const io::WorldDescription& a, const io::WorldDescription& b) {
    return std::ranges::equal(a.appearances, b.appearances, same_look, &io::Appearance::look, &io::Appearance::look);
}

Status check_looks(const io::WorldDescription& description) {
    for (const io::Appearance& appearance : description.appearances) {
        if (Status valid = validate(appearance.look); !valid) return valid;
    }
    if (Status valid = validate(description.season); !valid) return valid;
    return validate(description.wind);
}

}  // namespace

ChunkId id_of(io::ChunkKey key) {
    return ChunkId{std::uint64_t{static_cast<std::uint32_t>(key.x)} << 32 | static_cast<std::uint32_t>(key.z)};
}

Result<std::shared_ptr<Executor>> make_thread_pool() {
    // At least two, so that ground and grass can be made at once.
    auto pool = asio::ThreadPool::create(std::max(3U, std::thread::hardware_concurrency()) - 1);
    if (!pool) return pool.error();
    return std::shared_ptr<Executor>(*std::move(pool));
}

Result<std::unique_ptr<World>> World::create(io::World loaded, HostOptions options) {
    auto executor = options.executor ? std::move(options.executor) : make_thread_pool();
    if (!executor) return executor.error();
    auto system = System::create({.grid = loaded.description.grid,
                                  .types = loaded.description.types,
                                  .settings = options.settings,
                                  .renderer = std::move(options.renderer),
                                  .executor = *executor,
                                  .log = std::make_shared<ProgramLog>(),
                                  .profiler = std::move(options.profiler)});
    if (!system) return system.error();
    std::unique_ptr<World> world(new World(std::move(loaded), *std::move(executor), *std::move(system)));
    if (Status set = world->set_exclusions({}, world->description_.exclusions); !set) return set.error();
    if (Status set = set_canopy_looks(world->description_, world->system_); !set) return set.error();
    Result<MarkedGrass> marked = MarkedGrass::create(world->system_.condition(), world->description_.condition);
    if (!marked) return marked.error();
    world->marked_ = *std::move(marked);
    // No far map has been baked yet.
    const Result<StaleFarMap> stale = world->system_.canopy().stale_since({});
    if (!stale) return stale.error();
    world->far_version_ = stale->version;
    return world;
}

World::World(io::World loaded, std::shared_ptr<Executor> executor, System system)
    : description_(std::move(loaded.description)),
      ground_(std::make_shared<const Ground>(Ground{std::move(loaded.terrain), std::move(loaded.edits)})),
      shown_(ground_),
      maker_(std::move(executor), ground_),
      system_(std::move(system)) {}

Status World::set_views(std::span<const Vec3d> positions) {
    for (std::size_t i = 0; i < positions.size(); ++i) {
        if (Status set = system_.set_view({ViewId{i}, positions[i]}); !set) return set;
        views_.resize(std::max(views_.size(), i + 1));
        views_[i] = positions[i];
    }
    for (; views_.size() > positions.size(); views_.pop_back()) {
        if (Status removed = system_.remove_view(ViewId{views_.size() - 1}); !removed) return removed;
    }
    return {};
}

Status World::set_scope(const std::optional<Scope>& scope) {
    Status status;
    if (scope) {
        status = system_.set_view(
            {.id = scope_view, .position = scope->position, .distance_scale = scope->zoom, .cone = scope->cone});
    } else if (scope_) {
        status = system_.remove_view(scope_view);
    }
    if (status) scope_ = scope;
    return status;
}

Status World::pass_time(double seconds) {
    constexpr double last_moment = 250'000'000;
    return system_.condition().set_time(std::min(system_.condition().time() + seconds, last_moment));
}

Status World::tick() {
    if (Status noted = note_stale_far_map(); !noted) return noted;
    if (Status updated = update_residency(); !updated) return updated;
    if (Status added = add_made_chunks(); !added) return added;
    Status ticked = system_.tick();
    show_edits();
    return ticked;
}

Result<SettleEnd> World::settle(const SettleOptions& options) {
    if (Status updated = update_residency(); !updated) return updated.error();
    maker_.finish();
    if (Status noted = note_stale_far_map(); !noted) return noted.error();
    for (auto& [due_tick, stale] : stale_far_maps_) due_tick = 0;
    if (Status added = add_made_chunks(); !added) return added.error();

    SettleOptions ours = options;
    ours.after_tick = [&] {
        show_edits();
        if (options.after_tick) options.after_tick();
    };
    auto end = system_.settle(ours);
    // An edit far from any chunk gives the system nothing to wait for.
    for (int i = 0; end && !shown_.up_to_date() && i < system_.settings().show_delay_ticks; ++i) {
        if (Status ticked = system_.tick(); !ticked) return ticked.error();
        ours.after_tick();
    }
    return end;
}

double World::height_at(Vec2d point) const {
    const io::Terrain& terrain = ground_->terrain;
    const Rect spot = square_around(point, 1e-6);
    const auto chunk = resident_.find(terrain.chunks_in(spot, chunk_quads(terrain.layout())).min);
    const auto under = chunk != resident_.end() ? chunk->second->ground_at(point) : std::nullopt;
    return under ? under->height : ground_->height_at(point);
}

std::optional<double> World::canopy_height_at(Vec2d point) const {
    const io::Terrain& terrain = ground_->terrain;
    if (!resident_.contains(terrain.chunks_in(square_around(point, 1e-6), chunk_quads(terrain.layout())).min))
        return std::nullopt;
    const Result<double> height = system_.canopy().height_at(point);
    return height ? std::optional(*height) : std::nullopt;
}

StaleFarMap World::take_stale_far_map() {
    StaleFarMap all;
    for (; !stale_far_maps_.empty() && stale_far_maps_.front().first <= system_.stats().tick;
         stale_far_maps_.pop_front()) {
        const StaleFarMap& stale = stale_far_maps_.front().second;
        all.everything = all.everything || stale.everything;
        all.grass.insert(all.grass.end(), stale.grass.begin(), stale.grass.end());
    }
    return all;
}

std::vector<Rect> World::take_ground_changes() { return std::exchange(ground_changes_, {}); }

bool World::idle() const {
    const Stats& stats = system_.stats();
    return chunks_pending() == 0 && stats.tick >= arrival_tick_ + show_delay() && stats.cells_in_flight == 0 &&
           stats.chunks_edited == 0 && shown_.up_to_date();
}

Status World::edit_ground(io::TerrainEdits edits, const Rect& changed) {
    auto ground = std::make_shared<const Ground>(Ground{ground_->terrain, std::move(edits)});
    const io::Terrain& terrain = ground->terrain;
    std::vector<std::pair<io::ChunkKey, ChunkSurface>> surfaces;
    for (const io::ChunkKey key : chunks_over(terrain, changed)) {
        const auto old = resident_.find(key);
        if (old == resident_.end()) continue;
        auto desc = terrain.chunk_desc(key, chunk_quads(terrain.layout()), ground->edits);
        if (!desc) return desc.error();
        auto surface = old->second->edited(*std::move(desc), changed);
        if (!surface) return surface.error();
        surfaces.emplace_back(key, *std::move(surface));
    }

    std::vector<ShownGround::EditedChunk> chunks;
    for (auto& [key, surface] : surfaces) {
        const auto revision = system_.set_surface(id_of(key), surface, changed);
        if (!revision) return revision.error();
        resident_[key] = std::move(surface);
        chunks.push_back({key, *revision});
    }
    shown_.add({ground, changed, system_.stats().tick + show_delay()}, chunks);
    maker_.set_ground(ground, changed);
    ground_ = std::move(ground);
    return {};
}

void World::set_stroke_open(bool open) {
    if (open != stroke_open_ && (open ? system_.begin_stroke() : system_.end_stroke())) stroke_open_ = open;
}

Status World::replant(const io::WorldDescription& description) {
    if (Status valid = check_looks(description); !valid) return valid;
    if (Status valid = validate(description.types); !valid) return valid;
    for (const Exclusion& exclusion : description.exclusions) {
        if (const auto area = Area::of(exclusion); !area) return area.error();
    }
    const bool new_types = description.types != description_.types;
    if (Status set = new_types ? system_.set_types(description.types) : Status{}; !set) return set;
    if (Status set = marked_->set(description.condition); !set) {
        // The old marks may name types that have just gone.
        if (new_types && system_.set_types(description_.types)) (void)marked_->set(description_.condition);
        return set;
    }
    if (Status set = set_exclusions(description_.exclusions, description.exclusions); !set) return set;
    if (new_types || !same_looks(description, description_)) {
        if (Status set = set_canopy_looks(description, system_, description_.appearances); !set) return set;
        ++look_changes_;
    }
    if (Status set = system_.canopy().set_season(description.season); !set) return set;
    description_.condition = description.condition;
    description_.types = description.types;
    description_.presets = description.presets;
    description_.appearances = description.appearances;
    description_.exclusions = description.exclusions;
    description_.wind = description.wind;
    description_.ground = description.ground;
    description_.light = description.light;
    description_.shot = description.shot;
    description_.season = description.season;
    return {};
}

Status World::save(const std::filesystem::path& path, const io::Light& light) {
    // The history holds the marks with the ages that they came with, and an undo has to find them unchanged.
    io::WorldCondition as_set = std::exchange(description_.condition, aged_condition());
    const io::Light own_light = std::exchange(description_.light, light);
    Status saved = io::save_world(path, description_, ground_->edits);
    description_.light = own_light;
    description_.condition = std::move(as_set);
    return saved;
}

std::optional<std::string> World::size_warning() const {
    io::WorldDescription saved = description_;
    saved.condition = aged_condition();
    const Result<std::uint64_t> bytes = io::world_file_bytes(std::move(saved));
    constexpr std::uint64_t limit = limits::max_world_file_bytes;
    if (!bytes || *bytes < limit / 10 * 9) return std::nullopt;
    return formatted(
        "the world file would take %.0f%% of its limit of 2 MiB, %s",
        100 * static_cast<double>(*bytes) / static_cast<double>(limit),
        *bytes > limit ? "so it can't be saved until some strokes are undone" : "and past that it can't be saved");
}

Status World::update_residency() {
    const io::TerrainLayout& layout = ground_->terrain.layout();
    const ChunkDistances distances = chunk_distances(description_.types, system_.settings(), layout);
    const bool moved =
        !std::equal(views_.begin(), views_.end(), listed_views_.begin(), listed_views_.end(), near_each_other);
    const bool same_scope = scope_ && listed_scope_ ? scope_->is_close_to(*listed_scope_) : !scope_ && !listed_scope_;
    if (!moved && same_scope && distances == distances_) return {};
    Settings zoomed = system_.settings();
    zoomed.cull_scale *= scope_ ? scope_->zoom : 1;
    const ChunkDistances scope_distances = chunk_distances(description_.types, zoomed, layout);
    if (scope_distances.capped && !scope_distances_.capped) {
        log_warning(formatted("the cull distances go beyond the %.0f m of ground that is kept, so grass ends there",
                              scope_distances.load));
    }
    distances_ = distances;
    scope_distances_ = scope_distances;
    listed_views_ = views_;
    listed_scope_ = scope_;

    for (auto chunk = resident_.begin(); chunk != resident_.end();) {
        if (keeps(chunk->first)) {
            ++chunk;
            continue;
        }
        if (Status removed = system_.remove_chunk(id_of(chunk->first)); !removed) return removed;
        chunk = resident_.erase(chunk);
    }
    std::vector<io::ChunkKey> wanted = chunks_within(ground_->terrain, views_, distances.load);
    if (scope_) {
        for (const io::ChunkKey key : chunks_within(ground_->terrain, {&scope_->position, 1}, scope_distances.load)) {
            const Rect rect = chunk_rect(layout, key);
            if (distance_to(rect, views_) > distances.load &&
                scope_->reaches(rect, scope_distances.load, zoomed.guard_band))
                wanted.push_back(key);
        }
    }
    std::erase_if(wanted, [this](io::ChunkKey key) { return resident_.contains(key); });
    maker_.request(wanted);
    return {};
}

bool World::keeps(io::ChunkKey key) const {
    const Rect rect = chunk_rect(ground_->terrain.layout(), key);
    return distance_to(rect, listed_views_) <= distances_.keep ||
           (listed_scope_ && listed_scope_->reaches(rect, scope_distances_.keep, system_.settings().discard_band));
}

Status World::add_made_chunks() {
    Status status;
    for (MadeChunk& chunk : maker_.take()) {
        if (!keeps(chunk.key)) continue;
        const auto added = chunk.surface ? system_.add_chunk(id_of(chunk.key), *chunk.surface) : chunk.surface.error();
        if (!added) {
            status = added.error();
            continue;
        }
        resident_.emplace(chunk.key, *std::move(chunk.surface));
        arrival_tick_ = system_.stats().tick;
    }
    return status;
}

Status World::set_exclusions(const std::vector<Exclusion>& before, const std::vector<Exclusion>& after) {
    for (std::size_t i = 0; i < std::max(before.size(), after.size()); ++i) {
        if (i < before.size() && i < after.size() && before[i] == after[i]) continue;
        const ExclusionId id{i};
        Status done = i < after.size() ? system_.set_exclusion(id, after[i]) : system_.remove_exclusion(id);
        if (!done) return done;
    }
    return {};
}

Status World::note_stale_far_map() {
    Result<StaleFarMap> stale = system_.canopy().stale_since(far_version_);
    if (!stale) return stale.error();
    far_version_ = stale->version;
    if (!stale->everything && stale->grass.empty()) return {};
    if (stale_far_maps_.size() >= max_ground_changes) {
        stale_far_maps_.back().second = {.everything = true};
    } else {
        // The ground under an exclusion goes bare on the tick that its grass goes.
        stale_far_maps_.emplace_back(system_.stats().tick + show_delay(), *std::move(stale));
    }
    return {};
}

void World::show_edits() {
    if (shown_.up_to_date()) return;
    // While a stroke holds the grass back, the artist still has to see the ground move.
    const bool held = stroke_open_ && !system_.settings().during_stroke;
    const auto ready = [&](const ShownGround::EditedChunk& chunk) {
        if (held || !resident_.contains(chunk.key)) return true;
        const auto status = system_.chunk_status(id_of(chunk.key));
        return !status || status->shown >= chunk.revision;
    };
    for (const Rect& rect : shown_.advance(system_.stats().tick, ready)) {
        if (ground_changes_.size() < max_ground_changes) {
            ground_changes_.push_back(rect);
        } else {
            ground_changes_.back() = united(ground_changes_.back(), rect);
        }
    }
}

}  // namespace sward::viewer
