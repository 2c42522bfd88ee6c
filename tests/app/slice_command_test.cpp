#include <gtest/gtest.h>

#include "tests/app/program.h"
#include "tests/support/picture.h"

namespace raylume::test {
namespace {

using Words = std::vector<std::string>;

class SliceCommand : public testing::Test {
protected:
    SliceCommand() {
        write("low.nrrd", 0);
        write("high.nrrd", 500);
    }

    /// Six slices, each of one value: 30, 60, and so on.
    void write(const std::string& name, int origin) {
        std::string file =
            "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 4 4 6\nencoding: raw\nspace: LPS\n"
            "space directions: (1,0,0) (0,1,0) (0,0,2)\nspace origin: (0,0," +
            std::to_string(origin) + ")\n\n";
        for (int z = 1; z <= 6; ++z) file.append(16, static_cast<char>(30 * z));
        folder.write(name, file);
    }

    Outcome render(Words words) {
        words.insert(words.begin(),
                     {"render", "-o", "out.png", "--backend", "cpu", "--size", "21x21", "--no-annotations"});
        return Program(folder.path(), std::move(words)).wait();
    }

    double middle_level(Words words) {
        const Outcome outcome = render(std::move(words));
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_EQ(outcome.err.find("warning"), std::string::npos) << outcome.err;
        return Picture(read_png(folder / "out.png")).centre().g * 255;
    }

    ScratchFolder folder;
    Words as_stored{"--set", "volumes.0.kind=scalar", "--set", "volumes.0.slice.window=[0,255]"};
};

TEST_F(SliceCommand, ASliceIsChosenSavedAndPutOnAnotherScan) {
    const auto with = [&](Words words) {
        words.insert(words.end(), as_stored.begin(), as_stored.end());
        return words;
    };
    EXPECT_NEAR(middle_level(with({"low.nrrd", "--slice", "Axial"})), 120, 1);
    EXPECT_NEAR(
        middle_level(with({"low.nrrd", "--slice", "axial,1", "--set", "slices.thickness=6", "--save-scene", "s.json"})),
        90, 1);
    EXPECT_NEAR(middle_level({"s.json"}), 90, 1);
    EXPECT_NEAR(middle_level({"s.json", "--set", "slices.slab=average"}), 60, 1);
    EXPECT_NEAR(middle_level({"high.nrrd", "--like", "s.json"}), 150, 1);
}

TEST_F(SliceCommand, WhatIsWrongIsNamed) {
    const auto expect_failure = [&](Words words, int status, std::string_view cause) {
        words.insert(words.begin(), "low.nrrd");
        const Outcome outcome = render(std::move(words));
        EXPECT_EQ(outcome.status, status);
        EXPECT_NE(outcome.err.find(cause), std::string::npos) << outcome.err;
    };
    expect_failure({"--slice", "frontal"}, 2, "coronal");
    expect_failure({"--slice", "axial,-1"}, 2, "whole number");
    expect_failure({"--slice", "axial,6"}, 1, "there is no axial slice 6: the volume has 0 to 5");
    expect_failure({"--set", "slices.thickness=-1"}, 1, "slices.thickness");
    expect_failure({"--set", "slices.normal=[0,0,0]"}, 1, "slices.normal");
    expect_failure({"--set", "slices.framing.axial.zoom=0"}, 1, "zoom");
    expect_failure({"--set", "volumes.0.slice.window=[1]"}, 1, "[darkest, brightest]");
}

}  // namespace
}  // namespace raylume::test
