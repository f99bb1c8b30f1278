#include "commands/scatter.hpp"

#include <cinttypes>
#include <cstdio>
#include <thread>

#include "commands/progress.hpp"
#include "commands/region_scatter.hpp"
#include "headless_context.hpp"
#include "stage/settings.hpp"
#include "world/log.hpp"
#include "world/open.hpp"
#include "world/text.hpp"

namespace sward::viewer {
namespace {

Result<RegionResult> scatter_on_path(const io::World& world, std::span<const VarietyPlacement> varieties,
                                     ScatterPath path, RegionJob job) {
    std::optional<gl::HeadlessContext> context;
    std::optional<gl::Scatterer> gpu;
    if (path == ScatterPath::gl) {
        Result<gl::HeadlessContext> made = gl::HeadlessContext::create();
        if (!made) return made.error();
        log_info("scattering on " + context.emplace(std::move(*made)).renderer());
        Result<gl::Scatterer> scatterer =
            gl::Scatterer::create({.get_proc_address = gl::HeadlessContext::get_proc_address});
        if (!scatterer) return scatterer.error();
        job.gpu = &gpu.emplace(std::move(*scatterer));
    }
    job.path = path == ScatterPath::reference ? Path::reference : Path::simd;
    Progress progress("scattering");
    job.progress = [&progress](double done) { progress.update(done); };
    return scatter_region(world, varieties, job);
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
    const Result<io::World> world = open_world_or_default(options.world);
    if (!world) return world.error();
    Result<std::vector<VarietyPlacement>> varieties = what_grows(world->description, settings->grass);
    if (!varieties) return varieties.error();
    // A variety with no density at this quality is not in the world, and has no candidates.
    std::erase_if(*varieties, [](const VarietyPlacement& variety) { return variety.placement.fill == 0; });

    std::optional<io::Exporter> exporter;
    if (!options.out.empty()) {
        Result<io::Exporter> made =
            io::Exporter::create(options.out, *world, {options.bake ? io::GlbForm::baked : io::GlbForm::instanced});
        if (!made) return Error{"--out " + made.error().message, made.error().kind};
        exporter = std::move(*made);
    }
    log_notes(*world);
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
