#include <cstdlib>
#include <new>

#include "gl/driver.hpp"
#include "picture/field.hpp"
#include "picture/streamed_ground.hpp"

namespace {

/// When it counts down to 0, that allocation fails.
thread_local int allocations_until_failure = 0;

}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return std::malloc(size == 0 ? 1 : size);
}
[[gnu::noinline]] void* operator new(std::size_t size) {
    const bool fails = allocations_until_failure == 1;
    if (allocations_until_failure > 0) --allocations_until_failure;
    void* memory = fails ? nullptr : operator new(size, std::nothrow);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace sward::testing {
namespace {

using Faults = GpuTest;

TEST_F(Faults, OutOfGpuMemoryIsReportedAndTheGrassComesBackWhole) {
    for (const bool gpu_scatter : {true, false}) {
        Driver driver;
        gl::BackendOptions options = driver.options();
        options.settings.gpu_scatter = gpu_scatter;
        gl::Backend backend = value_of(gl::Backend::create(options));
        System system = system_for(backend);
        gl::Camera camera;
        const Target target;
        target.begin(fine_depth);

        // Each allocation fails the first few times that it is tried.
        int allocations = 0;
        driver.out_of_memory = [&] { return ++allocations % 5 != 0; };
        int refusals = 0;
        const auto note = [&](const Status& status) {
            if (status) return;
            EXPECT_EQ(status.error().kind, ErrorKind::out_of_memory) << status.error().message;
            ++refusals;
        };
        const gl::Trampler ball{{20, 0, 0}, {20, 0, 0}};
        for (int frame = 0; frame < 60; ++frame) {
            if (frame % 4 == 0) move_ground(system, frame < 56 ? 0.1 * (frame % 8) : 0);
            ASSERT_TRUE(succeeded(system.tick()));
            note(backend.update({.time = frame * 10.0, .tramplers = {&ball, frame < 12 ? 1U : 0U}}));
            note(backend.cull(camera, over_the_chunks));
            note(backend.draw(camera));
        }
        EXPECT_GT(refusals, 10);
        EXPECT_GT(backend.stats().lost_patches, 0U);

        driver.out_of_memory = {};
        const Image recovered = settled_picture(system, backend, camera);
        EXPECT_EQ(backend.stats().resident, system.stats().instances);
        gl::Backend untroubled = value_of(gl::Backend::create(backend_options()));
        System fresh = system_for(untroubled);
        EXPECT_EQ(differing(recovered, settled_picture(fresh, untroubled, camera)), 0);
    }
}

TEST_F(Faults, OutOfGpuMemoryForTheBackendOrAMeshLeaksNothing) {
    Driver driver;
    int allowed = 0;
    driver.out_of_memory = [&] { return allowed-- <= 0; };
    EXPECT_TRUE(refused(gl::Backend::create(driver.options()), "out of GPU memory"));
    allowed = 3;
    EXPECT_TRUE(refused(gl::Backend::create(driver.options()), "out of GPU memory"));
    EXPECT_EQ(driver.live_buffers, 0);

    allowed = 100;
    gl::Backend backend = value_of(gl::Backend::create(driver.options()));
    const std::uint64_t objects = backend.stats().gl_objects;
    const Look cards = plain_look(crossed_cards({1, 1, {9, 9, 9, 255}}, 1, 1));
    for (int successes = 0; successes < 3; ++successes) {
        allowed = successes;
        EXPECT_TRUE(refused(backend.set_look(meadow_look, cards), "out of GPU memory"));
        EXPECT_EQ(backend.stats().gl_objects, objects);
    }
}

TEST_F(Faults, AFailedAllocationAnywhereInAnUpdateLosesNoGrassForGood) {
    gl::Backend backend = value_of(gl::Backend::create(backend_options()));
    System system = system_for(backend);
    gl::Camera camera;
    const Image before = settled_picture(system, backend, camera);
    ASSERT_GT(before.covered(), 1000);

    int failures = 0;
    for (int nth = 1;; nth += 1 + nth / 8) {
        for (const double height : {1, 0}) {
            move_ground(system, height);
            ASSERT_TRUE(system.tick() && system.tick());
            allocations_until_failure = height == 0 ? nth : 0;
            const bool updated = backend.update({.wind = still_air}) && backend.finish();
            failures += updated ? 0 : 1;
        }
        if (std::exchange(allocations_until_failure, 0) != 0) break;
        ASSERT_EQ(differing(before, settled_picture(system, backend, camera)), 0) << "allocation " << nth;
        ASSERT_EQ(backend.stats().resident, system.stats().instances) << "allocation " << nth;
    }
    EXPECT_GT(failures, 15);
}

TEST_F(Faults, ACullThatRunsOutOfMemoryAnywhereLeavesNothingToDraw) {
    Meadow meadow;
    meadow.sow(level_ground(), {.density = 5}, even_blades());
    meadow.update();
    const Target target;
    int failures = 0;
    for (int nth = 1;; ++nth) {
        gl::Camera camera;
        ASSERT_TRUE(succeeded(meadow.backend.cull(camera, over_the_chunks)));
        // One more look makes the plan grow.
        meadow.sow(level_ground(4), {.density = 1}, plain_look(panel(1, 1)));
        meadow.update();
        allocations_until_failure = nth;
        const Status culled = meadow.backend.cull(camera, view_from({3, 4, 12}, {0, 0, 0}, {.depth = fine_depth}));
        if (std::exchange(allocations_until_failure, 0) != 0) break;
        if (culled) continue;
        ++failures;
        target.begin(fine_depth);
        ASSERT_TRUE(succeeded(meadow.backend.draw(camera)));
        ASSERT_EQ(target.read().covered(), 0) << "allocation " << nth;
        ASSERT_LT(nth, 200);
    }
    EXPECT_GT(failures, 0);
}

TEST_F(Faults, AfterALostContextANewBackendIsFilledAgain) {
    Driver driver;
    gl::Backend backend = value_of(gl::Backend::create(driver.options()));
    System system = system_for(backend);
    gl::Camera camera;
    const Image before = settled_picture(system, backend, camera);
    ASSERT_GT(before.covered(), 1000);
    move_ground(system, 0);
    ASSERT_TRUE(system.tick() && system.tick());

    driver.reset = true;
    EXPECT_TRUE(refused(backend.update({}), "context is lost"));
    EXPECT_TRUE(refused(backend.draw(camera), "context is lost"));
    EXPECT_TRUE(succeeded(system.tick()));
    // The new context uses the old one's names again, so deleting an old object would now delete a new one.
    open({.debug = true});
    const gl::BackendOptions options = backend_options();

    backend.abandon();
    Result<gl::Backend> fresh = gl::Backend::create(options);
    const Status status = fresh ? system.set_renderer(fresh->renderer()) : fresh.error();
    if (status) backend = std::move(*fresh);  // then set its looks, shadings and hooks again

    ASSERT_TRUE(succeeded(status));
    EXPECT_EQ(differing(before, settled_picture(system, backend, camera)), 0);
    EXPECT_EQ(system.stats().handles, backend.stats().patches);
}

TEST_F(Faults, TheConditionComesBackAfterTheGpuHadNoMemoryForIt) {
    Driver driver;
    GrownField field(even_blades(), {grass_type(30)}, 8, {}, driver.options());
    (void)field.picture(in_profile());
    ASSERT_TRUE(field.condition().cut({Circle{{0, 0}, 50}}, 0.5));
    ASSERT_TRUE(succeeded(field.system.tick()));
    driver.out_of_memory = [] { return true; };
    EXPECT_TRUE(refused(field.backend.update({}), "out of GPU memory"));
    driver.out_of_memory = {};
    EXPECT_NEAR(height_in(field.picture(in_profile())), 0.5, 0.03);
}

}  // namespace
}  // namespace sward::testing
