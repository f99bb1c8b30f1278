#include "sward/system.hpp"

#include <atomic>
#include <cassert>
#include <type_traits>
#include <utility>

#include "canopy/stands.hpp"
#include "scheduler/queries.hpp"
#include "scheduler/settle.hpp"
#include "sward/canopy.hpp"

namespace sward {
namespace {

using detail::Scheduler;

Error misuse(const char* call, const char* cause) { return Error{std::string(call) + ": " + cause}; }

}  // namespace

struct System::Impl {
    explicit Impl(SystemDesc&& desc)
        : condition_map(desc.types, change_log), scheduler(std::move(desc), condition_map, change_log) {}
    Impl(const Impl&) = delete;
    Impl& operator=(const Impl&) = delete;
    ~Impl() {
        assert(callers == 0 && "the system is destroyed from one of its own callbacks, or while it is in use");
        callers = changing;
    }

    /// The door of every call: it refuses misuse, and lets no exception out.
    template <class Body>
    static auto enter(Impl* impl, const char* call, bool changes, Body&& body) noexcept
        -> std::invoke_result_t<Body, Scheduler&> {
        return detail::without_exceptions([&]() -> std::invoke_result_t<Body, Scheduler&> {
            if (!impl) return misuse(call, "the system has been moved from");
            if (impl->scheduler.queue().builder().is_preparing_on_this_thread() || !impl->try_enter(changes)) {
                return misuse(call, "called from one of the system's own callbacks, or from two threads at once");
            }
            const auto leave = [changes](Impl* left) { left->callers -= changes ? changing : 1; };
            const std::unique_ptr<Impl, decltype(leave)> guard(impl, leave);
            return body(impl->scheduler);
        });
    }

    template <class Body>
    static auto change(const std::unique_ptr<Impl>& impl, const char* call, Body&& body) noexcept {
        return enter(impl.get(), call, true, std::forward<Body>(body));
    }

    template <class Body>
    static auto read(const std::unique_ptr<Impl>& impl, const char* call, Body&& body) noexcept {
        return enter(impl.get(), call, false, std::forward<Body>(body));
    }

    /// For the calls that can't return an error.
    static Impl& held(const std::unique_ptr<Impl>& impl) {
        assert(impl && "the system has been moved from");
        return *impl;
    }
    static const Scheduler& view(const std::unique_ptr<Impl>& impl) { return held(impl).scheduler; }

    bool try_enter(bool changes) {
        int seen = callers.load();
        while (changes ? seen == 0 : seen != changing) {
            if (callers.compare_exchange_weak(seen, changes ? changing : seen + 1)) return true;
        }
        return false;
    }

    static constexpr int changing = -1;
    std::atomic<int> callers{0};  // that are reading, or `changing`
    detail::ChangeLog change_log;
    detail::ConditionMap condition_map;
    Scheduler scheduler;
    detail::Stands stands{scheduler.planner(), scheduler.terrain(), condition_map, change_log};
    Condition condition{condition_map, stands};
    Canopy canopy{stands};
};

const char* name_of(SettleEnd end) {
    switch (end) {
        case SettleEnd::settled: return "settled";
        case SettleEnd::over_budget: return "over budget";
        case SettleEnd::held_by_stroke: return "held by a stroke";
        case SettleEnd::failed: return "failed";
        case SettleEnd::timed_out: return "timed out";
    }
    return "unknown";
}

Result<System> System::create(SystemDesc desc) {
    return detail::without_exceptions([&]() -> Result<System> {
        for (const Status& status : {validate(desc.grid), validate(desc.types), validate(desc.settings)}) {
            if (!status) return status.error();
        }
        if (const Status status = detail::check_placements(desc.grid, desc.types); !status) return status.error();
        return System(std::make_unique<Impl>(std::move(desc)));
    });
}

System::System(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
System::System(System&&) noexcept = default;
System& System::operator=(System&&) noexcept = default;
System::~System() = default;

Status System::tick() {
    return Impl::change(impl_, "tick", [&](Scheduler& scheduler) {
        const Settings& settings = scheduler.planner().settings();
        return scheduler.tick({settings.accept_budget_ms, settings.edit_budget_ms});
    });
}

Result<SettleEnd> System::settle(const SettleOptions& options) {
    std::optional<detail::Settling> settling;
    const Status begun = Impl::change(impl_, "settle", [&](Scheduler& scheduler) -> Status {
        if (!(options.timeout_seconds >= 0)) return Error{"timeout_seconds: is negative or not a number"};
        settling.emplace(scheduler, options.timeout_seconds);
        return {};
    });
    if (!begun) return begun.error();

    // The system is left between the two halves of each round, since `after_tick` may call it.
    for (std::optional<SettleEnd> end;;) {
        Status status =
            Impl::change(impl_, "settle", [&](Scheduler& scheduler) { return scheduler.tick(settling->pace()); });
        if (status && options.after_tick) {
            status = detail::without_exceptions([&] {
                options.after_tick();
                return Status{};
            });
        }
        if (!status) return status.error();
        status = Impl::change(impl_, "settle", [&](Scheduler&) {
            end = settling->step();
            return Status{};
        });
        if (!status) return status.error();
        if (end) return *end;
    }
}

Status System::set_view(const View& view) {
    return Impl::change(impl_, "set_view", [&](Scheduler& scheduler) { return scheduler.views().set(view); });
}

Status System::remove_view(ViewId id) {
    return Impl::change(impl_, "remove_view", [&](Scheduler& scheduler) { return scheduler.views().remove(id); });
}

Result<Revision> System::add_chunk(ChunkId id, std::shared_ptr<const Surface> surface) {
    const NewChunk chunk{id, std::move(surface)};
    return Impl::change(impl_, "add_chunk",
                        [&](Scheduler& scheduler) { return scheduler.replace_chunks({}, {&chunk, 1}); });
}

Result<Revision> System::set_surface(ChunkId id, std::shared_ptr<const Surface> surface,
                                     const std::optional<Rect>& changed) {
    return Impl::change(impl_, "set_surface",
                        [&](Scheduler& scheduler) { return scheduler.set_surface(id, std::move(surface), changed); });
}

Status System::remove_chunk(ChunkId id) {
    return Impl::change(impl_, "remove_chunk", [&](Scheduler& scheduler) { return scheduler.remove_chunk(id); });
}

Result<Revision> System::replace_chunks(std::span<const ChunkId> old_chunks, std::span<const NewChunk> new_chunks) {
    return Impl::change(impl_, "replace_chunks",
                        [&](Scheduler& scheduler) { return scheduler.replace_chunks(old_chunks, new_chunks); });
}

Result<ChunkStatus> System::chunk_status(ChunkId id) const {
    return Impl::read(impl_, "chunk_status", [&](const Scheduler& scheduler) { return scheduler.chunk_status(id); });
}

Status System::set_exclusion(ExclusionId id, const Exclusion& exclusion) {
    return Impl::change(impl_, "set_exclusion",
                        [&](Scheduler& scheduler) { return scheduler.set_exclusion(id, &exclusion); });
}

Status System::remove_exclusion(ExclusionId id) {
    return Impl::change(impl_, "remove_exclusion",
                        [&](Scheduler& scheduler) { return scheduler.set_exclusion(id, nullptr); });
}

Result<std::vector<ListedExclusion>> System::exclusions() const {
    return Impl::read(impl_, "exclusions", [](const Scheduler& scheduler) -> Result<std::vector<ListedExclusion>> {
        return scheduler.terrain().exclusions();
    });
}

Condition& System::condition() { return Impl::held(impl_).condition; }
const Condition& System::condition() const { return Impl::held(impl_).condition; }
Canopy& System::canopy() { return Impl::held(impl_).canopy; }
const Canopy& System::canopy() const { return Impl::held(impl_).canopy; }

Status System::begin_stroke() {
    return Impl::change(impl_, "begin_stroke", [&](Scheduler& scheduler) {
        scheduler.begin_stroke();
        return Status{};
    });
}

Status System::end_stroke() {
    return Impl::change(impl_, "end_stroke", [&](Scheduler& scheduler) {
        return scheduler.end_stroke() ? Status{} : misuse("end_stroke", "no stroke is open");
    });
}

const Settings& System::settings() const { return Impl::view(impl_).planner().settings(); }

Status System::set_settings(const Settings& settings) {
    return Impl::change(impl_, "set_settings",
                        [&](Scheduler& scheduler) { return scheduler.planner().set_settings(settings); });
}

const Grid& System::grid() const { return Impl::view(impl_).terrain().grid(); }

std::span<const GrassType> System::types() const { return Impl::view(impl_).planner().types(); }

Status System::set_types(std::vector<GrassType> types) {
    return Impl::change(impl_, "set_types", [&](Scheduler& scheduler) -> Status {
        if (Status status = validate(types); !status) return status;
        if (Status status = detail::check_placements(scheduler.terrain().grid(), types); !status) return status;
        auto regrowth = impl_->condition_map.regrowth_for(types);
        auto models = impl_->stands.models_for(types);
        scheduler.planner().set_types(std::move(types));
        impl_->condition_map.set_types(std::move(regrowth));
        impl_->stands.set_types(std::move(models));
        return {};
    });
}

Status System::set_renderer(std::shared_ptr<Renderer> renderer) {
    return Impl::change(impl_, "set_renderer", [&](Scheduler& scheduler) {
        scheduler.set_renderer(std::move(renderer));
        return Status{};
    });
}

Result<std::vector<Plant>> System::plants_in(const Shape& shape, const QueryOptions& options) const {
    return Impl::read(impl_, "plants_in", [&](const Scheduler& scheduler) {
        return detail::plants_in(scheduler.terrain(), scheduler.planner().types(), shape, options);
    });
}

Result<Cover> System::cover_at(Vec2d point, const QueryOptions& options) const {
    return Impl::read(impl_, "cover_at", [&](const Scheduler& scheduler) {
        return detail::cover_at(scheduler.terrain(), scheduler.planner().types(), point, options);
    });
}

const Stats& System::stats() const { return Impl::view(impl_).stats(); }

Result<std::vector<CellStatus>> System::cells() const {
    return Impl::read(impl_, "cells", [](const Scheduler& scheduler) -> Result<std::vector<CellStatus>> {
        return scheduler.cell_statuses();
    });
}

Status System::for_each_handle(const std::function<void(LookHandle)>& look,
                               const std::function<void(PatchHandle)>& patch) const {
    return Impl::read(impl_, "for_each_handle", [&](const Scheduler& scheduler) {
        if (look) {
            for (const LookHandle handle : scheduler.planner().look_handles()) look(handle);
        }
        if (patch) {
            for (const PatchHandle handle : scheduler.queue().ledger().handles()) patch(handle);
        }
        return Status{};
    });
}

}  // namespace sward
