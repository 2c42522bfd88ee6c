#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>
#include <future>
#include <thread>

#include "app/viewer/keeping/errands.h"
#include "app/viewer/keeping/recovery.h"
#include "app/viewer/keeping/settings.h"
#include "app/viewer/playback.h"
#include "app/viewer/session.h"
#include "io/load_scene.h"
#include "scene/error.h"
#include "scene/memory_volume.h"
#include "scene/time_steps.h"
#include "tests/viewer/driven_viewer.h"

namespace raylume::viewer {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using test::read_file;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// While it lives, no file can grow past a few bytes.
class FullDisk {
public:
    FullDisk() : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &before_);
        const rlimit limit{10, before_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    FullDisk(const FullDisk&) = delete;
    FullDisk& operator=(const FullDisk&) = delete;
    ~FullDisk() {
        setrlimit(RLIMIT_FSIZE, &before_);
        std::signal(SIGXFSZ, handler_);
    }

private:
    void (*handler_)(int);
    rlimit before_{};
};

bool fails_on_a_full_disk(const std::function<void()>& write) {
    const FullDisk full;
    try {
        write();
    } catch (const FileError&) {
        return true;
    }
    return false;
}

class Keeping : public testing::Test {
protected:
    void add_recent(const fs::path& file) {
        change_settings(folder.path(), [&](Settings& settings) { put_first(settings.recent_files, file); }, warnings);
    }
    Settings settings() { return read_settings(folder.path(), warnings); }

    fs::path write_volume(const fs::path& name) {
        return folder.write(name, "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 2 2 2\nencoding: raw\n\nabcdefgh");
    }

    test::ScratchFolder folder;
    std::vector<std::string> warnings;
};

TEST_F(Keeping, SettingsComeBackAsTheyWereAndKeepKeysOfLaterReleases) {
    EXPECT_EQ(settings(), Settings());
    folder.write("settings.json", R"({"version": 1, "theme": "light"})");
    const Settings wanted{{"/a %s##\"'/größe.nii", "/b"}, std::array{900, 700}, true, false};
    change_settings(folder.path(), [&](Settings& stored) { stored = wanted; }, warnings);
    EXPECT_EQ(settings(), wanted);
    EXPECT_THAT(read_file(folder / "settings.json"), HasSubstr(R"("theme": "light")"));
    EXPECT_THAT(warnings, IsEmpty());

    add_recent("/not \xFF UTF-8");
    add_recent("/b");
    EXPECT_THAT(settings().recent_files, ElementsAre("/b", wanted.recent_files[0]));
    for (int i = 0; i < 12; ++i) add_recent(fmt::format("/{}", i));
    EXPECT_EQ(settings().recent_files.size(), most_recent_files);
    EXPECT_EQ(settings().recent_files.back(), "/2");
}

TEST_F(Keeping, DamagedSettingsGiveTheDefaultsAndAreMovedAside) {
    int number = 0;
    for (const char* damaged : {"", R"({"version": 1, "recent)", "[]", R"({"version": 1, "window_size": [0, -1]})"}) {
        folder.write("settings.json", damaged);
        warnings.clear();
        EXPECT_EQ(settings(), Settings());
        EXPECT_THAT(warnings, ElementsAre(HasSubstr("settings.json")));
        add_recent("/a");
        EXPECT_THAT(settings().recent_files, ElementsAre("/a"));
        const fs::path aside = folder / fmt::format("settings.damaged-{}.json", ++number);
        EXPECT_TRUE(fs::exists(aside) && read_file(aside) == damaged);
    }
}

TEST_F(Keeping, SettingsStayWholeIfTheyAreNewerOrTheDiskIsFull) {
    add_recent("/a");
    EXPECT_TRUE(fails_on_a_full_disk([&] { add_recent("/b"); }));
    EXPECT_THAT(settings().recent_files, ElementsAre("/a"));

    const std::string newer = R"({"version": 2, "recent_files": {"of": "another shape"}})";
    const fs::path file = folder.write("settings.json", newer);
    EXPECT_EQ(settings(), Settings());
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("newer")));
    EXPECT_THROW(add_recent("/a"), FileError);
    EXPECT_EQ(read_file(file), newer);
}

TEST_F(Keeping, WritersAtOnceLoseNoneOfEachOthersChanges) {
    {
        std::array<std::jthread, most_recent_files> writers;
        for (int i = 0; std::jthread & writer : writers) {
            writer = std::jthread([this, name = fmt::format("/{}", i++)] { add_recent(name); });
        }
    }
    EXPECT_EQ(settings().recent_files.size(), most_recent_files);
}

TEST_F(Keeping, ADraftIsOfferedToOneViewerOnceItsOwnHasGone) {
    const Scene scene = test::load(write_volume("scan.nrrd"));
    std::optional<Recovery> crashing(folder / "recovery");
    crashing->write(scene, "100% ##", "/work.json");
    EXPECT_TRUE(fails_on_a_full_disk([&] { crashing->write({}, "other", "/other.json"); }));
    Recovery next(folder / "recovery");
    EXPECT_FALSE(next.claim_abandoned());

    crashing.reset();
    const std::optional<AbandonedWork> work = next.claim_abandoned();
    ASSERT_TRUE(work);
    EXPECT_EQ(work->title, "100% ##");
    EXPECT_EQ(work->file, "/work.json");
    EXPECT_EQ(test::load(work->draft).volumes.at(0).transfer, scene.volumes[0].transfer);
    EXPECT_FALSE(Recovery(folder / "recovery").claim_abandoned());
    next.remove_claimed();
    EXPECT_TRUE(fs::is_empty(folder / "recovery"));
}

TEST_F(Keeping, ADraftOfASceneThatWasNeverSavedKeepsItsTitleAndHasNoFile) {
    {
        Recovery crashing(folder.path());
        crashing.write({}, "earlier.json", "/earlier.json");
        crashing.write({}, "scan.nii", {});
    }
    const AbandonedWork work = Recovery(folder.path()).claim_abandoned().value();
    EXPECT_EQ(work.title, "scan.nii");
    EXPECT_EQ(work.file, "");
}

TEST_F(Keeping, AllKindsOfDataAreMissedAndFoundByOneAnswer) {
    const fs::path scene = folder.write("scene.json", R"({"version": 1,
        "volumes": [{"path": "old/a/scan.nrrd"}, {"path": "old/b/scan.nrrd"}, {"path": "old/a/scan.nrrd"},
                    {"path": "builtin:volume"}, {"path": "here.nrrd"}, {"path": "old/c/scan.nrrd"}],
        "spheres": [{"path": "old/model.pdb"}], "path": {"environment": "far/sky.exr"}})");
    for (const char* name : {"here.nrrd", "new/a/scan.nrrd", "new/b/scan.nrrd", "new/model.pdb", "new/a/sky.exr"})
        write_volume(name);
    const fs::path root = fs::canonical(folder.path());
    std::vector<fs::path> missing = missing_data(scene, {});
    std::ranges::sort(missing);
    std::ranges::rotate(missing, missing.begin() + 1);
    ASSERT_THAT(missing, ElementsAre(root / "old/a/scan.nrrd", root / "old/b/scan.nrrd", root / "old/c/scan.nrrd",
                                     root / "old/model.pdb", root / "far/sky.exr"));

    const Moves moves = follow_move(missing, root / "new/a/scan.nrrd");
    EXPECT_EQ(moves, (Moves{{missing[0], root / "new/a/scan.nrrd"},
                            {missing[1], root / "new/b/scan.nrrd"},
                            {missing[3], root / "new/model.pdb"},
                            {missing[4], root / "new/a/sky.exr"}}));
    EXPECT_EQ(follow_move(missing, root / "new/a"), moves);
    EXPECT_THAT(missing_data(scene, moves), ElementsAre(missing[2])) << "a scan with the same name is another scan";
}

TEST(Errands, ALaterOneReplacesTheOneThatWaitsAndNoneIsLostAtTheEnd) {
    std::string done;
    {
        Errands errands;
        errands.soon(1h, [&] { done += 'a'; });
        errands.soon(1h, [&] { done += 'b'; });
        errands.now([&] { done += 'c'; });
        std::promise<void> ran;
        errands.soon(1h, [] {});
        errands.soon(1ms, [&] { ran.set_value(); });
        ran.get_future().wait();
        errands.soon(1h, [&] { done += 'd'; });
    }
    EXPECT_EQ(done, "bcd");
}

Scene series_of(std::int64_t frames) {
    return {.volumes = {{.voxels = std::make_shared<MemoryVolume>(VolumeInfo{.frames = frames})}}};
}

TEST(Playback, KeepsItsRateWhateverTheScreensIs) {
    for (const double screen_rate : {50, 60, 144}) {
        Scene scene = series_of(1000);
        Playback playback;
        playback.rate = 24;
        playback.play_or_pause(scene);
        for (int tick = 0; tick <= 10 * screen_rate; ++tick) playback.advance(scene, tick / screen_rate, true);
        EXPECT_NEAR(static_cast<double>(time_step(scene)), 240, 1) << screen_rate;
    }
}

TEST(Playback, WaitsForEachPictureAndLoopsOrStops) {
    Scene scene = series_of(3);
    Playback playback;
    playback.play_or_pause(scene);
    EXPECT_NEAR(playback.advance(scene, 0, true).value_or(0), 0.1, 1e-9);
    EXPECT_FALSE(playback.advance(scene, 5, false));
    std::vector<std::int64_t> seen;
    for (const double now : {6.0, 6.01, 7.0, 8.0}) {
        playback.advance(scene, now, true);
        seen.push_back(time_step(scene));
    }
    EXPECT_THAT(seen, ElementsAre(1, 1, 2, 0));

    playback.step(scene, -1);
    EXPECT_EQ(time_step(scene), 2);
    EXPECT_FALSE(playback.playing());
    playback.loops = false;
    playback.play_or_pause(scene);
    EXPECT_EQ(time_step(scene), 0);
    for (int now = 10; now < 20; ++now) playback.advance(scene, now, true);
    EXPECT_EQ(time_step(scene), 2);
    EXPECT_FALSE(playback.playing());
}

TEST(SceneHistory, LeavesTimeAndTheCrosshairAlone) {
    Document document{series_of(50)};
    Scene& scene = document.scene;
    document.edits.record(scene);
    scene.volumes[0].density = 2;
    for (int step = 0; step < 50; ++step) {
        set_time_step(scene, step);
        scene.slices.crosshair = glm::dvec3(step);
        document.edits.record(scene);
    }
    EXPECT_TRUE(document.has_work_to_lose());
    document.edits.undo(scene);
    EXPECT_FALSE(document.edits.can_undo());
    EXPECT_FALSE(document.is_modified());
    EXPECT_EQ(scene.volumes[0].density, 1);
    EXPECT_EQ(time_step(scene), 49);
    EXPECT_EQ(scene.slices.crosshair, glm::dvec3(49));
}

TEST(SceneHistory, UndoesAndRedoesEveryPartOfAScene) {
    const std::vector<void (*)(Scene&)> edits{
        [](Scene& s) { s.volumes[0].transform.rotation.x = 5; },
        [](Scene& s) { s.volumes[0].slice.opacity = 0.5; },
        [](Scene& s) { s.volumes[0].mask.emplace(); },
        [](Scene& s) { s.volumes[0].near_atoms = 2; },
        [](Scene& s) { s.volumes[0].shell.emplace(); },
        [](Scene& s) { s.volumes[0].cubic = true; },
        [](Scene& s) { s.volumes[0].medium.gloss = 0; },
        [](Scene& s) { s.volumes[0].transfer.gradient.emplace_back(); },
        [](Scene& s) { s.spheres.emplace_back(RandomSpheres()); },
        [](Scene& s) { s.spheres[0].material.finish = Finish::glass; },
        [](Scene& s) { s.cuts.lassos.emplace_back(); },
        [](Scene& s) { s.slices.thickness = 3; },
        [](Scene& s) { s.annotations.rulers.emplace_back(); },
        [](Scene& s) { s.shadows.cast = true; },
        [](Scene& s) { s.path.lights.emplace_back(); },
        [](Scene& s) { s.animation.keyframes.push_back({0, std::make_shared<Scene>(s)}); },
    };
    Scene scene = series_of(1);
    SceneHistory history;
    history.record(scene);
    for (const auto edit : edits) {
        const Scene before = scene;
        edit(scene);
        const Scene after = scene;
        ASSERT_FALSE(after == before);
        history.undo(scene);
        ASSERT_TRUE(scene == before);
        history.redo(scene);
        ASSERT_TRUE(scene == after);
    }
}

}  // namespace
}  // namespace raylume::viewer
