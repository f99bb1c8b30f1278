#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "picture/streamed_ground.hpp"

namespace sward::testing {
namespace {

/// What the game thread hands to the render thread.
struct Packet {
    std::uint64_t tick = 0;
    double ground_height = 0;
};

/// Keeps the reader two or three packets behind the writer.
class Pipeline {
public:
    explicit Pipeline(std::size_t length) : length_(length) {}

    void push(const Packet& packet) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return packets_.size() < taken_ + 3; });
        packets_.push_back(packet);
        changed_.notify_all();
    }

    std::optional<Packet> pop() {
        std::unique_lock lock(mutex_);
        if (taken_ == length_) return std::nullopt;
        changed_.wait(lock, [&] { return packets_.size() >= std::min(taken_ + 3, length_); });
        changed_.notify_all();
        return packets_[taken_++];
    }

private:
    std::size_t length_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Packet> packets_;
    std::size_t taken_ = 0;
};

using RenderThread = GpuTest;

TEST_F(RenderThread, TwoFramesBehindShowsEachEditWholeAndWithItsGround) {
    for (const bool gpu_scatter : {true, false}) {
        gl::BackendOptions options = backend_options();
        options.settings = {.detail = false, .gpu_scatter = gpu_scatter};
        gl::Backend backend = value_of(gl::Backend::create(options));
        System system = system_for(backend);
        ASSERT_EQ(value_of(system.settle({.after_tick = [&] { EXPECT_TRUE(backend.update({}) && backend.finish()); }})),
                  SettleEnd::settled);

        constexpr int frames = 24;
        Pipeline pipeline(frames);
        std::vector<std::pair<Packet, Image>> drawn;
        std::vector<std::uint64_t> counts;
        context->release();
        std::thread render_thread([&] {
            EXPECT_TRUE(succeeded(context->make_current()));
            {
                const Target target;
                gl::Camera camera;
                // 8 pixels to the metre, with height 0 at row 8.
                const gl::CameraView view = view_from({0, 5, 9}, {0, 5, 0}, flat_lens(12));
                while (const std::optional<Packet> packet = pipeline.pop()) {
                    target.begin(view.depth);
                    Status status = backend.update({.tick = packet->tick});
                    if (status) status = backend.cull(camera, view);
                    if (status) status = backend.draw(camera);
                    if (status) status = backend.finish();
                    EXPECT_TRUE(succeeded(status));
                    drawn.emplace_back(*packet, target.read());
                    counts.push_back(camera.stats().drawn);
                }
            }
            context->release();
        });

        // The host's terrain shows an edit on the second tick after it.
        std::map<std::uint64_t, double> height_from{{0, 0}};
        for (int frame = 0; frame < frames; ++frame) {
            if (frame % 8 < 5) {
                const double height = 2.0 * ((frame + 1) % 5);
                move_ground(system, height);
                height_from[system.stats().tick + 2] = height;
            }
            EXPECT_TRUE(succeeded(system.tick()));
            const std::uint64_t tick = system.stats().tick;
            pipeline.push({tick, std::prev(height_from.upper_bound(tick))->second});
        }
        render_thread.join();
        ASSERT_TRUE(succeeded(context->make_current()));

        ASSERT_EQ(drawn.size(), std::size_t{frames});
        for (const auto& [packet, image] : drawn) {
            const int ground_row = 8 + static_cast<int>(8 * packet.ground_height);
            EXPECT_GT(image.covered(), 300) << "tick " << packet.tick;
            EXPECT_EQ(image.crop(0, ground_row - 2, 128, 14).covered(), image.covered()) << "tick " << packet.tick;
        }
        EXPECT_EQ(counts, std::vector<std::uint64_t>(frames, counts[0]));
    }
}

}  // namespace
}  // namespace sward::testing
