// One way to spread a fire, on a server with no renderer. It runs with the wind and through dry grass, and stops at a
// mown firebreak. Sward keeps what has burnt and what grows back; the game keeps only the fire's front.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <queue>
#include <vector>

#include <sward/canopy.hpp>
#include <sward/condition.hpp>
#include <sward/heightfield.hpp>
#include <sward/system.hpp>

namespace {

template <class Outcome>
Outcome checked(Outcome outcome) {
    if (outcome) return outcome;
    std::fprintf(stderr, "fire: %s\n", outcome.error().message.c_str());
    std::exit(1);
}

template <class Outcome>
void check(const Outcome& outcome) {
    (void)checked(outcome);
}

const sward::VarietyId hay = sward::variety_id("meadow", "hay");

class Fire {
public:
    Fire(sward::System& system, sward::Vec2d wind) : system_(system), wind_(wind) {}

    void light(sward::Vec2d point) { sparks_.push({system_.condition().time(), point}); }
    bool is_out() const { return sparks_.empty(); }

    // Once a frame, after `set_time`. The work follows the length of the front, not the area that has burnt.
    void spread() {
        while (!sparks_.empty() && sparks_.top().time <= system_.condition().time()) {
            const Spark spark = sparks_.top();
            sparks_.pop();
            const sward::ConditionSample here = *checked(system_.condition().at(spark.point, hay));
            if (here.burn > 0.5 || *checked(system_.canopy().height_at(spark.point)) < least_fuel) continue;
            check(system_.condition().burn({.shape = sward::Circle{spark.point, 0.72 * step}, .soft_edge = 0.1}));
            for (const sward::Vec2d way : {sward::Vec2d{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
                const double speed = (0.3 + here.dryness) * std::exp(0.3 * (way.x * wind_.x + way.z * wind_.z));
                sparks_.push({spark.time + step / speed, {spark.point.x + way.x * step, spark.point.z + way.z * step}});
            }
        }
    }

private:
    static constexpr double step = 0.5;         // metres from one flame to the next
    static constexpr double least_fuel = 0.15;  // metres of grass

    struct Spark {
        double time = 0;
        sward::Vec2d point;
        bool operator>(const Spark& other) const { return time > other.time; }
    };

    sward::System& system_;
    sward::Vec2d wind_;
    std::priority_queue<Spark, std::vector<Spark>, std::greater<>> sparks_;
};

bool is_burnt(const sward::System& system, sward::Vec2d point) {
    return checked(system.condition().at(point, hay))->burn > 0;
}

void print_field(const sward::System& system) {
    std::printf("after %.0f s:\n", system.condition().time());
    for (int z = 1; z < 24; z += 2) {
        for (int x = 0; x < 48; ++x) {
            const sward::Vec2d point{x + 0.5, 1.0 * z};
            std::putchar(is_burnt(system, point) ? '#' : *checked(system.canopy().height_at(point)) < 0.15 ? ' ' : '"');
        }
        std::putchar('\n');
    }
}

}  // namespace

int main() {
    sward::System system = *checked(
        sward::System::create({.types = {{.name = "meadow", .varieties = {{.name = "hay", .density = 80.0}}}}}));
    const auto level = std::make_shared<const std::vector<float>>(4);
    check(system.add_chunk(
        sward::ChunkId{1},
        *checked(sward::Heightfield::create(
            {.spacing = {48, 24}, .posts = {2, 2}, .heights = sward::Samples<float>{*level}, .owner = level}))));

    sward::Condition& condition = system.condition();
    check(condition.set_regrowth(3600));
    check(condition.set_dryness({.shape = sward::RotatedBox{{24, 12}, {24, 3}}, .soft_edge = 2}, 1));
    check(condition.cut({.shape = sward::Polyline{{{36, 0}, {36, 24}}, 2}}, 0.03));

    Fire fire(system, {3, 0});
    fire.light({10.25, 12.25});
    bool ran_with_the_wind = false;
    for (int frame = 1; !fire.is_out(); ++frame) {
        check(condition.set_time(frame / 10.0));
        fire.spread();
        if (frame != 80) continue;
        print_field(system);
        ran_with_the_wind = is_burnt(system, {25, 12}) && !is_burnt(system, {2, 12});
    }
    print_field(system);
    const bool was_stopped = is_burnt(system, {34, 22}) && !is_burnt(system, {38, 12});

    check(condition.set_time(condition.time() + 3600));
    print_field(system);
    return ran_with_the_wind && was_stopped && !is_burnt(system, {10, 12}) ? 0 : 1;
}
