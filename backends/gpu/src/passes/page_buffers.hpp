// The patch store's pages as buffers, and the scatter that fills them.
#pragma once

#include <functional>
#include <list>
#include <vector>

#include "device/readback.hpp"
#include "passes/scatter_pass.hpp"
#include "store/store_device.hpp"
#include "store/transfer_plan.hpp"

namespace sward::gpu {

class PageBuffers final : public StoreDevice {
public:
    PageBuffers(Device& device, ScatterPass scatter) : device_(device), scatter_(std::move(scatter)) {}

    Status create_objects();

    Status open_page(std::uint32_t page, std::uint32_t words) override;
    void close_page(std::uint32_t page) noexcept override;
    Status transfer(const Transfers& transfers) override;
    Status scatter(std::span<const Reservation> tiles) override;
    std::optional<std::span<const std::uint32_t>> take_counts() override;
    void forget_counts() noexcept override { in_flight_.clear(); }

    /// Sees which times and counts have come back, and gives back what a burst of tiles took.
    void poll();

    [[nodiscard]] const Buffer& operator[](std::uint32_t page) const { return pages_[page]; }
    [[nodiscard]] const GpuTimer& scatter_timer() const { return timer_; }

    bool timed = false;
    std::function<void()> before_commands = [] {};  ///< Called ahead of each transfer and scatter.

private:
    Device& device_;
    ScatterPass scatter_;
    std::vector<Buffer> pages_;
    Program gather_program_;
    Program put_program_;
    TransferPlan plan_;
    Buffer transit_;
    Buffer counts_;
    std::list<Readback> in_flight_;
    std::list<Readback> idle_;
    GpuTimer timer_;
};

}  // namespace sward::gpu
