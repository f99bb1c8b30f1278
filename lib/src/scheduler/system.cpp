#include "sward/system.hpp"

#include <algorithm>
#include <atomic>
#include <cassert>
#include <cmath>
#include <type_traits>
#include <utility>

#include "scheduler/inspect.hpp"
#include "scheduler/residency.hpp"
#include "scheduler/settle.hpp"
#include "scheduler/state.hpp"
#include "scheduler/tick.hpp"
#include "sward/detail/finite.hpp"

namespace sward {
namespace {

using detail::State;

Error misuse(const char* call, const char* cause) { return Error{std::string(call) + ": " + cause}; }

Status check_view(const View& view) {
    const auto refuse = [&view](const char* cause) { return Error{"view " + detail::id_text(view.id) + ": " + cause}; };
    const Vec3d& at = view.position;
    if (!detail::is_finite(at.x) || !detail::is_finite(at.y) || !detail::is_finite(at.z)) {
        return refuse("position is not finite");
    }
    if (!(view.distance_scale >= 0.001 && view.distance_scale <= 1000)) {
        return refuse("distance_scale must be 0.001 to 1,000");
    }
    return {};
}

auto find_view(State& state, ViewId id) {
    return std::find_if(state.views.begin(), state.views.end(), [id](const View& view) { return view.id == id; });
}

}  // namespace

struct System::Impl {
    explicit Impl(SystemDesc&& desc) : state(std::move(desc)) {}
    Impl(const Impl&) = delete;
    Impl& operator=(const Impl&) = delete;
    ~Impl() {
        assert(callers == 0 && "the system is destroyed from one of its own callbacks, or while it is in use");
        callers = changing;
        detail::change_renderer(state, nullptr);
        state.queue->close();
    }

    /// The door of every call: it refuses misuse, and lets no exception out.
    template <class Body>
    static auto enter(Impl* impl, const char* call, bool changes, Body&& body) noexcept
        -> std::invoke_result_t<Body, State&> {
        try {
            if (!impl) return misuse(call, "the system has been moved from");
            if (impl->state.queue->builder().is_preparing_on_this_thread() || !impl->try_enter(changes)) {
                return misuse(call, "called from one of the system's own callbacks, or from two threads at once");
            }
            const auto leave = [changes](Impl* left) { left->callers -= changes ? changing : 1; };
            const std::unique_ptr<Impl, decltype(leave)> guard(impl, leave);
            return body(impl->state);
        } catch (...) {
            return detail::current_error();
        }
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
    static const State& view(const std::unique_ptr<Impl>& impl) {
        assert(impl && "the system has been moved from");
        return impl->state;
    }

    bool try_enter(bool changes) {
        int seen = callers.load();
        while (changes ? seen == 0 : seen != changing) {
            if (callers.compare_exchange_weak(seen, changes ? changing : seen + 1)) return true;
        }
        return false;
    }

    static constexpr int changing = -1;
    std::atomic<int> callers{0};  // that are reading, or `changing`
    State state;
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
    try {
        for (const Status& status : {validate(desc.grid), validate(desc.types), validate(desc.settings)}) {
            if (!status) return status.error();
        }
        if (const Status status = detail::check_placements(desc.grid, desc.types); !status) return status.error();
        return System(std::make_unique<Impl>(std::move(desc)));
    } catch (...) {
        return detail::current_error();
    }
}

System::System(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
System::System(System&&) noexcept = default;
System& System::operator=(System&&) noexcept = default;
System::~System() = default;

Status System::tick() {
    return Impl::change(impl_, "tick", [](State& state) {
        return detail::tick(state, {state.settings.accept_budget_ms, state.settings.edit_budget_ms});
    });
}

Result<SettleEnd> System::settle(const SettleOptions& options) {
    std::optional<detail::Settling> settling;
    const Status begun = Impl::change(impl_, "settle", [&](State& state) -> Status {
        if (!(options.timeout_seconds >= 0)) return Error{"timeout_seconds: is negative or not a number"};
        settling.emplace(state, options.timeout_seconds);
        return {};
    });
    if (!begun) return begun.error();

    // The system is left between the two halves of each round, since `after_tick` may call it.
    for (std::optional<SettleEnd> end;;) {
        Status status =
            Impl::change(impl_, "settle", [&](State& state) { return detail::tick(state, settling->pace()); });
        try {
            if (status && options.after_tick) options.after_tick();
        } catch (...) {
            status = detail::current_error();
        }
        if (!status) return status.error();
        status = Impl::change(impl_, "settle", [&](State&) {
            end = settling->step();
            return Status{};
        });
        if (!status) return status.error();
        if (end) return *end;
    }
}

Status System::set_view(const View& view) {
    return Impl::change(impl_, "set_view", [&](State& state) -> Status {
        if (Status status = check_view(view); !status) return status;
        const auto found = find_view(state, view.id);
        if (found == state.views.end()) {
            state.views.push_back(view);
        } else {
            *found = view;
        }
        return {};
    });
}

Status System::remove_view(ViewId id) {
    return Impl::change(impl_, "remove_view", [id](State& state) -> Status {
        const auto found = find_view(state, id);
        if (found == state.views.end()) return Error{"view " + detail::id_text(id) + ": there is none"};
        state.views.erase(found);
        return {};
    });
}

Result<Revision> System::add_chunk(ChunkId id, std::shared_ptr<const Surface> surface) {
    const NewChunk chunk{id, std::move(surface)};
    return Impl::change(impl_, "add_chunk",
                        [&](State& state) { return detail::replace_chunks(state, {}, {&chunk, 1}); });
}

Result<Revision> System::set_surface(ChunkId id, std::shared_ptr<const Surface> surface,
                                     const std::optional<Rect>& changed) {
    return Impl::change(impl_, "set_surface",
                        [&](State& state) { return detail::set_surface(state, id, std::move(surface), changed); });
}

Status System::remove_chunk(ChunkId id) {
    return Impl::change(impl_, "remove_chunk", [id](State& state) { return detail::remove_chunk(state, id); });
}

Result<Revision> System::replace_chunks(std::span<const ChunkId> old_chunks, std::span<const NewChunk> new_chunks) {
    return Impl::change(impl_, "replace_chunks",
                        [&](State& state) { return detail::replace_chunks(state, old_chunks, new_chunks); });
}

Result<ChunkStatus> System::chunk_status(ChunkId id) const {
    return Impl::read(impl_, "chunk_status", [id](const State& state) { return detail::chunk_status(state, id); });
}

Status System::set_exclusion(ExclusionId id, const Exclusion& exclusion) {
    return Impl::change(impl_, "set_exclusion",
                        [&](State& state) { return detail::set_exclusion(state, id, exclusion); });
}

Status System::remove_exclusion(ExclusionId id) {
    return Impl::change(impl_, "remove_exclusion", [id](State& state) { return detail::remove_exclusion(state, id); });
}

Status System::begin_stroke() {
    return Impl::change(impl_, "begin_stroke", [](State& state) {
        ++state.open_strokes;
        return Status{};
    });
}

Status System::end_stroke() {
    return Impl::change(impl_, "end_stroke", [](State& state) -> Status {
        if (state.open_strokes == 0) return misuse("end_stroke", "no stroke is open");
        --state.open_strokes;
        return {};
    });
}

const Settings& System::settings() const { return Impl::view(impl_).settings; }

Status System::set_settings(const Settings& settings) {
    return Impl::change(impl_, "set_settings", [&](State& state) -> Status {
        if (settings == state.settings) return {};
        if (Status status = validate(settings); !status) return status;
        state.settings = settings;
        state.plan_outdated = true;
        return {};
    });
}

const Grid& System::grid() const { return Impl::view(impl_).grid; }

std::span<const GrassType> System::types() const { return Impl::view(impl_).types; }

Status System::set_types(std::vector<GrassType> types) {
    return Impl::change(impl_, "set_types", [&](State& state) -> Status {
        if (Status status = validate(types); !status) return status;
        if (Status status = detail::check_placements(state.grid, types); !status) return status;
        state.types = std::move(types);
        state.plan_outdated = true;
        return {};
    });
}

Status System::set_renderer(std::shared_ptr<Renderer> renderer) {
    return Impl::change(impl_, "set_renderer", [&](State& state) {
        detail::change_renderer(state, std::move(renderer));
        return Status{};
    });
}

Result<std::vector<Plant>> System::plants_in(const Shape& shape, const QueryOptions& options) const {
    return Impl::read(impl_, "plants_in", [&](const State& state) { return detail::plants_in(state, shape, options); });
}

Result<Cover> System::cover_at(Vec2d point, const QueryOptions& options) const {
    return Impl::read(impl_, "cover_at", [&](const State& state) { return detail::cover_at(state, point, options); });
}

const Stats& System::stats() const { return Impl::view(impl_).stats; }

Result<std::vector<CellStatus>> System::cells() const {
    return Impl::read(impl_, "cells", [](const State& state) -> Result<std::vector<CellStatus>> {
        return detail::cell_statuses(state);
    });
}

Status System::for_each_handle(const std::function<void(LookHandle)>& look,
                               const std::function<void(PatchHandle)>& patch) const {
    return Impl::read(impl_, "for_each_handle", [&](const State& state) {
        if (look) {
            for (const LookHandle handle : detail::look_handles(state)) look(handle);
        }
        if (patch) {
            for (const PatchHandle handle : state.queue->ledger().handles()) patch(handle);
        }
        return Status{};
    });
}

}  // namespace sward
