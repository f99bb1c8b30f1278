// Timestamp queries, lent out of pools that grow as needed.
#pragma once

#include <optional>
#include <vector>

#include "parts/api.hpp"
#include "parts/timeline.hpp"

namespace sward::vulkan {

class Timestamps {
public:
    explicit Timestamps(const Api& api) : api_(api) {}

    /// Makes it if it is none, and leaves it none if that fails. Its last time has been read.
    void write(VkCommandBuffer commands, Timeline& timeline, gpu::Timestamp& timestamp) noexcept;
    std::optional<double> milliseconds_between(const Timeline& timeline, const gpu::Timestamp& begin,
                                               const gpu::Timestamp& end) const;

private:
    struct Query {
        VkQueryPool pool = VK_NULL_HANDLE;
        std::uint32_t index = 0;
    };
    class Loan;

    Result<gpu::Timestamp> lend(Timeline& timeline);

    const Api& api_;
    std::vector<Unique<VkQueryPool>> pools_;
    std::vector<Query> free_;  ///< It has room for them all.
};

}  // namespace sward::vulkan
