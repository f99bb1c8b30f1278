#include "commands/scatter.hpp"

#include <cinttypes>
#include <cstdio>
#include <thread>

#include <sward/gl/scatter.hpp>

#include "commands/progress.hpp"
#include "commands/region_scatter.hpp"
#include "headless_context.hpp"
#include "stage/settings.hpp"
#include "world/log.hpp"
#include "world/open.hpp"
#include "world/text.hpp"

#ifdef SWARD_WITH_VULKAN
#include <sward/vulkan/scatter.hpp>

#include "headless_device.hpp"
#endif

namespace sward::viewer {
namespace {

Result<RegionResult> run_job(const io::World& world, std::span<const VarietyPlacement> varieties, RegionJob job) {
    Progress progress("scattering");
    job.progress = [&progress](double done) { progress.update(done); };
    return scatter_region(world, varieties, job);
}

Result<RegionResult> scatter_on_path(const io::World& world, std::span<const VarietyPlacement> varieties,
                                     ScatterPath path, RegionJob job) {
    const auto run_on = [&](const std::string& device, auto scatterer) -> Result<RegionResult> {
        if (!scatterer) return scatterer.error();
        log_info("scattering on " + device);
        job.gpu = [&](std::span<const GroundTile> tiles, Tally* tally) { return scatterer->scatter(tiles, tally); };
        return run_job(world, varieties, job);
    };
    job.path = path == ScatterPath::reference ? Path::reference : Path::simd;
    if (path == ScatterPath::gl) {
        const Result<gl::HeadlessContext> context = gl::HeadlessContext::create();
        if (!context) return context.error();
        return run_on(context->renderer(),
                      gl::Scatterer::create({.get_proc_address = gl::HeadlessContext::get_proc_address}));
    }
    if (path != ScatterPath::vulkan) return run_job(world, varieties, job);
#ifdef SWARD_WITH_VULKAN
    const auto made = vulkan::HeadlessDevice::create();
    if (!made) return made.error();
    const vulkan::HeadlessDevice& device = **made;
    return run_on(device.name(), vulkan::Scatterer::create(device.host(), device.queue(), device.queue_family()));
#else
    return Error{"--path vulkan needs a build with sward::vulkan, whose packages docs/building.md lists"};
#endif
}

void print(const RegionResult& result, bool digest) {
    const Tally& tally = result.tally;
    std::printf("{\"candidates\": %" PRIu64 ", \"placed\": %" PRIu64 ", \"refused\": {", tally.candidates,
                tally.placed);
    for (std::size_t reason = 0; reason < std::size(tally.refused); ++reason) {
        std::printf("%s\"%s\": %" PRIu64, reason == 0 ? "" : ", ", name_of(static_cast<Refusal>(reason)),
                    tally.refused[reason]);
    }
    std::printf("}");
    if (digest) std::printf(", \"digest\": \"%016" PRIx64 "\"", result.digest.value());
    std::printf("}\n");
}

}  // namespace

Status run_scatter(const ScatterCommandOptions& options) {
    if (options.bake && options.out.empty()) return Error{"--bake needs --out FILE.glb"};
    const Result<ViewerSettings> settings = with_assignments({}, options.settings);
    if (!settings) return settings.error();
    const Result<io::World> world = in_assigned_season(open_world_or_default(options.world), options.settings);
    if (!world) return world.error();
    Result<std::vector<VarietyPlacement>> varieties = what_grows(world->description, settings->grass);
    if (!varieties) return varieties.error();
    // A variety with no density at this quality is not in the world, and has no candidates.
    std::erase_if(*varieties, [](const VarietyPlacement& variety) { return variety.placement.fill == 0; });

    std::optional<io::Exporter> exporter;
    if (!options.out.empty()) {
        Result<io::Exporter> made = io::Exporter::create_with(
            options.out, *world, {options.bake ? io::GlbForm::baked : io::GlbForm::instanced});
        if (!made) return Error{"--out " + made.error().message, made.error().kind};
        exporter = std::move(*made);
    }
    log_notes(*world);
    if (exporter && !world->description.condition.marks.empty())
        log_warning("an export leaves out the world's cuts, burns and paint: its plants are as they grow untouched");
    if (const Rect ground = world->terrain.bounds(); !ground.overlaps(options.region)) {
        log_warning(formatted("--region is off the terrain, which covers %.10g,%.10g,%.10g,%.10g", ground.min.x,
                              ground.min.z, ground.max.x, ground.max.z));
    }

    const RegionJob job{.region = options.region,
                        .threads = options.threads != 0 ? options.threads : std::thread::hardware_concurrency(),
                        .digest = options.digest,
                        .exporter = exporter ? &*exporter : nullptr};
    const Result<RegionResult> result = scatter_on_path(*world, *varieties, options.path, job);
    if (!result) return result.error();
    if (Status written = exporter ? exporter->finish() : Status(); !written) return written;
    print(*result, options.digest);
    return {};
}

}  // namespace sward::viewer
