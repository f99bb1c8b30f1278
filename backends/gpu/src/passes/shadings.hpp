// The programs of each shading and of the depth and motion passes, for both rasterisers.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "passes/hardware_pass.hpp"
#include "passes/raster_pass.hpp"

namespace sward::gpu {

struct ShadingPrograms {
    std::string glsl;
    Pass pass = Pass::colour;
    std::array<HardwarePass::Programs, 2> hardware{};  ///< The second is for a 2D shadow map, from its first use on.
    std::optional<RasterPass::Programs> compute{};     ///< None if only the hardware can run it, or has had to.
    std::string hardware_only{};                       ///< Why the compute rasteriser can't run it, if it can't.
};

class Shadings {
public:
    Shadings(HardwarePass& hardware, RasterPass& compute) : hardware_(hardware), compute_(compute) {}

    /// Compiles the built-in passes for the hardware.
    Status create_objects();
    /// And for the compute rasteriser, if it has not yet.
    Status create_compute();

    Result<Shading> add(std::string_view glsl, const ShadingOptions& options);
    void remove(Shading shading);

    /// Whether any shading does. A depth pass can't know which will follow it, and has to match that to the bit.
    [[nodiscard]] bool need_hardware() const;

    /// A pass keeps them until it has been drawn.
    Result<std::shared_ptr<ShadingPrograms>> find(const CameraState& camera, const DrawOptions& options) const;
    Result<const HardwarePass::Programs*> for_hardware(ShadingPrograms& programs, bool flat_shadows);

private:
    HardwarePass& hardware_;
    RasterPass& compute_;
    std::shared_ptr<ShadingPrograms> depth_;
    std::shared_ptr<ShadingPrograms> motion_;
    std::map<Shading, std::shared_ptr<ShadingPrograms>> shadings_;
    std::uint32_t last_shading_ = 0;
};

}  // namespace sward::gpu
