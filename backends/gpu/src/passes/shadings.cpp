#include "passes/shadings.hpp"

#include <algorithm>
#include <utility>

#include "passes/shaders.hpp"

namespace sward::gpu {

Status Shadings::create_objects() {
    for (const auto& [programs, pass] : {std::pair{&shadings_[Shading::built_in], Pass::colour},
                                         std::pair{&depth_, Pass::depth}, std::pair{&motion_, Pass::motion}}) {
        *programs =
            std::make_shared<ShadingPrograms>(ShadingPrograms{std::string(shaders::built_in_shading(pass)), pass});
        if (const auto compiled = for_hardware(**programs, false); !compiled) return compiled.error();
    }
    return {};
}

Status Shadings::create_compute() {
    for (ShadingPrograms* programs : {shadings_[Shading::built_in].get(), depth_.get(), motion_.get()}) {
        if (programs->compute) continue;
        Result<RasterPass::Programs> compiled =
            programs == depth_.get() ? compute_.compile_depth() : compute_.compile(programs->glsl, false);
        if (!compiled) return compiled.error();
        programs->compute = std::move(*compiled);
    }
    return compute_.create_objects();
}

Result<Shading> Shadings::add(std::string_view glsl, const ShadingOptions& options) {
    auto programs = std::make_shared<ShadingPrograms>(ShadingPrograms{std::string(glsl)});
    if (const auto compiled = for_hardware(*programs, false); !compiled) return compiled.error();
    if (Result<RasterPass::Programs> compute = compute_.compile(glsl, options.approximate)) {
        programs->compute = std::move(*compute);
    } else {
        programs->hardware_only = "the compute rasteriser can't run this shading: " + compute.error().message;
        if (options.approximate) return Error{programs->hardware_only};
    }
    const auto shading = static_cast<Shading>(++last_shading_);
    shadings_[shading] = std::move(programs);
    return shading;
}

void Shadings::remove(Shading shading) {
    if (shading != Shading::built_in) shadings_.erase(shading);
}

bool Shadings::need_hardware() const {
    return std::ranges::any_of(shadings_, [](const auto& shading) { return !shading.second->hardware_only.empty(); });
}

Result<std::shared_ptr<ShadingPrograms>> Shadings::find(const CameraState& camera, const DrawOptions& options) const {
    if (options.pass == Pass::depth) return depth_;
    if (options.pass == Pass::motion) {
        if (camera.stride() == layout::plant_words) {
            return Error{"the motion pass needs a camera that was culled with CameraView::previous set"};
        }
        return motion_;
    }
    if (options.pass != Pass::colour) return Error{"DrawOptions::pass is not a Pass"};
    const auto found = shadings_.find(options.shading);
    if (found != shadings_.end()) return found->second;
    return Error{"this backend has no shading " + std::to_string(static_cast<std::uint32_t>(options.shading))};
}

Result<const HardwarePass::Programs*> Shadings::for_hardware(ShadingPrograms& programs, bool flat_shadows) {
    HardwarePass::Programs& wanted = programs.hardware[flat_shadows ? 1 : 0];
    if (Status status =
            wanted.blades ? Status{} : assign(wanted, hardware_.compile(programs.glsl, programs.pass, flat_shadows));
        !status)
        return status.error();
    return &wanted;
}

}  // namespace sward::gpu
