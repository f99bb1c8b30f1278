#include "parts/timestamps.hpp"

#include "sward/detail/errors.hpp"

namespace sward::vulkan {

class Timestamps::Loan {
public:
    Loan(Timestamps& owner, Query lent) : query(lent), owner_(&owner) {}
    Loan(Loan&& other) noexcept : query(other.query), owner_(std::exchange(other.owner_, nullptr)) {}
    ~Loan() {
        if (owner_ != nullptr) owner_->free_.push_back(query);
    }

    Query query;
    Period written{};

private:
    Timestamps* owner_;
};

Result<gpu::Timestamp> Timestamps::lend(Timeline& timeline) {
    if (free_.empty()) {
        constexpr std::uint32_t pool_size = 128;
        const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                         .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                         .queryCount = pool_size};
        Unique<VkQueryPool> pool;
        if (Status made = pool.create(api_, api_.CreateQueryPool, api_.DestroyQueryPool, info, "timers"); !made)
            return made.error();
        free_.reserve((pools_.size() + 1) * pool_size);
        pools_.push_back(std::move(pool));
        for (std::uint32_t i = 0; i < pool_size; ++i) free_.push_back({pools_.back().get(), i});
    }
    const Query query = free_.back();
    free_.pop_back();
    return in_flight<gpu::Timestamp>(timeline, Loan(*this, query));
}

void Timestamps::write(VkCommandBuffer commands, Timeline& timeline, gpu::Timestamp& timestamp) noexcept {
    if (!timestamp && !detail::without_exceptions([&] { return gpu::assign(timestamp, lend(timeline)); })) return;
    Loan& loan = object_of<Loan>(timestamp);
    // From the CPU, since a command to reset it could not be inside a rendering scope.
    api_.ResetQueryPool(api_.device, loan.query.pool, loan.query.index, 1);
    api_.CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, loan.query.pool, loan.query.index);
    loan.written = timeline.now();
}

std::optional<double> Timestamps::milliseconds_between(const Timeline& timeline, const gpu::Timestamp& begin,
                                                       const gpu::Timestamp& end) const {
    const auto ticks_of = [&](const gpu::Timestamp& timestamp) -> std::optional<std::uint64_t> {
        const Loan& loan = object_of<Loan>(timestamp);
        if (!timeline.has_passed(loan.written)) return std::nullopt;
        std::uint64_t ticks = 0;
        const VkResult result = api_.GetQueryPoolResults(api_.device, loan.query.pool, loan.query.index, 1,
                                                         sizeof ticks, &ticks, sizeof ticks, VK_QUERY_RESULT_64_BIT);
        return api_.check(result, "a timer") && result == VK_SUCCESS ? std::optional(ticks) : std::nullopt;
    };
    const std::optional<std::uint64_t> last = ticks_of(end);
    const std::optional<std::uint64_t> first = last ? ticks_of(begin) : std::nullopt;
    if (!first || !last) return std::nullopt;
    // Every queue with timestamps has this many bits of them, which hold any span of ours.
    constexpr std::uint64_t valid_bits = (std::uint64_t{1} << 36) - 1;
    return static_cast<double>((*last - *first) & valid_bits) * api_.properties.limits.timestampPeriod * 1e-6;
}

}  // namespace sward::vulkan
