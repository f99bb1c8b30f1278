// The Vulkan backend in a host's own kinds of frame.
#include <list>

#include "gpu.hpp"
#include "picture/mixed_meadow.hpp"
#include "picture/streamed_ground.hpp"
#include "sward/condition.hpp"

namespace sward::testing {
namespace {

using Frames = GpuTest;

vulkan::PreparedPass prepared(Backend& backend, const gl::Camera& camera, const gl::DrawOptions& options = {}) {
    return value_of(backend.native().prepare(test_gpu().commands, camera, test_gpu().drawing.describe(), options));
}

void draw_in_one_scope(Backend& backend, std::span<vulkan::PreparedPass> passes) {
    test_gpu().drawing.render([&] {
        for (vulkan::PreparedPass& pass : passes)
            EXPECT_TRUE(succeeded(backend.native().draw(test_gpu().commands, std::move(pass))));
    });
}

TEST_F(Frames, ManyPassesCanBePreparedAndThenDrawnInOneScope) {
    for (const char* rasteriser : {"hardware", "compute"}) {
        Meadow meadow;
        sow_blades_and_cards(meadow);
        meadow.set("render.rasteriser", rasteriser);
        const std::array views{over_the_meadow(), view_from({3, 1, 3}, {-5, 0, 2}, {.depth = fine_depth})};
        const std::array alone{meadow.picture(views[0]), meadow.picture(views[1])};
        const Target screen({128, 192});
        screen.begin(fine_depth);
        std::array<gl::Camera, 2> cameras;
        std::vector<vulkan::PreparedPass> passes;
        for (int i = 0; i < 2; ++i) {
            set_viewport({0, 96 * i, 128, 96});
            ASSERT_TRUE(succeeded(meadow.backend.cull(cameras[i], views[i])));
            passes.push_back(prepared(meadow.backend, cameras[i], {.pass = gl::Pass::depth}));
            passes.push_back(prepared(meadow.backend, cameras[i], {.after_depth_pass = true}));
        }
        draw_in_one_scope(meadow.backend, passes);
        const Image split = screen.read();
        for (int i = 0; i < 2; ++i)
            EXPECT_LE(differing(split.crop(0, 96 * i, 128, 96), alone[i], 0.02F), 30) << rasteriser;
    }
}

// No frame is submitted before the last is recorded, so anything that was overwritten or freed too soon shows.
TEST_F(Frames, ThatAreAllStillInFlightEachShowTheirOwnEditLookAndWind) {
    constexpr int frames = 6;
    const auto pictures_with = [](std::uint32_t in_flight, const char* rasteriser) {
        BackendOptions options = backend_options();
        options.frames_in_flight = in_flight;
        options.settings.timers = options.settings.debug_groups = true;
        EXPECT_TRUE(succeeded(gl::set_setting(options.settings, "render.rasteriser", rasteriser)));
        Backend backend = value_of(Backend::create(options));
        System system = system_for(backend);
        std::list<Target> targets(frames);
        int frame = 0;
        for (const Target& target : targets) {
            if (in_flight == 1) test_gpu().flush();
            move_ground(system, 0.2 * frame);
            EXPECT_TRUE(system.condition().cut({Circle{{frame - 3.0, 2}, 1}}, 0.1) && system.tick() && system.tick());
            EXPECT_TRUE(succeeded(backend.set_look(meadow_look, striped_card(8U << frame))));
            const gl::Trampler ball{{0, 0.5, 4}, {1.0 * frame, 0.5, 4}, 1};
            target.begin(fine_depth);
            EXPECT_TRUE(succeeded(
                backend.native().update(test_gpu().commands, {.time = 1.0 * frame++, .tramplers = {&ball, 1}})));
            gl::Camera camera;
            EXPECT_TRUE(succeeded(backend.cull(camera, over_the_chunks)));
            EXPECT_TRUE(succeeded(backend.draw(camera)));
        }
        std::vector<Image> images;
        for (const Target& target : targets) images.push_back(target.read());
        return images;
    };
    for (const char* rasteriser : {"hardware", "compute"}) {
        const std::vector<Image> one_by_one = pictures_with(1, rasteriser);
        const std::vector<Image> at_once = pictures_with(frames, rasteriser);
        EXPECT_GT(differing(one_by_one[frames - 2], one_by_one[frames - 1]), 1000);
        for (std::size_t i = 0; i < frames; ++i)
            EXPECT_LE(differing(one_by_one[i], at_once[i], 0.02F), 10) << rasteriser << i;
    }
}

TEST_F(Frames, BringCountsAndTimesBackOnceTheyAreNoLongerInFlight) {
    BackendOptions options = backend_options();
    options.frames_in_flight = 3;
    options.settings.timers = true;
    options.settings.rasteriser = gl::Rasteriser::compute;
    Meadow meadow(options);
    sow_blades_and_cards(meadow);
    for (int frame = 0; frame < 5; ++frame) {
        meadow.picture(over_the_meadow());
        EXPECT_EQ(meadow.backend.stats().pending_patches == 0, frame >= 3) << frame;
        EXPECT_EQ(meadow.camera.stats().drawn > 0, frame >= 3) << frame;
        EXPECT_EQ(meadow.camera.stats().colour_ms > 0, frame >= 3) << frame;
    }
}

TEST_F(Frames, TakeNoMoreMemoryAsTheyGoOn) {
    Meadow meadow;
    meadow.set("render.rasteriser", "compute");
    meadow.set("render.timers", "true");
    meadow.sow_one(even_blades());
    const auto after = [&](int frames) {
        for (int frame = 0; frame < frames; ++frame) meadow.picture(over_the_meadow(), {}, {16, 12});
        return meadow.backend.stats();
    };
    const gl::BackendStats early = after(60);
    const gl::BackendStats late = after(120);
    EXPECT_EQ(late.gl_objects, early.gl_objects);
    EXPECT_EQ(late.scratch_bytes, early.scratch_bytes);
}

TEST_F(Frames, ComputeGivesTheSameBitsWithoutWideAtomicsAndInSeveralBands) {
    const TargetShape shape{.width = 1000, .height = 750, .samples = 4, .colour_format = ColourFormat::halves};
    if (test_gpu().headless->name().starts_with("llvmpipe")) {
        ASSERT_TRUE(backend_options().device.features.v12.shaderBufferInt64Atomics == VK_TRUE)
            << "no driver would test the wide atomics";
    }
    const gl::CameraView view = over_the_meadow({.depth = fine_depth, .target = shape});
    double by_hardware = 0;
    std::vector<Image> images;
    for (const VkBool32 wide : {VK_TRUE, VK_FALSE}) {
        BackendOptions options = backend_options();
        options.device.features.v12.shaderBufferInt64Atomics &= wide;
        Meadow meadow(options);
        meadow.sow(level_ground(), {.density = 1}, even_blades());
        if (images.empty()) by_hardware = meadow.picture(view, {}, shape).covered();
        meadow.set("render.rasteriser", "compute");
        images.push_back(meadow.picture(view, {}, shape));
        EXPECT_EQ(meadow.camera.stats().draw_calls, 2U);
    }
    EXPECT_NEAR(images[0].covered() / by_hardware, 1, 0.01);
    EXPECT_EQ(differing(images[0], images[1]), 0);
}

TEST_F(Frames, CanBeDrawnInARenderPassByABackendWithNoHostSets) {
    BackendOptions options = backend_options();
    options.host_set_layouts = {};
    Meadow meadow(options);
    sow_blades_and_cards(meadow);
    const Image expected = meadow.picture(over_the_meadow());
    const Target target;
    target.begin(fine_depth);
    const Gpu& gpu = test_gpu();
    const std::array images{gpu.drawing.target->colours[0].get(), gpu.drawing.target->depth.get()};
    std::array<VkAttachmentDescription, 2> attachments{};
    std::array<VkImageView, 2> views{};
    for (std::size_t i = 0; i < 2; ++i) {
        attachments[i] = {.format = images[i]->sampled.format,
                          .samples = VK_SAMPLE_COUNT_1_BIT,
                          .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                          .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
        views[i] = images[i]->attachments[0];
        images[i]->settle();
    }
    const std::array<VkAttachmentReference, 2> references{{{0, VK_IMAGE_LAYOUT_GENERAL}, {1, VK_IMAGE_LAYOUT_GENERAL}}};
    const VkSubpassDescription subpass{
        .colorAttachmentCount = 1, .pColorAttachments = references.data(), .pDepthStencilAttachment = &references[1]};
    const VkRenderPassCreateInfo pass_info{
        VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 2, attachments.data(), 1, &subpass};
    vulkan::Target scope = gpu.drawing.describe();
    ASSERT_EQ(vkCreateRenderPass(gpu.device(), &pass_info, nullptr, &scope.render_pass), VK_SUCCESS);
    const VkFramebufferCreateInfo framebuffer{
        VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, scope.render_pass, 2, views.data(), 128, 96, 1};
    VkRenderPassBeginInfo begin{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, scope.render_pass, VK_NULL_HANDLE,
                                scope.scissor};
    ASSERT_EQ(vkCreateFramebuffer(gpu.device(), &framebuffer, nullptr, &begin.framebuffer), VK_SUCCESS);

    vulkan::PreparedPass pass = value_of(meadow.backend.native().prepare(gpu.commands, meadow.camera, scope));
    vkCmdBeginRenderPass(gpu.commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    EXPECT_TRUE(succeeded(meadow.backend.native().draw(gpu.commands, std::move(pass))));
    vkCmdEndRenderPass(gpu.commands);
    EXPECT_EQ(differing(expected, target.read()), 0);
    vkDestroyFramebuffer(gpu.device(), begin.framebuffer, nullptr);
    vkDestroyRenderPass(gpu.device(), scope.render_pass, nullptr);
}

}  // namespace
}  // namespace sward::testing
