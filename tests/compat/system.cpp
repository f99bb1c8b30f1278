// The system, and each interface that a host implements for it.
#include <array>
#include <cmath>
#include <string>
#include <string_view>

#include "host.hpp"

namespace compat {
namespace {

class Plane final : public sward::Surface {
public:
    sward::Rect bounds() const override { return {{32, 0}, {48, 16}}; }
    std::optional<sward::GroundPoint> ground_at(sward::Vec2d) const override { return sward::GroundPoint{}; }
    float weight_at(sward::LayerId, sward::Vec2d) const override { return 0; }
    sward::Range height_range(const sward::Rect&) const override { return {0, 0}; }
};

class Hooks final : public sward::Clock, public sward::LogSink, public sward::Profiler {
public:
    std::chrono::nanoseconds now() noexcept override { return std::chrono::microseconds(++readings); }
    void write(sward::LogLevel level, std::string_view) noexcept override { REQUIRE(level < sward::LogLevel::error); }
    void begin_zone(const char*) noexcept override { ++zones_begun; }
    void end_zone() noexcept override { ++zones_ended; }

    int readings = 0;
    std::atomic<int> zones_begun = 0;
    std::atomic<int> zones_ended = 0;
};

void use_chunks(sward::System& system, const CountingRenderer& renderer) {
    const sward::ChunkId parent{1};
    const sward::Revision revision = value_of(system.set_surface(parent, level_surface({0, 0}, {32, 32}, 1)));
    settle(system);
    REQUIRE(value_of(system.chunk_status(parent)).shown == revision);

    const std::array children{sward::NewChunk{sward::ChunkId{2}, level_surface({0, 0}, {16, 32})},
                              sward::NewChunk{sward::ChunkId{3}, level_surface({16, 0}, {16, 32})}};
    check(system.replace_chunks({&parent, 1}, children));
    check(system.add_chunk(sward::ChunkId{4}, std::make_shared<Plane>()));
    settle(system);
    REQUIRE(renderer.plants == 5 * plants_in_a_cell);

    check(system.remove_chunk(sward::ChunkId{4}));
    REQUIRE(!system.remove_chunk(sward::ChunkId{4}));
    settle(system);
    REQUIRE(renderer.plants == 4 * plants_in_a_cell);
}

void use_exclusions(sward::System& system, const CountingRenderer& renderer) {
    const sward::ExclusionId barn{1};
    check(system.begin_stroke());
    check(system.set_exclusion(barn, {.shape = sward::RotatedBox{.centre = {8, 8}, .half_size = {8, 8}, .yaw = 90}}));
    check(system.end_stroke());
    settle(system);
    REQUIRE(renderer.plants == 3 * plants_in_a_cell);

    const sward::QueryOptions meadow_only{.types = {"meadow"}};
    const std::vector<sward::Plant> cut = value_of(system.plants_in(sward::Circle{{24, 24}, 2}, meadow_only));
    const sward::Cover indoors = value_of(system.cover_at({8, 8}));
    REQUIRE(cut.size() > 30 && indoors.per_square_metre == 0);

    check(system.remove_exclusion(barn));
    settle(system);
    REQUIRE(renderer.plants == 4 * plants_in_a_cell);
}

void use_settings(sward::System& system, const CountingRenderer& renderer) {
    const sward::Settings before = system.settings();
    sward::Settings settings = system.settings();
    for (const sward::SettingField& field : sward::setting_fields()) {
        const std::string text = value_of(sward::get_setting(settings, field.name));
        check(sward::set_setting(settings, field.name, text));
    }
    check(sward::set_setting(settings, "grass.density_scale", "0.5"));
    check(system.set_settings(settings));
    check(sward::validate(settings));
    settle(system);
    REQUIRE(std::abs(static_cast<double>(renderer.plants) / plants_in_a_cell - 2) < 0.2);
    check(system.set_settings(before));

    std::vector<sward::GrassType> types(system.types().begin(), system.types().end());
    types[0].varieties[0].density = 1.0;
    check(system.set_types(types));
    settle(system);
    REQUIRE(renderer.plants == plants_in_a_cell && system.grid() == sward::Grid{});
}

void use_inspection(const sward::System& system, const CountingRenderer& renderer) {
    REQUIRE(system.stats().instances == renderer.plants);
    REQUIRE(value_of(system.cells()).size() == 4);
    int patches = 0;
    check(system.for_each_handle([](sward::LookHandle look) { REQUIRE(look == blade_look); },
                                 [&](sward::PatchHandle) { ++patches; }));
    REQUIRE(patches == renderer.handles);
    REQUIRE(sward::name_of(sward::SettleEnd::settled) == std::string_view("settled"));
}

void use_stepped_executor() {
    const auto executor = std::make_shared<sward::SteppedExecutor>();
    int ran = 0;
    for (int i = 0; i < 3; ++i) executor->run([&] { ++ran; });
    REQUIRE(executor->step() && executor->pending() == 2 && executor->drain() == 2 && ran == 3);
    executor->run([&] { ++ran; });
    executor->drop_all();
    REQUIRE(executor->pending() == 0);
}

}  // namespace

void use_system() {
    use_stepped_executor();
    const auto hooks = std::make_shared<Hooks>();
    const auto first = std::make_shared<CountingRenderer>();
    const auto second = std::make_shared<CountingRenderer>();
    {
        sward::System system = four_cells({});
        system = four_cells({.renderer = first,
                             .executor = std::make_shared<sward::InlineExecutor>(),
                             .clock = hooks,
                             .log = hooks,
                             .profiler = hooks,
                             .memory = std::pmr::new_delete_resource()});
        settle(system);
        use_chunks(system, *first);
        use_exclusions(system, *first);
        use_settings(system, *first);
        use_inspection(system, *first);

        check(system.remove_view({}));
        check(system.tick());
        REQUIRE(first->plants == 0);
        check(system.set_view({.position = {16, 2, 16}}));
        check(system.set_renderer(second));
        settle(system);
        REQUIRE(second->plants == plants_in_a_cell);
    }
    REQUIRE(first->handles == 0 && second->handles == 0);
    REQUIRE(hooks->readings > 0 && hooks->zones_begun > 0 && hooks->zones_begun == hooks->zones_ended);
}

}  // namespace compat
