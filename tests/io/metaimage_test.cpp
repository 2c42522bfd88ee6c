#include <fmt/format.h>

#include "tests/io/volume_samples.h"

namespace raylume::sample {
namespace {
using enum VoxelType;

class MetaImage : public testing::Test {
protected:
    Source read(const std::string& text) const { return open(folder, "a.mhd", text); }

    ScratchFolder folder;
    Volume volume = random_volume(int32);
    std::string bytes = stored_bytes(volume);
    std::string start = "ObjectType = Image\nNDims = 3\nDimSize = 5 7 6\nElementType = MET_LONG\n";
};

TEST_F(MetaImage, KeepsEveryTypeByteOrderAndOrientation) {
    constexpr std::array names{"UCHAR",      "CHAR",      "USHORT", "SHORT", "UINT",  "INT",
                               "ULONG_LONG", "LONG_LONG", "",       "FLOAT", "DOUBLE"};
    for_each_form(types_but_half(), [&](const Volume& made, std::endian order) {
        const VolumeInfo& info = made->info();
        const auto text = [](const glm::dvec3& v) { return fmt::format("{} {} {}", v.x, v.y, v.z); };
        const auto direction = [&](int axis) { return text(glm::normalize(info.index_to_world[axis])); };
        const std::string header = fmt::format(
            "NDims = 3\nBinaryDataByteOrderMSB = {}\nTransformMatrix = {} {} {}\nOffset = {}\nAnatomicalOrientation = "
            "RAI\n"
            "ElementSpacing = {}\nDimSize = {}\nElementType = MET_{}\nElementDataFile = LOCAL\n",
            order == std::endian::big ? "True" : "False", direction(0), direction(1), direction(2),
            text(info.index_to_world[3]), text(info.spacing()), fmt::join(info.size, " "),
            names.at(static_cast<std::size_t>(info.type)));
        EXPECT_TRUE(same_volume(read(header + stored_bytes(made, "xyz", order)), made));
    });
}

TEST_F(MetaImage, ReadsZlibGzipAndText) {
    EXPECT_TRUE(same_voxels(read(start + "CompressedData = True\nElementDataFile = LOCAL\n" + zlib(bytes)), volume));
    EXPECT_TRUE(same_voxels(read(start + "CompressedData = true\nElementDataFile = Local\r\n" + gzip(bytes)), volume));
    EXPECT_TRUE(
        same_voxels(read(start + "BinaryData = False\nElementDataFile = LOCAL\n" + stored_text(volume)), volume));
}

TEST_F(MetaImage, ReadsChannelsAndFrames) {
    const Volume made = random_volume(uint8, 3, 2);
    const Source got = read(
        "NDims=4\nDimSize=5 7 6 2\nElementSize=1 2 3 9\nPosition=4 5 6 "
        "0\nElementNumberOfChannels=3\nModality=MET_MOD_CT\n"
        "ElementType=MET_UCHAR_ARRAY\nElementDataFile=LOCAL\n" +
        stored_bytes(made));
    EXPECT_TRUE(same_voxels(got, made));
    EXPECT_TRUE(placed_at(got, aligned({1, 2, 3}, {4, 5, 6})));
    EXPECT_EQ(got->info().kind, VolumeKind::rgb);
    EXPECT_TRUE(got->info().hounsfield);
}

TEST_F(MetaImage, PassesAnotherFormatsHeader) {
    const std::filesystem::path data = folder.write("a.raw", "12345" + bytes);
    for (const char* size : {"5", "-1"}) {
        EXPECT_TRUE(same_voxels(read(fmt::format("{}HeaderSize = {}\nElementDataFile = a.raw", start, size)), volume));
    }
    EXPECT_TRUE(same_voxels(open(data), volume)) << "the data file leads to its header";
    EXPECT_FALSE(open(data)->info().spacing_known);
}

TEST_F(MetaImage, JoinsListsOfFiles) {
    std::string names;
    for (std::size_t z = 0; z < 6; ++z) {
        const std::string name = fmt::format("my slice.{:02}", z + 1);
        folder.write(name, bytes.substr(z * bytes.size() / 6, bytes.size() / 6));
        names += name + "\r\n";
    }
    for (const std::string& field :
         {"LIST\n" + names, "LIST 2D\n" + names, std::string("my slice.%02d 1 6 1"), std::string("my slice.%02d")}) {
        EXPECT_TRUE(same_voxels(read(fmt::format("{}ElementDataFile = {}", start, field)), volume)) << field;
    }
    EXPECT_TRUE(refused(folder.write("a.mhd", start + "ElementDataFile = LIST\nmy slice.01\n"), "calls for 6"));
    folder.write("my slice.04", "short");
    EXPECT_TRUE(refused(folder.write("a.mhd", start + "ElementDataFile = LIST\n" + names),
                        "my slice.04: the data is truncated"));
}

TEST_F(MetaImage, NamesWhatIsWrongWithAHeader) {
    const std::string good = start + "ElementSpacing = 1 2 3\nElementDataFile = LOCAL\n" + bytes;
    const std::array<std::string_view, 3> faults[] = {
        {"5 7 6", "5 7", "'DimSize' has 2 values"},
        {"NDims = 3", "NDims = 0", "'NDims'"},
        {"MET_LONG", "MET_STRING", "'ElementType'"},
        {"1 2 3", "1 2,5 3", "'2,5'"},
        {"ElementSpacing = 1 2 3", "Rotation = 1 0 0 1 0 0 0 0 1", "singular"},
        {"LOCAL", "gone.raw", "gone.raw: No such file"}};
    for (const auto& [from, to, cause] : faults)
        EXPECT_TRUE(refused(folder.write("a.mha", replaced(good, from, to)), cause)) << to;
    EXPECT_TRUE(refused_when_cut("a.mha", start + "CompressedData = True\nElementDataFile = LOCAL\n" + zlib(bytes)));
}

}  // namespace
}  // namespace raylume::sample
