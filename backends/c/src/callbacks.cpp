#include "callbacks.hpp"

#include <array>

#include "backend.hpp"
#include "sward/condition_tiles.hpp"
#include "system.hpp"

#ifdef SWARD_WITH_ASIO
#include "sward/asio/thread_pool.hpp"
#endif

namespace sward::c {
namespace {

static_assert(sizeof(Transform) == 12 * sizeof(float));
static_assert(SWARD_LOG_ERROR == static_cast<int>(LogLevel::error));

class CallbackRenderer final : public Renderer {
public:
    explicit CallbackRenderer(const sward_system_desc& host) : host_(host) {}

    PatchContent content() const noexcept override { return PatchContent::transforms; }

    Result<Prepared> prepare(const PatchInfo& info, Patch&& patch) override {
        std::vector<sward_plant> plants;
        if (host_.want_plants != 0) {
            plants.reserve(patch.instances.size());
            for (const Instance& instance : patch.instances) plants.push_back(to_c(decode(patch.frame, instance)));
        }
        const auto& [min, max] = patch.bounds;
        const sward_patch view{.size = sizeof view,
                               .chunk = static_cast<std::uint64_t>(info.chunk),
                               .variety = static_cast<std::uint64_t>(patch.frame.variety),
                               .min = {min.x, min.y, min.z},
                               .max = {max.x, max.y, max.z},
                               .count = patch.transforms.size(),
                               .transforms = reinterpret_cast<const float*>(patch.transforms.data()),
                               .plants = plants.empty() ? nullptr : plants.data(),
                               .datum = {patch.frame.datum.x, patch.frame.datum.y, patch.frame.datum.z}};
        std::uint64_t name = 0;
        if (const sward_result code = host_.prepare(host_.user, &view, &name); code != SWARD_OK) {
            return Error{"the host's prepare returned " + std::to_string(code),
                         code == SWARD_OUT_OF_MEMORY ? ErrorKind::out_of_memory : ErrorKind::failed};
        }
        return Prepared{.handle = PatchHandle{name}};
    }

    void commit(Changes&& changes) noexcept override {
        for (const ShownPatch& patch : changes.shown) host_.show(host_.user, static_cast<std::uint64_t>(patch.handle));
        for (const ReleasedPatch& patch : changes.released) {
            host_.release(host_.user, static_cast<std::uint64_t>(patch.handle), patch.was_shown ? 1 : 0);
        }
        if (changes.condition && host_.condition != nullptr) pass_on(*changes.condition);
    }

private:
    /// A commit can't fail, so it allocates nothing, and the host gets long lists in several calls.
    void pass_on(const ConditionUpdate& update) const {
        std::array<sward_regrowth, limits::max_varieties> varieties{};
        std::array<sward_tile_layer, 256> layers{};
        sward_condition_update part{.size = sizeof part,
                                    .now = update.now,
                                    .starts_afresh = update.starts_afresh ? 1 : 0,
                                    .layers = layers.data(),
                                    .varieties = varieties.data()};
        for (const auto& [variety, type, rate] : *update.varieties) {
            varieties[part.variety_count++] = {static_cast<std::uint64_t>(variety), static_cast<std::uint64_t>(type),
                                               rate};
        }
        const auto add_layer = [&](const sward_tile_layer& layer) {
            if (part.layer_count == layers.size()) {
                host_.condition(host_.user, &part);
                part.starts_afresh = 0;
                part.layer_count = 0;
            }
            layers[part.layer_count++] = layer;
        };
        for (const auto& [x, z, tile] : update.tiles) {
            if (!tile) {
                add_layer({.x = x, .z = z});
                continue;
            }
            for (const auto& [type, words] : tile->layers)
                add_layer({x, z, static_cast<std::uint64_t>(type), words.data(), words.size()});
        }
        host_.condition(host_.user, &part);
    }

    sward_system_desc host_;
};

struct TaskObject final : Object {
    static constexpr Kind kind = Kind::task;
    explicit TaskObject(Task made) : task(std::move(made)) {}
    Task task;
};

class CallbackExecutor final : public Executor {
public:
    explicit CallbackExecutor(const sward_system_desc& host) : host_(host) {}

    void run(Task task) override {
        const sward_task handle = add(std::make_shared<TaskObject>(std::move(task)));
        host_.run(host_.user, handle);
    }

private:
    sward_system_desc host_;
};

class CallbackLog final : public LogSink {
public:
    explicit CallbackLog(const sward_system_desc& host) : host_(host) {}

    void write(LogLevel level, std::string_view message) noexcept override {
        try {
            host_.log(host_.user, static_cast<std::int32_t>(level), std::string(message).c_str());
        } catch (const std::bad_alloc&) {
            host_.log(host_.user, SWARD_LOG_ERROR, "out of memory");
        }
    }

private:
    sward_system_desc host_;
};

}  // namespace

std::shared_ptr<Renderer> renderer_of(const sward_system_desc& host) {
    if (host.prepare == nullptr && host.show == nullptr && host.release == nullptr && host.condition == nullptr) {
        return host.backend != 0 ? find<BackendObject>(host.backend)->renderer() : nullptr;
    }
    if (host.backend != 0) throw Failure("give desc->backend or a renderer's callbacks, and not both");
    given(host.prepare, "desc->prepare");
    given(host.show, "desc->show");
    given(host.release, "desc->release");
    return std::make_shared<CallbackRenderer>(host);
}

std::shared_ptr<Executor> executor_of(const sward_system_desc& host) {
    if (host.threads == 0) return host.run != nullptr ? std::make_shared<CallbackExecutor>(host) : nullptr;
    if (host.run != nullptr) throw Failure("give desc->run or desc->threads, and not both");
#ifdef SWARD_WITH_ASIO
    return require(asio::ThreadPool::create(host.threads));
#else
    refuse_without("sward::asio, which desc->threads needs");
#endif
}

std::shared_ptr<LogSink> log_of(const sward_system_desc& host) {
    return host.log != nullptr ? std::make_shared<CallbackLog>(host) : nullptr;
}

}  // namespace sward::c

using namespace sward::c;

sward_result sward_run_task(sward_task task) {
    return guarded("sward_run_task", [&] { take<TaskObject>(task)->task(); });
}
