#include "viewer/viewer_test.hpp"

#include <fstream>
#include <map>

#include "io/fixtures/images.hpp"
#include "scene/pictures.hpp"
#include "world/open.hpp"

namespace sward::viewer {
namespace {

const RotatedBox near_the_origin{{}, {14, 14}};

std::uint64_t digest_of(const std::vector<Plant>& plants) {
    EXPECT_FALSE(plants.empty()) << "nothing grew";
    Digest digest;
    for (const Plant& plant : plants) digest.add(plant);
    return digest.value();
}

}  // namespace

class PlantKeeper final : public Renderer {
public:
    Result<Prepared> prepare(const PatchInfo& info, Patch&& patch) override {
        const auto handle = static_cast<PatchHandle>(info.id);
        for (const Instance& instance : patch.instances) prepared_[handle].push_back(decode(patch.frame, instance));
        return Prepared{handle};
    }

    void commit(Changes&& changes) noexcept override {
        for (const ShownPatch& patch : changes.shown) shown.insert(prepared_.extract(patch.handle));
        for (const ReleasedPatch& patch : changes.released) (patch.was_shown ? shown : prepared_).erase(patch.handle);
    }

    std::map<PatchHandle, std::vector<Plant>> shown;

private:
    std::map<PatchHandle, std::vector<Plant>> prepared_;
};

testing::AssertionResult contains(const std::string& text, const std::string& part) {
    if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "'" << part << "' is not in: " << text;
}

const std::string meadow_text = R"(seed = 3
[terrain]
heightmap = "flat.png"
height = [0, 10]
origin = [-64, -64]
[layers.meadow]
fill = 1
[layers.path]
fill = 0
[wind]
strength = 0
flutter = 0
[[types]]
name = "meadow"
layer = "meadow"
suppressed_by = ["path"]
[[types.varieties]]
name = "grass"
density = 4
cull = [22, 24]
)";

const std::string landscape_text = R"(seed = 3
[[types]]
name = "meadow"
suppressed_by = ["wetland"]
[[types.varieties]]
name = "grass"
density = 2
cull = [22, 24]
)";

std::filesystem::path write_world(const test::Folder& folder, const std::string& text) {
    folder.write("flat.png", test::png_of(test::grey_pixels(129, 129, [](double, double) { return 0; })));
    return folder.write("meadow.toml", text);
}

void rewrite(const std::filesystem::path& file, const std::string& text) {
    const auto before = last_write_time(file);
    std::ofstream(file, std::ios::binary) << text;
    last_write_time(file, before + std::chrono::seconds(2));
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
}

std::uint64_t digest_on_disk(const std::filesystem::path& path) {
    const auto world = must(World::create(must(open_world_or_default(path)), {}));
    const Vec3d view = world->ground().point_at({});
    must(world->set_views({&view, 1}));
    EXPECT_EQ(must(world->settle()), SettleEnd::settled);
    return digest_of(must(world->system().plants_in(near_the_origin)));
}

void OpenWorldTest::open(const std::filesystem::path& path, const Settings& settings) {
    io::World loaded = must(open_world_or_default(path));
    const std::vector<std::filesystem::path> files = loaded.files;
    must(replace_world(std::move(loaded), settings));
    document.emplace(*world, path, files,
                     [this, settings](io::World next) { return replace_world(std::move(next), settings); });
    settle();
}

Result<World*> OpenWorldTest::replace_world(io::World loaded, const Settings& settings) {
    keeper = std::make_shared<PlantKeeper>();
    world = must(World::create(std::move(loaded), {settings, keeper, executor}));
    const Vec3d view = world->ground().point_at({});
    must(world->set_views({&view, 1}));
    ++worlds_made;
    return world.get();
}

void OpenWorldTest::settle() { ASSERT_EQ(must(world->settle()), SettleEnd::settled); }

std::vector<Plant> OpenWorldTest::shown_plants(const Shape& shape) const {
    const Area area = must(Area::create(shape));
    std::vector<Plant> plants;
    for (const auto& [handle, patch] : keeper->shown) {
        std::copy_if(patch.begin(), patch.end(), std::back_inserter(plants),
                     [&area](const Plant& plant) { return area.contains(plan_of(plant.position)); });
    }
    return plants;
}

std::uint64_t OpenWorldTest::digest() {
    settle();
    return digest_of(shown_plants(near_the_origin));
}

void OpenWorldTest::stroke(const Brush& brush, Vec2d centre, double seconds) {
    must(editor().apply(brush, centre, seconds));
    editor().finish_step();
}

Document::Reload OpenWorldTest::follow_files() {
    EXPECT_EQ(document->follow_files(), Document::Reload::nothing);
    return document->follow_files();
}

ViewerSettings SessionTest::test_settings() {
    ViewerSettings settings{.draw = plain_settings()};
    settings.render.gpu_scatter = false;
    return settings;
}

void SessionTest::start(const std::string& text, const Camera& camera, const ViewerSettings& settings) {
    const std::filesystem::path path = write_world(folder, text);
    io::World loaded = must(open_world_or_default(path));
    Session::Start start{.source = path, .files = loaded.files, .camera = camera};
    stage = must(Stage::create(std::move(loaded), {gl::HeadlessContext::get_proc_address, settings, executor}));
    session.emplace(*stage, std::move(start));
    settle();
}

void SessionTest::step(const Input& input) {
    session->handle(input, frame_seconds);
    session->rest();
    session->tick();
}

void SessionTest::settle() {
    session->tick();
    ASSERT_EQ(must(stage->world().settle()), SettleEnd::settled);
    session->tick();
}

Picture SessionTest::picture() { return must(stage->renderer().capture(session->frame(picture_size))); }

}  // namespace sward::viewer
