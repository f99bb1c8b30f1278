#include "sward/vulkan/backend.hpp"

#include <string>

#include "driver/device.hpp"
#include "front_end.hpp"
#include "sward/detail/errors.hpp"

namespace sward::vulkan {
namespace {

Status check_depth(const DepthConvention& depth, const char* field) {
    if (depth.zero_to_one) return {};
    return Error{std::string(field) + ".zero_to_one must be set: Vulkan's clip depth runs from 0"};
}

}  // namespace

struct PreparedPass::Parts {
    gpu::PlannedPass pass;
    RenderScope scope;
    std::uint64_t frame;
};

PreparedPass::PreparedPass() = default;
PreparedPass::PreparedPass(PreparedPass&&) noexcept = default;
PreparedPass& PreparedPass::operator=(PreparedPass&&) noexcept = default;
PreparedPass::~PreparedPass() = default;

struct Backend::Parts {
    std::shared_ptr<Device> device;
    std::unique_ptr<gpu::FrontEnd> front;

    /// Runs a call of the front end that records.
    template <class Call>
    Status record(VkCommandBuffer commands, Recording recording, const RenderScope* scope, const Call& call) {
        const Status status = detail::without_exceptions([&]() -> Status {
            const Status begun = device->begin_call(commands, recording, scope);
            return begun ? call() : begun;
        });
        return detail::without_exceptions([&] {
            const Status ended = device->end_call();
            return ended ? status : ended;
        });
    }

    /// For a call that may run the host's GLSL.
    [[nodiscard]] Status check_host_sets() const {
        if (!device->needs_host_sets() || device->descriptors().has_host_sets()) return {};
        return Error{"the host's GLSL reads its descriptor sets, so call set_host_sets first"};
    }

    template <class Call>
    Status cull(VkCommandBuffer commands, const CameraView& view, const Call& call) {
        return record(commands, Recording::work, nullptr, [&] {
            Status status = check_depth(view.depth, "view.depth");
            if (status) status = check_host_sets();
            return status ? call() : status;
        });
    }
};

Backend::Backend(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Backend::Backend(Backend&&) noexcept = default;
Backend& Backend::operator=(Backend&&) noexcept = default;
Backend::~Backend() = default;

Result<Backend> Backend::create(const BackendOptions& options) {
    return detail::without_exceptions([&]() -> Result<Backend> {
        const Result<std::shared_ptr<Device>> device =
            Device::open(options.device, options.frames_in_flight, options.host_set_layouts);
        if (!device) return device.error();
        (*device)->compiler = options.compiler;
        Result<std::unique_ptr<gpu::FrontEnd>> front = gpu::FrontEnd::create(*device, options.settings);
        if (!front) return front.error();
        return Backend(std::make_unique<Parts>(Parts{*device, std::move(*front)}));
    });
}

std::shared_ptr<Renderer> Backend::renderer() const { return parts_->front->renderer(); }
Result<AddedGround> Backend::add_ground(const GroundTransform& transform) {
    return parts_->front->add_ground(transform);
}
Status Backend::remove_ground(GroundId ground) { return parts_->front->remove_ground(ground); }

Status Backend::set_look(LookHandle handle, const Look& look) { return parts_->front->set_look(handle, look); }
void Backend::remove_look(LookHandle handle) { parts_->front->remove_look(handle); }

RenderSettings Backend::settings() const { return parts_->front->settings(); }
Status Backend::set_settings(const RenderSettings& settings) { return parts_->front->set_settings(settings); }

Result<Shading> Backend::add_shading(std::string_view glsl, const ShadingOptions& options) {
    return parts_->front->add_shading(glsl, options);
}
void Backend::remove_shading(Shading shading) { parts_->front->remove_shading(shading); }
Status Backend::set_plant_hooks(std::string_view glsl, float reach) {
    return parts_->front->set_plant_hooks(glsl, reach);
}

Status Backend::set_host_sets(std::span<const VkDescriptorSet> sets, std::span<const std::uint32_t> dynamic_offsets) {
    return detail::without_exceptions(
        [&] { return parts_->device->descriptors().set_host_sets(sets, dynamic_offsets); });
}

Result<std::uint32_t> Backend::add_texture(const HostImage& image) {
    return detail::without_exceptions([&]() -> Result<std::uint32_t> {
        const Result<gpu::HostTextureId> id = parts_->device->host_images().add(image);
        if (!id) return id.error();
        return static_cast<std::uint32_t>(*id);
    });
}

void Backend::remove_texture(std::uint32_t texture) {
    parts_->device->host_images().remove(gpu::HostTextureId{texture});
}

Status Backend::update(VkCommandBuffer commands, const Frame& frame) {
    const Status begun = detail::without_exceptions([&] {
        if (commands != VK_NULL_HANDLE) parts_->device->timeline().begin_frame();
        return Status{};
    });
    return begun ? parts_->record(commands, Recording::work, nullptr, [&] { return parts_->front->update(frame); })
                 : begun;
}

Status Backend::cull(VkCommandBuffer commands, Camera& camera, const CameraView& view) {
    return parts_->cull(commands, view, [&] { return parts_->front->cull(camera, view); });
}

Status Backend::cull_shadow(VkCommandBuffer commands, Camera& camera, const CameraView& view, const Camera& parent) {
    return parts_->cull(commands, view, [&] { return parts_->front->cull_shadow(camera, view, parent); });
}

Status Backend::cull_shadow_ahead(VkCommandBuffer commands, Camera& camera, const CameraView& view,
                                  const CameraView& parent_view) {
    return parts_->cull(commands, view, [&] { return parts_->front->cull_shadow_ahead(camera, view, parent_view); });
}

Result<PreparedPass> Backend::prepare(VkCommandBuffer commands, const Camera& camera, const Target& target,
                                      const DrawOptions& options) {
    return detail::without_exceptions([&]() -> Result<PreparedPass> {
        Device& device = *parts_->device;
        const bool is_shadowed = options.pass == Pass::colour && options.shadows.texture != 0;
        Status status = is_shadowed ? check_depth(options.shadows.depth, "shadows.depth") : Status{};
        if (status) status = parts_->check_host_sets();
        if (!status) return status.error();
        const Result<RenderScope> scope = scope_of(device.api(), device.host_images(), target, options);
        if (!scope) return scope.error();
        PreparedPass prepared;
        prepared.parts_ =
            std::make_unique<PreparedPass::Parts>(PreparedPass::Parts{{}, *scope, device.timeline().frame()});
        status = parts_->record(commands, Recording::work, &*scope, [&] {
            return gpu::assign(prepared.parts_->pass, parts_->front->plan_ahead(camera, options));
        });
        if (!status) return status.error();
        return prepared;
    });
}

Status Backend::draw(VkCommandBuffer commands,
                     PreparedPass pass) {  // NOLINT(performance-unnecessary-value-param): it is used up
    PreparedPass::Parts* const prepared = pass.parts_.get();
    return parts_->record(commands, Recording::draws, prepared != nullptr ? &prepared->scope : nullptr,
                          [&]() -> Status {
                              if (prepared == nullptr)
                                  return Error{"the pass is empty: it comes from prepare, and is drawn once"};
                              if (prepared->pass.camera->device == parts_->device &&
                                  prepared->frame != parts_->device->timeline().frame())
                                  return Error{"the pass was prepared in an earlier frame"};
                              return parts_->front->draw(prepared->pass);
                          });
}

Status Backend::note_idle(VkCommandBuffer commands) {
    if (commands != VK_NULL_HANDLE) parts_->device->timeline().note_idle();
    return parts_->record(commands, Recording::work, nullptr, [&] { return parts_->front->collect(); });
}

void Backend::abandon() { parts_->device->api().lost = true; }

BackendStats Backend::stats() const { return parts_->front->stats(); }
std::array<float, 12> Backend::gusts(const Vec3d& origin) const { return parts_->front->gusts(origin); }

}  // namespace sward::vulkan
