#include "driver/device.hpp"
#include "passes/tile_scatterer.hpp"
#include "sward/detail/errors.hpp"
#include "sward/gl/scatter.hpp"

namespace sward::gl {

struct Scatterer::Parts {
    explicit Parts(std::shared_ptr<Device> opened) : device(std::move(opened)) {}

    std::shared_ptr<Device> device;
    gpu::TileScatterer scatterer{*device, [this] {
                                     device->context().gl.Finish();
                                     return device->check();
                                 }};
};

Scatterer::Scatterer(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Scatterer::Scatterer(Scatterer&&) noexcept = default;
Scatterer& Scatterer::operator=(Scatterer&&) noexcept = default;
Scatterer::~Scatterer() = default;

Result<Scatterer> Scatterer::create(const BackendOptions& options) {
    return detail::without_exceptions([&]() -> Result<Scatterer> {
        Result<std::shared_ptr<Device>> device = Device::open(options);
        if (!device) return device.error();
        return Scatterer(std::make_unique<Parts>(std::move(*device)));
    });
}

Result<std::vector<std::vector<Instance>>> Scatterer::scatter(std::span<const GroundTile> tiles, Tally* tally) {
    return detail::without_exceptions([&] { return parts_->scatterer.scatter(tiles, tally); });
}

double Scatterer::shader_ms() const { return parts_->scatterer.shader_ms(); }

}  // namespace sward::gl
