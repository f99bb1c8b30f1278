#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "draw/fragment_needs.hpp"
#include "raster/host_shading.hpp"
#include "raster/mesh_pool.hpp"
#include "raster/raster_plan.hpp"
#include "raster/rasteriser_trial.hpp"
#include "support/host_extensions.hpp"

namespace sward::gpu {
namespace {

using ::testing::HasSubstr;

std::string refusal_of(std::string_view glsl, bool approximate = false) {
    const Result<ComputeShading> shading = rewrite_for_compute(glsl, approximate);
    return shading ? "" : shading.error().message;
}

TEST(HostShading, OutputsBecomeVariablesAndNothingElseChanges) {
    const Result<ComputeShading> shading = rewrite_for_compute(
        "// out vec4 no; discard\n#define A 1\nlayout(location = 2) out uvec2 id;\n/* texture( */ void f(out float x) "
        "{}\nlayout(location=0) out highp vec3 c;",
        false);
    ASSERT_TRUE(shading);
    EXPECT_THAT(
        shading->shade,
        ::testing::StartsWith(
            "// out vec4 no; discard\n#define A 1\n    uvec2 id;\n/* texture( */ void f(out float x) {}\n   vec3 c;"));
    EXPECT_THAT(shading->composite, HasSubstr("layout(location = 2) out uvec4"));
    EXPECT_EQ(shading->outputs.count, 2U);
    EXPECT_FALSE(shading->outputs.all_floats);
}

TEST(HostShading, SaysWhatKeepsItOnTheHardware) {
    for (const std::string word : {"dFdx", "fwidth", "texture", "imageStore", "atomicAdd"}) {
        EXPECT_THAT(refusal_of("out vec4 c;\n#define USE " + word), HasSubstr(word));
        EXPECT_EQ(refusal_of("out vec4 c;\n#define USE " + word, true), "");
    }
    EXPECT_THAT(refusal_of("out vec4 c; void f() { discard; }"), HasSubstr("discard"));
    EXPECT_THAT(refusal_of("out vec4 c;\n#define DROP discard", true), HasSubstr("discard in a macro"));
    EXPECT_THAT(refusal_of("layout(location = 1) out vec4 a; out vec4 b;"), HasSubstr("no location"));
    EXPECT_EQ(refusal_of("out vec4 c; void f() { textureLod(my_texture, gl_FragCoord.xy, 0.0); }"), "");
    EXPECT_THAT(refusal_of("out vec4 c; void f() { gl_FragDepth = 0.0; }", true), HasSubstr("gl_FragDepth"));
    EXPECT_THAT(refusal_of("const int a = 1; out vec4 c; vec3 total = vec3(0);"), HasSubstr("total"));
    EXPECT_EQ(refusal_of("const int a = 1, b[1] = {2}; vec3 later; out vec4 c; void f() { int x = 1; }"), "");
    EXPECT_THAT(refusal_of("#if 0\nout vec4 c;\n#endif"), HasSubstr("#if"));
    EXPECT_THAT(refusal_of("void f() {} /* open"), HasSubstr("no output"));
    for (const char* odd :
         {"out vec4 c[2];", "out vec4 a, b;", "layout(location = 0, index = 1) out vec4 c;", "out;"}) {
        EXPECT_THAT(refusal_of(odd), HasSubstr("another way")) << odd;
    }
}

TEST(HostShading, ADiscardLeavesTheFunctionThatItIsIn) {
    const Result<ComputeShading> shading =
        rewrite_for_compute("out vec4 c; vec2 f(int a) { if (g(a)) discard; } void h() { for (;;) discard; }", true);
    ASSERT_TRUE(shading);
    EXPECT_THAT(shading->shade, HasSubstr("vec2 sward_nothing; return sward_nothing; } while (false); }"));
    EXPECT_THAT(shading->shade, HasSubstr("for (;;) do { sward_discarded = true; return; } while (false); }"));
}

TEST(HostShading, RunsForCutOutFragmentsOnlyIfItNeedsThemAndStoresNothing) {
    EXPECT_EQ(cut_out_defines("textureLod(a, b, 0.0); // dFdx\nimageStore(a, b, c);"), "");
    for (const std::string deriving : {"dFdx(a);", "texture(a, b);", "readonly buffer B { int a; }; fwidth(a);"}) {
        EXPECT_THAT(cut_out_defines(deriving), HasSubstr("SWARD_LATE_DISCARD"));
        for (const char* storing : {"imageStore(a, b, c);", "atomicAdd(a, 1);", "buffer C { int c; };"}) {
            EXPECT_THAT(cut_out_defines(deriving + storing), HasSubstr("SWARD_WANTS_DEMOTE"));
        }
    }
}

TEST(HostExtensions, MoveToTheFrontWithWhatDecidesOnThemAndKeepTheirLineNumbers) {
    const HoistedExtensions hoisted =
        hoist_extensions("#define A \\\n 1\nint x; // #extension no\n#if A\n#extension E : enable\nint y;\n#endif\n");
    EXPECT_EQ(hoisted.head,
              "#define A \\\n 1\n" + std::string(23, ' ') + "\n#if A\n#extension E : enable\n#endif\n#undef A\n");
    EXPECT_EQ(hoisted.body,
              "#define A \\\n 1\nint x; // #extension no\n#if A\n" + std::string(21, ' ') + "\nint y;\n#endif\n");
    EXPECT_EQ(hoist_extensions("#define A\n#\nextension;\n#").head, "");
}

TEST(MeshPool, LeavesAMeshToTheHardwareWhenItsTrianglesCouldNotAllBeNumbered) {
    const auto mesh = std::make_shared<StoredMesh>(
        StoredMesh{.packed = {.words = {1, 2, 3, 4}, .draws = {{.triangles = 512}}, .most_triangles = 512}});
    CulledCamera camera{.meshes = {{mesh}}};
    MeshPool pool;
    pool.admit(camera);
    std::vector<layout::RasterDraw> draws;
    for (const std::uint32_t capacity : {8'000'000U, 9'000'000U}) {
        camera.capacity = capacity;
        pool.list_draws(camera, draws);
        EXPECT_EQ(pool.draws(camera, *mesh), capacity == 8'000'000U);
        EXPECT_EQ(draws.size() > layout::blade_levels, capacity == 8'000'000U);
    }
}

TEST(RasterPlan, BandsCoverTheTargetOnceWithinTheBudget) {
    constexpr std::size_t budget = std::size_t{64} << 20;
    for (const glm::ivec2 end : {glm::ivec2(4, 6), {1920, 1080}, {7680, 4321}, {5, 16384}}) {
        for (const std::uint32_t samples : {1U, 4U, 8U}) {
            const RasterPlan plan =
                *RasterPlan::create({.start = {3, 5}, .end = end, .samples = samples}, {}, {}, {4}, budget);
            EXPECT_LE(plan.bytes(), budget);
            int row = 5;
            for (int i = 0; i < plan.bands(); ++i) {
                EXPECT_EQ(plan.band(i).band_start, glm::ivec2(3, row));
                EXPECT_LE(plan.band(i).band_size.y, layout::max_strips * layout::strip_height);
                row += plan.band(i).band_size.y;
            }
            EXPECT_EQ(row, end.y);
        }
    }
    EXPECT_EQ(RasterPlan::create({.start = {9, 9}, .end = {0, 20}}, {}, {}, {}, budget)->bands(), 0);
}

Rasteriser choice_for(double hardware_ms, double compute_ms, std::uint64_t plants = 100'000) {
    RasteriserTrial trial;
    bool compiled = false;
    for (int frame = 0; frame < 40; ++frame) {
        const bool computes = trial.current() == Rasteriser::compute;
        const double stall = computes && !std::exchange(compiled, true) ? 500 : 0;
        if (const auto timed = trial.note_pass(plants)) trial.add(*timed, computes ? compute_ms + stall : hardware_ms);
        trial.next_frame();
        trial.next_frame();  // An update that draws nothing.
    }
    return trial.current();
}

TEST(RasteriserTrial, IsNotSwayedByWorkThatComesEveryOtherFrame) {
    for (const int heavy : {0, 1}) {
        RasteriserTrial trial;
        for (int frame = 0; frame < 40; ++frame) {
            const double cost = (trial.current() == Rasteriser::compute ? 1 : 2) * (frame % 2 == heavy ? 5 : 1);
            if (const auto timed = trial.note_pass(100'000)) trial.add(*timed, cost);
            trial.next_frame();
        }
        EXPECT_EQ(trial.compute_ms() / trial.hardware_ms(), 0.5);
    }
}

TEST(RasteriserTrial, TakesTheQuickerAndTheHardwareOnANearTie) {
    EXPECT_EQ(choice_for(3, 1), Rasteriser::compute);
    EXPECT_EQ(choice_for(1, 3), Rasteriser::hardware);
    EXPECT_EQ(choice_for(1, 0.9), Rasteriser::hardware);
    EXPECT_EQ(choice_for(3, 1, 500), Rasteriser::hardware) << "too little grass to judge by";
}

}  // namespace
}  // namespace sward::gpu
