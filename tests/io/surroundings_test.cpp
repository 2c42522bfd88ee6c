// Files are read and saved the same in any locale and from any working folder.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <clocale>
#include <cstdlib>
#include <locale>

#include "io/load_scene.h"
#include "io/write_volume.h"
#include "tests/io/volume_samples.h"

namespace raylume::sample {
namespace {

namespace fs = std::filesystem;

class Surroundings : public testing::Test {
protected:
    ~Surroundings() override {
        std::locale::global(std::locale::classic());
        ::unsetenv("LOCPATH");
    }

    /// Numbers as in Germany, in C and in C++. Few systems have that locale installed, so it is compiled here.
    bool use_decimal_commas() {
        const fs::path letters = folder.write("letters", "CHARMAP\n<U0000>..<U007F> \\x00\nEND CHARMAP\n");
        const fs::path numbers = folder.write(
            "numbers", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
        const fs::path made = folder / "de_DE";
        const std::array<const char*, 9> words{"localedef", "--force",       "--quiet",    "-f",   letters.c_str(),
                                               "-i",        numbers.c_str(), made.c_str(), nullptr};
        pid_t process = 0;
        if (::posix_spawnp(&process, words[0], nullptr, nullptr, const_cast<char**>(words.data()), environ) != 0) {
            return false;
        }
        ::waitpid(process, nullptr, 0);
        ::setenv("LOCPATH", folder.path().c_str(), 1);
        struct DecimalComma : std::numpunct<char> {
            [[nodiscard]] char do_decimal_point() const override { return ','; }
            [[nodiscard]] char do_thousands_sep() const override { return '.'; }
            [[nodiscard]] std::string do_grouping() const override { return "\3"; }
        };
        std::locale::global(std::locale(std::locale::classic(), new DecimalComma));
        return std::setlocale(LC_NUMERIC, "de_DE") != nullptr && *std::localeconv()->decimal_point == ',';
    }

    /// A detached header with its data, which are then converted and saved as a scene beside them.
    void expect_round_trips(const fs::path& place) {
        const Volume volume = random_volume({.size = {1200, 2, 1}, .index_to_world = aligned({0.878906, 3.5, 1})});
        folder.write("größe 体积/daten ä.raw", stored_bytes(volume));
        folder.write("größe 体积/kopf.nhdr",
                     "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 1200 2 1\nencoding: raw\n"
                     "spacings: 0.878906 3.5 1\ndata file: daten ä.raw\n");
        Scene scene = load(place / "kopf.nhdr");
        const Source voxels = scene.volumes.at(0).voxels;
        EXPECT_TRUE(same_voxels(voxels, volume));
        EXPECT_TRUE(placed_at(voxels, volume->info().index_to_world, 0));
        for (const char* name : {"ö.nrrd", "ö.nii.gz", "ö.ome.zarr"}) {
            write_volume(*voxels, place / name, progress);
            EXPECT_TRUE(same_volume(open(place / name), volume)) << name;
        }

        scene.volumes[0].density = 1234.878906;
        save_scene(scene, place / "szene.json");
        EXPECT_THAT(test::read_file(place / "szene.json"), testing::HasSubstr(R"("density": 1234.878906)"));
        Scene again = load(place / "szene.json");
        EXPECT_TRUE(same_voxels(again.volumes.at(0).voxels, volume));
        again.volumes[0].voxels = voxels;
        EXPECT_TRUE(again == scene);
    }

    Scene load(const fs::path& path) { return load_scene({&path, 1}, {}, progress).scene; }

    ScratchFolder folder;
    Progress progress;
};

TEST_F(Surroundings, TheWorkingFolderDoesNotMatter) { expect_round_trips(fs::relative(folder.path()) / "größe 体积"); }

TEST_F(Surroundings, ALocaleWithDecimalCommasDoesNotMatter) {
    if (!use_decimal_commas()) GTEST_SKIP() << "localedef could not make a locale";
    expect_round_trips(folder / "größe 体积");
}

}  // namespace
}  // namespace raylume::sample
