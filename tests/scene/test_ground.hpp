#pragma once

#include <algorithm>
#include <atomic>
#include <functional>

#include "draw/ground_source.hpp"

namespace sward::viewer {

/// Ground from functions of a post's indices, with one layer.
class TestGround final : public GroundSource {
public:
    [[nodiscard]] GroundLayout layout() const override { return grid; }

    [[nodiscard]] GroundPosts fill(const PostWindow& window) const override {
        GroundPosts posts;
        posts.layers.resize(1);
        for (int j = 0; j < window.rows; ++j) {
            for (int i = 0; i < window.columns; ++i) {
                std::int64_t x = window.first_x + i * window.step;
                std::int64_t z = window.first_z + j * window.step;
                if (grid.extent) {
                    x = std::clamp<std::int64_t>(x, 0, grid.extent->x - 1);
                    z = std::clamp<std::int64_t>(z, 0, grid.extent->z - 1);
                }
                posts.heights.push_back(height(x, z));
                posts.holes.push_back(hole(x, z) ? 1 : 0);
                posts.layers[0].push_back(static_cast<std::uint8_t>(weight(x, z)));
            }
        }
        posts_read += window.columns * window.rows;
        return posts;
    }

    GroundLayout grid;
    std::function<float(std::int64_t, std::int64_t)> height = [](auto...) { return 0.0F; };
    std::function<bool(std::int64_t, std::int64_t)> hole = [](auto...) { return false; };
    std::function<int(std::int64_t, std::int64_t)> weight = [](auto...) { return 255; };
    mutable std::atomic<int> posts_read = 0;
};

}  // namespace sward::viewer
