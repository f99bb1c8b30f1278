// What the tests of the viewer share.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <optional>
#include <string>

#include "headless_context.hpp"
#include "io/fixtures/files.hpp"
#include "support/must.hpp"
#include "tools/session.hpp"

namespace sward::viewer {

using test::must;

testing::AssertionResult contains(const std::string& text, const std::string& part);

/// Flat ground at a height of 0, from -64 to 64 m, so that four chunks meet at the origin. Grass grows where the layer
/// "meadow" is painted, which is everywhere, unless the layer "path" is. The variety's table is left open.
extern const std::string meadow_text;
/// The procedural landscape, with a little grass on all of it.
extern const std::string landscape_text;

/// Writes a world file, and the heightmap that `meadow_text` names.
std::filesystem::path write_world(const test::Folder& folder, const std::string& text = meadow_text);
/// As a text editor would, with a time stamp that is surely new.
void rewrite(const std::filesystem::path& file, const std::string& text);
std::string replaced(std::string text, const std::string& from, const std::string& to);

/// Of the grass near the origin, scattered afresh from a world's files.
std::uint64_t digest_on_disk(const std::filesystem::path& path);

/// Keeps the plants that are shown.
class PlantKeeper;

/// An open world with no GL, whose work is all done on the test's thread.
class OpenWorldTest : public testing::Test {
protected:
    /// Opens it, and settles with a view over the origin. An empty path is the default world.
    void open(const std::filesystem::path& path, const Settings& settings = {});
    void settle();
    /// Of those that the renderer has been told to show.
    std::vector<Plant> shown_plants(const Shape& shape = RotatedBox{{}, {1e5, 1e5}}) const;
    /// Settles first. Equal to `digest_on_disk` if the world has been saved.
    std::uint64_t digest();
    /// One step of the history.
    void stroke(const Brush& brush, Vec2d centre, double seconds = 0.5);
    /// Looks at the files twice, since a change is acted on once a second look finds them still.
    Document::Reload follow_files();
    Editor& editor() { return document->editor(); }

    test::Folder folder;
    std::shared_ptr<SteppedExecutor> executor = std::make_shared<SteppedExecutor>();
    std::shared_ptr<PlantKeeper> keeper;
    std::unique_ptr<World> world;
    std::optional<Document> document;
    int worlds_made = 0;

private:
    Result<World*> replace_world(io::World loaded, const Settings& settings);
};

/// All of the viewer but its window, on a headless context.
class SessionTest : public testing::Test {
protected:
    static constexpr FrameSize picture_size{96, 64};
    static constexpr double frame_seconds = 0.1;

    /// Quick to draw, with haze and wind off.
    static ViewerSettings test_settings();
    void start(const std::string& text, const Camera& camera, const ViewerSettings& settings = test_settings());
    /// One frame, but for the drawing.
    void step(const Input& input = {});
    void press(Action action) { step({.actions = {action}}); }
    void settle();
    Picture picture();

    test::Folder folder;
    gl::HeadlessContext context = must(gl::HeadlessContext::create());
    std::shared_ptr<Executor> executor = std::make_shared<InlineExecutor>();
    std::unique_ptr<Stage> stage;
    std::optional<Session> session;
};

}  // namespace sward::viewer
