// An update's uploads and moves as the input of transfer.glsl. One copy command for each patch would cost far more than
// the bytes do: far patches are small and many.
#pragma once

#include <span>
#include <vector>

#include "store/store_device.hpp"

namespace sward::gpu {

struct TransferPlan {
    /// A page's work groups.
    struct Groups {
        std::uint32_t gather = 0;
        std::uint32_t put = 0;
    };

    void build(const Transfers& transfers, std::uint32_t pages);

    std::vector<layout::uvec4> words;  ///< The start of the transit buffer. What is gathered follows.
    std::size_t transit_bytes = 0;
    std::vector<Groups> groups;  ///< By page.
};

}  // namespace sward::gpu
