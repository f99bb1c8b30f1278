// [[cameras]] and [[strokes]].
#include "io/world_test.hpp"

namespace sward::test {
namespace {

class ShotTables : public WorldTest {
protected:
    const std::string gate = "[[cameras]]\nname = \"gate\"\nposition = [1, 2.5, -3]\n";
    const std::string mow = "[[strokes]]\ntool = \"cut\"\npoints = [[0, 0], [4, 1]]\nradius = 2\ntime = [1, 3]\n";
    const std::string hill = "[[strokes]]\ntool = \"raise\"\npoints = [[0, 0]]\nradius = 40\n";
};

TEST_F(ShotTables, AreReadAndSavedWithTheirComments) {
    io::World world =
        open(some_grass + "# by the lane\n" + gate + "above_ground = true\nyaw = 370\npitch = -8\nfov = 30\n" +
             "[[cameras]]\nname = \"air\"\nposition = [0, 90, 0]\n" + mow + hill + "time = [0, 2]\nstrength = 0.2\n");
    const io::Shot shot{
        {{"gate", {1, 2.5, -3}, true, 370, -8, 30}, {"air", {0, 90, 0}}},
        {{io::StrokeTool::cut, {{0, 0}, {4, 1}}, {1, 3}, 2, 0.1}, {io::StrokeTool::raise, {{0, 0}}, {0, 2}, 40, 0.2}}};
    EXPECT_EQ(world.description.shot, shot);
    EXPECT_TRUE(world.description.condition.marks.empty());
    must(io::save_world(folder.path() / "saved.toml", world.description, world.edits));
    EXPECT_EQ(must(io::open_world(folder.path() / "saved.toml", host_options())).description.shot, shot);
    EXPECT_TRUE(says(folder.read("saved.toml"), {"# by the lane\n[[cameras]]\nname = \"gate\""}));
}

TEST_F(ShotTables, BadValuesAreRefusedByName) {
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {gate + gate, "already a camera \"gate\""},
             {gate + "pitch = 91", "pitch must be from -90 to 90"},
             {gate + "fov = 0", "fov must be from 10 to 120"},
             {gate + "yaw = nan", "yaw must be"},
             {gate + "jaw = 1", "\"yaw\""},
             {"[[cameras]]\nname = \"a,b\"\nposition = [0, 0, 0]", "comma"},
             {"[[cameras]]\nname = \"a\"\nposition = [0, 0]", "[x, y, z]"},
             {"[[cameras]]\nposition = [0, 0, 0]", "needs the key \"name\""},
             {"[cameras]\nname = \"a\"", "[[cameras]]"},
             {mow + "strength = 1", "unknown key \"strength\" in a stroke of \"cut\""},
             {mow + "height = 9", "height must be from 0 to 8"},
             {hill, "needs the key \"time\""},
             {hill + "time = [2, 1]", "2 is above 1"},
             {hill + "time = [1, 1]", "needs time"},
             {"[[strokes]]\ntool = \"burn\"\npoints = []", "1 to 1024 points"},
             {"[[strokes]]\ntool = \"plough\"", "\"raise\""}})
        EXPECT_TRUE(says(refusal_of(try_open(some_grass + text)), {"world.toml:", cause}));
}

}  // namespace
}  // namespace sward::test
