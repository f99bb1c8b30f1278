// Checks the pinned digests on the reference and on every SIMD target, with 1 and 16 threads. It needs only the core
// and the standard library, so that it can be cross-built.
#include <atomic>
#include <cinttypes>
#include <cstdio>
#include <thread>

#include "worlds.hpp"

namespace {

using namespace sward;

std::uint64_t digest_of(const testing::GoldenWorld& world, const SimdTarget* target, std::size_t threads) {
    std::vector<Digest> parts(threads);
    std::atomic<std::size_t> next = 0;
    const auto work = [&](Digest* digest) {
        for (std::size_t index = next++; index < world.cells.size(); index = next++) {
            const testing::CellCase& one = world.cells[index];
            ScatterOptions options = one.options();
            options.path = target != nullptr ? Path::simd : Path::reference;
            options.simd_target = target;
            std::vector<Instance> instances;
            scatter(one.placement, *one.ground, one.cell, instances, options);
            digest->add(frame_of(one.placement, *one.ground, one.cell), instances);
        }
    };
    std::vector<std::thread> workers;
    workers.reserve(threads);
    for (Digest& part : parts) workers.emplace_back(work, &part);
    for (std::thread& worker : workers) worker.join();
    Digest whole;
    for (const Digest& part : parts) whole.add(part);
    return whole.value();
}

}  // namespace

int main() {
    std::vector<const SimdTarget*> targets{nullptr};
    for (const SimdTarget& target : simd_targets()) targets.push_back(&target);
    const std::vector<testing::GoldenWorld> worlds = make_worlds();

    int wrong = 0;
    for (const SimdTarget* target : targets) {
        const char* path = target != nullptr ? target->name : "reference";
        const int wrong_before = wrong;
        for (const testing::GoldenWorld& world : worlds) {
            for (const unsigned threads : {1U, 16U}) {
                const std::uint64_t digest = digest_of(world, target, threads);
                if (digest == world.digest) continue;
                ++wrong;
                std::printf("%s on %u threads: '%s' gives 0x%016" PRIx64 ", not 0x%016" PRIx64 "\n", path, threads,
                            world.name.c_str(), digest, world.digest);
            }
        }
        if (wrong == wrong_before) std::printf("%s: all %u worlds match\n", path, static_cast<unsigned>(worlds.size()));
    }
    return wrong == 0 ? 0 : 1;
}
