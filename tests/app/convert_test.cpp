#include <gtest/gtest.h>

#include "tests/app/program.h"

namespace raylume::test {
namespace {

class Convert : public testing::Test {
protected:
    Outcome run(std::vector<std::string> arguments) { return Program(folder.path(), std::move(arguments)).wait(); }

    /// What `info` prints from the voxel size to the bounds: the values and where they lie.
    std::string measures(std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), "info");
        const std::string text = run(std::move(arguments)).out;
        const std::size_t start = text.find("spacing");
        return text.substr(start, text.find(')', text.find(") to (") + 1) - start);
    }

    ScratchFolder folder;
};

TEST_F(Convert, KeepsValuesAndGeometryThroughBothFormats) {
    folder.write("in.bin", "some voxels!");
    ASSERT_EQ(run({"convert", "in.bin", "a.nrrd", "--raw", "1x2x3:int16:be", "--spacing", "0.5,2,3"}).status, 0);
    ASSERT_EQ(run({"convert", "a.nrrd", "b.nii.gz"}).status, 0);
    EXPECT_EQ(measures({"b.nii.gz"}), measures({"in.bin", "--raw", "1x2x3:int16:be", "--spacing", "0.5,2,3"}));
}

TEST_F(Convert, WritesOmeZarrButNeverOverItsInput) {
    folder.write("in.bin", "some voxels!");
    ASSERT_EQ(run({"convert", "in.bin", "a.ome.zarr", "--raw", "1x2x3:int16:be", "--spacing", "0.5,2,3"}).status, 0);
    const Outcome onto_itself = run({"convert", "a.ome.zarr", "a.ome.zarr/"});
    EXPECT_EQ(onto_itself.status, 1);
    EXPECT_NE(onto_itself.err.find("replace the input"), std::string::npos) << onto_itself.err;
    EXPECT_EQ(measures({"a.ome.zarr"}), measures({"in.bin", "--raw", "1x2x3:int16:be", "--spacing", "0.5,2,3"}));
}

TEST_F(Convert, FailsWithoutTouchingTheOutput) {
    folder.write("out.nrrd", "older");
    folder.write("cut.nrrd", "NRRD0004\ntype: uint8\ndimension: 1\nsizes: 9\nencoding: raw\n\n1234");
    for (const char* input : {"cut.nrrd", "missing.nii", "builtin:spheres"}) {
        const Outcome outcome = run({"convert", input, "out.nrrd"});
        EXPECT_EQ(outcome.status, 1);
        EXPECT_NE(outcome.err.find(input), std::string::npos) << outcome.err;
    }
    EXPECT_EQ(run({"convert", "builtin:volume", "out.txt"}).status, 2);
    EXPECT_EQ(read_file(folder / "out.nrrd"), "older");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
}

}  // namespace
}  // namespace raylume::test
