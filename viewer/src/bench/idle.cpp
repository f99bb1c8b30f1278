#include <algorithm>
#include <memory_resource>

#include "bench/host.hpp"
#include "bench/scenarios.hpp"
#include "bench/timing.hpp"

namespace sward::viewer {
namespace {

constexpr double idle_chunk_side = 64;

class CountingResource final : public std::pmr::memory_resource {
public:
    std::uint64_t allocations = 0;

private:
    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        ++allocations;
        return std::pmr::new_delete_resource()->allocate(bytes, alignment);
    }
    void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
        std::pmr::new_delete_resource()->deallocate(block, bytes, alignment);
    }
    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

struct PlainBox {
    Vec3d min;
    Vec3d max;
};

/// The least that any scheduler with a flat list could do.
std::size_t count_boxes_within(std::span<const PlainBox> boxes, const Vec3d& at, double reach) {
    std::size_t count = 0;
    for (const PlainBox& box : boxes) {
        const double x = at.x - std::min(std::max(at.x, box.min.x), box.max.x);
        const double y = at.y - std::min(std::max(at.y, box.min.y), box.max.y);
        const double z = at.z - std::min(std::max(at.z, box.min.z), box.max.z);
        if (x * x + y * y + z * z <= reach * reach) ++count;
    }
    return count;
}

Result<ChunkSurfaces> level_chunks(std::int32_t count) {
    static constexpr float heights[4] = {};
    constexpr std::int32_t columns = 128;
    ChunkSurfaces chunks;
    for (std::int32_t i = 0; i < count; ++i) {
        const io::ChunkKey key{i % columns, i / columns};
        const auto chunk = Heightfield::create({.origin = {key.x * idle_chunk_side, key.z * idle_chunk_side},
                                                .spacing = {idle_chunk_side, idle_chunk_side},
                                                .posts = {2, 2},
                                                .heights = Samples<float>{heights}});
        if (!chunk) return chunk.error();
        chunks[key] = *chunk;
    }
    return chunks;
}

Result<System> idle_system(const ChunkSurfaces& chunks, int varieties, const Settings& settings,
                           CountingResource& memory) {
    GrassType type{.name = "grass"};
    for (int i = 0; i < varieties; ++i) type.varieties.push_back({.name = std::to_string(i)});
    Result<System> system = System::create({.types = {type},
                                            .settings = settings,
                                            .renderer = std::make_shared<NullRenderer>(PatchContent::instances),
                                            .executor = std::make_shared<InlineExecutor>(),
                                            .memory = &memory});
    if (!system) return system;
    if (const Status added = add_chunks(*system, chunks); !added) return added.error();
    return system;
}

Result<Report> measure_idle(std::int32_t count, const Settings& settings, std::uint64_t rounds) {
    const Result<ChunkSurfaces> chunks = level_chunks(count);
    if (!chunks) return chunks.error();
    std::vector<PlainBox> boxes;
    for (const auto& [key, chunk] : *chunks) {
        const Rect rect = chunk->bounds();
        boxes.push_back({{rect.min.x, 0, rect.min.z}, {rect.max.x, 0, rect.max.z}});
    }
    CountingResource memory;
    Result<System> one = idle_system(*chunks, 1, settings, memory);
    Result<System> many = idle_system(*chunks, 32, settings, memory);
    if (!one || !many) return one ? many.error() : one.error();

    // The view flies over the middle of the ground, too high for any grass.
    constexpr int repeats = 10;
    Vec3d view{4000, 1000, 4000};
    Status status;
    std::size_t in_range = 0;
    const auto microseconds_of = [&](const auto& work) {
        return 1000.0 / repeats * milliseconds_of([&] {
                   for (int i = 0; i < repeats && status; ++i, view.x += 0.01) work();
               });
    };
    const auto tick_us = [&](System& system) {
        return microseconds_of([&] {
            status = system.set_view({.position = view});
            if (status) status = system.tick();
            in_range += system.stats().cells_wanted;
        });
    };
    Series ones;
    Series manys;
    Series loops;
    Series varieties_ratios;
    Series loop_ratios;
    for (std::uint64_t round = 0; round < rounds; ++round) {
        const double with_one = tick_us(*one);
        const double with_many = tick_us(*many);
        const double loop = microseconds_of([&] { in_range += count_boxes_within(boxes, view, 100); });
        ones.add(with_one);
        manys.add(with_many);
        loops.add(loop);
        varieties_ratios.add(with_many / with_one);
        loop_ratios.add(with_many / loop);
    }

    const std::uint64_t allocations = memory.allocations;
    const std::uint64_t heap = heap_bytes();
    for (int i = 0; i < repeats; ++i) tick_us(*many);
    const auto heap_growth = static_cast<std::int64_t>(heap_bytes() - heap);
    if (!status) return status.error();
    if (in_range != 0) return Error{"some grass is in range at these settings"};
    return Report()
        .add("chunks", count)
        .add("varieties_ratio", varieties_ratios.median())
        .add("box_loop_ratio", loop_ratios.median())
        .add("allocations", memory.allocations - allocations)
        .add("heap_growth_bytes", heap_growth)
        .add("tick_us_1_variety", ones.median())
        .add("tick_us_32_varieties", manys.median())
        .add("box_loop_us", loops.median());
}

}  // namespace

Result<Report> bench_idle(const BenchOptions& options) {
    constexpr std::int32_t chunks = 16'384;
    const Result<Settings> settings = grass_settings(options);
    if (!settings) return settings.error();
    const std::uint64_t rounds = options.length.value_or(101);
    Result<Report> report = measure_idle(chunks, *settings, rounds);
    if (!report) return report;
    Result<Report> larger = measure_idle(10 * chunks, *settings, rounds);
    if (!larger) return larger;
    return report->add("ten_times", *std::move(larger));
}

}  // namespace sward::viewer
