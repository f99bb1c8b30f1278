#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>

#include "io/world_test.hpp"
#include "sward/io/export.hpp"

namespace sward::test {
namespace {
namespace fs = std::filesystem;

constexpr Rect region{{-12, -12}, {12, 12}};

const std::string from_files = R"(# My hill.
seed = 5
[terrain]
heightmap = "art/hill.png"   # from the survey
height = [0, 9]
origin = [-16, -16]
[layers.lush]
image = "art/hill.png"
[layers."wet ground"]
height = [0, 4]
noise = { size = 5, seed = 3 }

# The main grass.
[[types]]
name = "meadow"
layer = "lush"
suppressed_by = "wet ground"
[[types.varieties]]
name = "blades"
jitter = 1.0  # the default
# The end.
)";

/// One of everything that an editor can change.
void edit(io::World& world, float height) {
    for (int z = -6; z < 20; ++z) {
        for (int x = -6; x < 20; ++x) {
            world.edits.heights.set(x, z, height + std::sin(static_cast<float>(x * z)) / 9);
            world.edits.paint["lush"].set(x + 3, z, static_cast<std::uint8_t>(200 + x));
        }
    }
    world.edits.holes.set(7, 8, 1);
    io::WorldDescription& description = world.description;
    description.exclusions = {{RotatedBox{{-5, 1.0 / 3}, {2, 0.1}, 33.3}, {}},
                              {Circle{{4, 4}, 1.1}, {"meadow"}},
                              {Polyline{{{-9, -9}, {0, -7}, {9, -9}}, 0.7, true}, {}, 1.25},
                              {Polygon{{{-9, 5}, {-5, 6}, {-8, 9}}, true}, {}}};
    description.types[0].rows = {0.75, 100.0 / 3, 0.1, -0.2};
    description.types[0].varieties[0].density = {1, 2, 3, 10.0 / 3};
    description.types[0].varieties.push_back({.name = "reed \"tall\" \\ é",
                                              .id = VarietyId{~0ULL},
                                              .density = 0.7,
                                              .scale = {0.1, 1e-1 + 0.2},
                                              .look = LookHandle{description.appearances.size()}});
    description.appearances.push_back({io::BuiltinPlant{"reed"}, mesh_look(nullptr)});
    description.appearances[0].look.tip_colour = {0.1F, 1.0F / 3, 0};
    description.wind.strength = 1.0F / 7;
}

/// Runs `work` in a process of its own.
class Child {
public:
    explicit Child(const std::function<int()>& work) : id_(fork()) {
        if (id_ < 0) throw std::runtime_error("cannot fork");
        if (id_ > 0) return;
        try {
            _exit(work());
        } catch (const std::exception&) {
            // If it reached gtest, this copy of the test would go on, and remove the parent's folder.
            _exit(127);
        }
    }

    void kill() const { ::kill(id_, SIGKILL); }

    /// Its exit code, or the negative of the signal that ended it.
    int wait() const {
        int status = 0;
        if (waitpid(id_, &status, 0) != id_) throw std::runtime_error("cannot wait for a child");
        return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
    }

private:
    pid_t id_;
};

class Saving : public WorldTest {
protected:
    Saving() { folder.write("art/hill.png", hill); }

    io::World edited(const std::string& text, float height = 5) {
        io::World world = open(text);
        edit(world, height);
        return world;
    }
    Status save(io::World& world, const std::string& name = "world.toml") {
        return io::save_world(folder.path() / name, world.description, world.edits);
    }
    io::World reopen(const std::string& name = "world.toml") {
        return must(io::open_world(folder.path() / name, host_options()));
    }

    static std::vector<std::string> names_of_a_save(const io::World& world) {
        return {"art", world.description.edits_file.filename(), "world.toml"};
    }

    /// Saves in a process whose files cannot grow past `bytes`. There it is killed, or told that there is no room.
    int save_within(rlim_t bytes, io::World& world, bool killed) {
        return Child([&] {
                   const rlimit size{bytes, bytes};
                   const rlimit no_core{0, 0};
                   setrlimit(RLIMIT_FSIZE, &size);
                   setrlimit(RLIMIT_CORE, &no_core);
                   std::signal(SIGXFSZ, killed ? SIG_DFL : SIG_IGN);
                   const Status status = save(world);
                   return status ? 0 : says(status.error().message, {"world.", "cannot be written"}) ? 1 : 2;
               })
            .wait();
    }

    const std::string hill = png_of(grey_pixels(33, 33, [](double x, double y) { return 20000 + 900 * x + 300 * y; }));
};

TEST_F(Saving, AnEditedWorldReopensToTheSameGrass) {
    for (const std::string& text :
         {from_files,
          std::string("seed = 3\n[[types]]\nname = \"meadow\"\nlayer = \"lush\"\nvarieties = [{name = \"a\"}]")}) {
        const std::uint64_t before = digest_of(open(text), region);
        io::World world = edited(text);
        must(save(world));
        const io::World again = reopen();
        EXPECT_NE(digest_of(world, region), before);
        EXPECT_EQ(digest_of(again, region), digest_of(world, region));
        EXPECT_TRUE(again.edits == world.edits);
        EXPECT_TRUE(again.description.types == world.description.types);
        EXPECT_TRUE(again.description.layers == world.description.layers);
        EXPECT_TRUE(again.description.exclusions == world.description.exclusions);
        EXPECT_EQ(again.description.appearances[0].look.tip_colour, (Rgb{0.1F, 1.0F / 3, 0}));
        EXPECT_EQ(again.description.wind.strength, 1.0F / 7);
    }
}

TEST_F(Saving, ABareHeightmapKeepsWhatWasAssumed) {
    io::World world = must(io::open_world(folder.path() / "art/hill.png"));
    must(save(world));
    EXPECT_EQ(digest_of(reopen(), region), digest_of(world, region));
    EXPECT_TRUE(says(folder.read("world.toml"), {"spacing = 1.0", "height = [0.0, 4.0]", "origin = [-16.0, -16.0]"}));
}

TEST_F(Saving, CommentsStayWithTheirKeysAndASecondSaveChangesNothing) {
    io::World world = edited(from_files);
    must(save(world));
    const std::string first = folder.read("world.toml");
    EXPECT_TRUE(says(first, {"# My hill.\nseed = 5\n", "\"art/hill.png\"   # from the survey\n",
                             "# The main grass.\n[[types]]\n", "jitter = 1.0  # the default\n", "# The end.\n"}));
    world = reopen();
    must(save(world));
    EXPECT_EQ(folder.read("world.toml"), first);
}

TEST_F(Saving, InAnotherFolderItStillFindsItsImagesAndCanBeMovedWithThem) {
    io::World world = edited(from_files);
    fs::create_directory(folder.path() / "saves");
    must(save(world, "saves/copy.toml"));
    EXPECT_EQ(folder.read("world.toml"), from_files);
    EXPECT_TRUE(says(folder.read("saves/copy.toml"), {"\"../art/hill.png\"   # from the survey"}));

    fs::create_directory(folder.path() / "moved");
    for (const char* part : {"saves", "art"}) fs::rename(folder.path() / part, folder.path() / "moved" / part);
    EXPECT_EQ(digest_of(reopen("moved/saves/copy.toml"), region), digest_of(world, region));
}

TEST_F(Saving, SourceImagesAreNeverOverwritten) {
    io::World world = edited(from_files);
    must(save(world));
    EXPECT_TRUE(says(refusal_of(save(world, "art/hill.png")), {"hill.png", ".toml"}));
    fs::create_symlink("art/hill.png", folder.path() / "link.toml");
    EXPECT_TRUE(says(refusal_of(save(world, "link.toml")), {"link.toml", "not overwritten"}));
    EXPECT_EQ(folder.read("art/hill.png"), hill);
}

TEST_F(Saving, ThroughALinkTheEditsGoBesideItsTargetAndThoseBesideTheLinkStillOpen) {
    io::World world = edited("[[types]]\nname = 'meadow'\nlayer = 'lush'\nvarieties = [{name = 'a'}]");
    fs::create_directory(folder.path() / "links");
    must(save(world, "links/link.toml"));
    // As the first release left a save through a link.
    const fs::path old_edits = world.description.edits_file;
    fs::rename(folder.path() / "links/link.toml", folder.path() / "world.toml");
    fs::create_symlink("../world.toml", folder.path() / "links/link.toml");
    EXPECT_TRUE(reopen("links/link.toml").edits == world.edits);

    world.edits.holes.set(1, 1, 1);
    must(save(world, "links/link.toml"));
    EXPECT_TRUE(fs::is_symlink(folder.path() / "links/link.toml"));
    EXPECT_TRUE(fs::equivalent(world.description.edits_file.parent_path(), folder.path()));
    EXPECT_FALSE(fs::exists(old_edits));
    EXPECT_TRUE(reopen().edits == world.edits);
    EXPECT_TRUE(reopen("links/link.toml").edits == world.edits);
    EXPECT_EQ(reopen("links/link.toml").description.edits_file, world.description.edits_file);
}

TEST_F(Saving, OldEditsAreRemovedUnlessACopyOfTheWorldNeedsThem) {
    io::World world = edited(from_files);
    must(save(world));
    world.edits.holes.set(1, 1, 1);
    must(save(world));
    EXPECT_EQ(folder.names(), names_of_a_save(world));

    const io::TerrainEdits kept = std::exchange(world.edits, {});
    fs::copy_file(folder.path() / "world.toml", folder.path() / "backup.toml");
    must(save(world));
    EXPECT_TRUE(reopen().edits == io::TerrainEdits());
    EXPECT_TRUE(reopen("backup.toml").edits == kept);
}

TEST_F(Saving, AWorldThatCouldNotBeReopenedDoesNotReplaceOneThatCan) {
    io::World world = open(from_files);
    world.description.types[0].varieties[0].density = -1.0;
    EXPECT_TRUE(says(refusal_of(save(world)), {"world.toml", "not saved", "density"}));
    world = open(from_files);
    world.edits.heights.set(0, 0, NAN);
    EXPECT_TRUE(says(refusal_of(save(world)), {"world.toml", "not saved", "height"}));
    EXPECT_EQ(folder.read("world.toml"), from_files);
    EXPECT_EQ(folder.names(), (std::vector<std::string>{"art", "world.toml"}));
}

TEST_F(Saving, APlaceThatCannotBeWrittenIsNamed) {
    io::World world = edited(from_files);
    EXPECT_TRUE(says(refusal_of(save(world, "gone/a.toml")), {"gone/a.toml", "folder does not exist"}));
    fs::permissions(folder.path() / "world.toml", fs::perms::owner_read);
    EXPECT_TRUE(says(refusal_of(save(world)), {"world.toml", "read-only"}));
    EXPECT_EQ(folder.read("world.toml"), from_files);
}

TEST_F(Saving, RunningOutOfRoomOrBeingKilledAtAnyByteLeavesTheLastSaveWhole) {
    float height = 5;
    for (const bool killed : {false, true}) {
        // With a long comment it is the world file, written last, that doesn't fit.
        for (const std::size_t comment : {1, 6000}) {
            io::World last = edited(from_files + std::string(comment, '#'));
            io::World next = edited(from_files + std::string(comment, '#'), ++height);
            must(save(last));
            const std::vector<std::string> names = folder.names();
            const std::string text = folder.read("world.toml");
            rlim_t room = 0;
            for (int outcome = 0; (outcome = save_within(room, next, killed)) != 0; room += 601) {
                ASSERT_EQ(outcome, killed ? -SIGXFSZ : 1) << room;
                ASSERT_EQ(folder.read("world.toml"), text) << room;
                ASSERT_TRUE(reopen().edits == last.edits) << room;
                const std::vector<std::string> left = folder.names();
                ASSERT_TRUE(killed || std::includes(names.begin(), names.end(), left.begin(), left.end())) << room;
            }
            EXPECT_GT(room, 2000);
            EXPECT_TRUE(reopen().edits == next.edits);
        }
    }
}

TEST_F(Saving, AKillAtAnyMomentLeavesOneWholeSave) {
    std::array worlds{edited(from_files, 5), edited(from_files, 6)};
    worlds[1].description.grid.seed = 6;
    must(save(worlds[0]));
    for (int round = 0; round < 40; ++round) {
        const Child saver([&] {
            for (std::size_t n = 1; save(worlds[n % 2]); ++n) {
            }
            return 1;
        });
        // Reading while it saves both passes the time and checks that the world file is never seen half written.
        for (int reads = 0; reads < round * 25; ++reads)
            EXPECT_TRUE(folder.read("world.toml").ends_with("# The end.\n"));
        saver.kill();
        ASSERT_EQ(saver.wait(), -SIGKILL);
        const io::World found = reopen();
        ASSERT_TRUE(found.edits == worlds.at(found.description.grid.seed - 5).edits) << round;
        must(save(worlds[0]));
        ASSERT_EQ(folder.names(), names_of_a_save(worlds[0])) << round;
    }
}

TEST_F(Saving, ProcessesThatSaveAndOpenOneWorldAtOnceAlwaysFindItWhole) {
    std::array worlds{edited(from_files, 5), edited(from_files, 6), edited(from_files, 7)};
    std::vector<Child> savers;
    savers.reserve(worlds.size());
    for (std::size_t n = 0; n < worlds.size(); ++n) worlds[n].description.grid.seed = n;
    for (io::World& mine : worlds) {
        savers.emplace_back([&] {
            for (int round = 0; round < 40; ++round) {
                if (!save(mine)) return 1;
                const Result<io::World> found = io::open_world(mine.description.path, host_options());
                if (!found) return 2;
                if (found->edits != worlds.at(found->description.grid.seed).edits) return 3;
            }
            return 0;
        });
    }
    for (const Child& saver : savers) EXPECT_EQ(saver.wait(), 0);
    EXPECT_EQ(folder.names(), names_of_a_save(reopen()));
}

TEST_F(Saving, WhatKillsLeftIsClearedAwayAndNothingElse) {
    io::World world = edited(from_files);
    std::vector<std::string> kept{".sward-1.tmp", ".sward-notes.tmp", "other.0123456789abcdef.edits",
                                  "world.00000000000000aa.edits", "world.mine.edits"};
    for (const std::string& name : kept) folder.write(name, "x");
    for (const char* name : {".sward-0.tmp", ".sward-7.tmp", "world.0123456789abcdef.edits"}) folder.write(name, "x");
    folder.write(kept.emplace_back("world.bak"), "edits = \"world.00000000000000aa.edits\"");
    const int live_writer = ::open((folder.path() / ".sward-1.tmp").c_str(), O_RDWR);
    ASSERT_EQ(flock(live_writer, LOCK_EX), 0);
    must(save(world));
    close(live_writer);
    for (const std::string& name : names_of_a_save(world)) kept.push_back(name);
    std::sort(kept.begin(), kept.end());
    EXPECT_EQ(folder.names(), kept);
}

TEST_F(Saving, WhatAHostPrintsToClosedStreamsStaysOutOfTheFile) {
    const io::World world = open(from_files);
    const Child host([&] {
        for (const int stream : {0, 1, 2}) close(stream);
        io::Exporter exporter = must(io::Exporter::create(folder.path() / "a.csv", world));
        for (const int stream : {0, 1, 2}) dprintf(stream, "a log line");
        return exporter.finish() ? 0 : 1;
    });
    ASSERT_EQ(host.wait(), 0);
    EXPECT_EQ(folder.read("a.csv"), "variety,x,y,z,yaw,scale,nx,ny,nz,tint,phase\n");
}

TEST_F(Saving, DamagedOrMissingEditsAreRefusedByName) {
    io::World world = edited(from_files);
    must(save(world));
    const std::string name = world.description.edits_file.filename();
    const std::string whole = folder.read(name);
    const auto refused = [&](const std::string& bytes) {
        folder.write(name, bytes);
        return refusal_of(io::open_world(world.description.path, host_options()));
    };
    for (std::size_t at = 0; at < whole.size(); at += at < 30 ? 1 : 211) {
        std::string flipped = whole;
        flipped[at] ^= 0x10;
        EXPECT_TRUE(says(refused(flipped), {name + ": "})) << at;
        EXPECT_TRUE(says(refused(whole.substr(0, at)), {name + ": "})) << at;
    }
    EXPECT_TRUE(says(refused(std::string(whole).replace(8, 1, "\2")), {"format 2 is newer"}));
    fs::remove(world.description.edits_file);
    EXPECT_TRUE(says(refusal_of(io::open_world(world.description.path, host_options())), {name, "no such file"}));

    folder.write(name, std::string(whole.size(), 'x'));
    must(save(world));
    EXPECT_EQ(folder.read(name), whole);
}

TEST_F(Saving, PaintOnALayerThatWasRemovedIsKept) {
    io::World world = open(from_files);
    world.edits.paint["old"].set(1, 2, 3);
    must(save(world));
    EXPECT_TRUE(mentions(reopen().notes, "\"old\""));
    EXPECT_TRUE(reopen().edits == world.edits);
}

}  // namespace
}  // namespace sward::test
