// A whole integration: one heightfield, a renderer that counts, a moving view and one edit.
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

#include <sward/heightfield.hpp>
#include <sward/system.hpp>

namespace {

// Every call that can fail returns a Status or a Result, whose error names the cause.
template <class Outcome>
void check(const Outcome& outcome) {
    if (outcome) return;
    std::fprintf(stderr, "hello: %s\n", outcome.error().message.c_str());
    std::exit(1);
}

template <class T>
T value_of(sward::Result<T> result) {
    check(result);
    return *std::move(result);
}

class CountingRenderer final : public sward::Renderer {
public:
    // On a worker. A real renderer fills a buffer here, and returns its own name for it.
    sward::Result<sward::Prepared> prepare(const sward::PatchInfo&, sward::Patch&& patch) override {
        return sward::Prepared{.handle = sward::PatchHandle{patch.instances.size()}};
    }

    // Once a tick. Everything in one list belongs in the same frame.
    void commit(sward::Changes&& changes) noexcept override {
        for (const sward::ShownPatch& patch : changes.shown) plants += patch.count;
        for (const sward::ReleasedPatch& patch : changes.released) {
            if (patch.was_shown) plants -= static_cast<std::size_t>(patch.handle);
        }
    }

    std::size_t plants = 0;
};

constexpr std::uint32_t posts = 257;

// The heightfield reads our array in place, and keeps it alive.
std::shared_ptr<const sward::Heightfield> surface_of(std::vector<float> heights) {
    const auto owner = std::make_shared<const std::vector<float>>(std::move(heights));
    const sward::HeightfieldDesc desc{
        .spacing = {1, 1}, .posts = {posts, posts}, .heights = sward::Samples<float>{*owner}, .owner = owner};
    return value_of(sward::Heightfield::create(desc));
}

}  // namespace

int main() {
    const sward::Variety blades{.name = "blades", .density = 20.0, .slope = {0, 35}, .cull = sward::Cull{30, 40}};
    const auto renderer = std::make_shared<CountingRenderer>();
    sward::System system = value_of(sward::System::create({
        .types = {{.name = "meadow", .varieties = {blades}}},
        .renderer = renderer,
        .executor = std::make_shared<sward::InlineExecutor>(),  // an engine passes its own threads
    }));

    std::vector<float> heights(posts * posts, 0.0F);
    const sward::ChunkId chunk{1};
    check(system.add_chunk(chunk, surface_of(heights)));

    for (int frame = 0; frame <= 128; ++frame) {
        check(system.set_view({.position = {static_cast<double>(frame), 2, 128}}));
        check(system.tick());
        if (frame % 32 == 0) std::printf("frame %3d: %zu plants\n", frame, renderer->plants);
    }
    check(system.settle());
    const std::size_t before = renderer->plants;

    // An edit is a new surface. This spike is too steep for grass, and only the cells that it touches are rebuilt.
    heights[128 * posts + 128] = 5;
    check(system.set_surface(chunk, surface_of(heights)));
    check(system.settle());
    std::printf("the edit took away %zu of %zu plants\n", before - renderer->plants, before);
    return renderer->plants > 0 && renderer->plants < before ? 0 : 1;
}
