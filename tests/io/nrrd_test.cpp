#include <bzlib.h>
#include <fmt/format.h>

#include <cmath>

#include "tests/io/volume_samples.h"

namespace raylume::sample {
namespace {
using enum VoxelType;

std::string basics(const Volume& volume, std::string_view encoding, std::string_view sizes = "",
                   std::endian order = std::endian::little) {
    const VolumeInfo& info = volume->info();
    const std::string listed = sizes.empty() ? fmt::format("{}", fmt::join(info.size, " ")) : std::string(sizes);
    return fmt::format("NRRD0004\n# a comment\ntype: {}\ndimension: {}\nsizes: {}\nendian: {}\nencoding: {}\n",
                       info.type == float32   ? "float"
                       : info.type == float64 ? "double"
                                              : name_of(info.type),
                       std::ranges::count(listed, ' ') + 1, listed, order == std::endian::big ? "big" : "little",
                       encoding);
}

std::string geometry(const glm::dmat4& matrix, std::string_view space, const glm::dvec3& signs) {
    const auto column = [&](int i) {
        const glm::dvec3 v = glm::dvec3(matrix[i]) * signs;
        return fmt::format("({},{},{})", v.x, v.y, v.z);
    };
    return fmt::format("space: {}\nspace directions: {} {} {}\nspace origin: {}\n", space, column(0), column(1),
                       column(2), column(3));
}

std::string bzip2(std::string bytes) {
    std::string packed(bytes.size() * 2 + 600, '\0');
    auto length = static_cast<unsigned>(packed.size());
    EXPECT_EQ(
        BZ2_bzBuffToBuffCompress(packed.data(), &length, bytes.data(), static_cast<unsigned>(bytes.size()), 1, 0, 0),
        BZ_OK);
    return packed.substr(0, length);
}

std::string hex(std::string_view bytes) {
    std::string text;
    for (const char byte : bytes)
        text += fmt::format("{:02X}{}", static_cast<unsigned char>(byte), text.size() % 7 == 0 ? "\n" : "");
    return text;
}

class Nrrd : public testing::Test {
protected:
    Source read(const std::string& file) const { return open(folder, "a.nrrd", file); }
    Source read_detached(const std::string& header) const { return open(folder, "a.nhdr", header); }

    ScratchFolder folder;
    Volume volume = random_volume(int16);
    std::string bytes = stored_bytes(volume);
};

TEST_F(Nrrd, KeepsEveryTypeByteOrderAndOrientation) {
    for_each_form(types_but_half(), [&](const Volume& made, std::endian order) {
        const std::string header =
            basics(made, "raw", "", order) + geometry(made->info().index_to_world, "RAS", {-1, -1, 1});
        EXPECT_TRUE(same_volume(read(header + "\n" + stored_bytes(made, "xyz", order)), made));
    });
}

TEST_F(Nrrd, ReadsEveryEncoding) {
    for (const VoxelType type : types_but_half()) {
        const Volume made = random_volume(type);
        const std::string big = stored_bytes(made, "xyz", std::endian::big);
        const std::pair<std::string, std::string> encodings[] = {
            {"gz", gzip(big)},
            {"bzip2", bzip2(big.substr(0, 33)) + bzip2(big.substr(33))},
            {"hex", hex(big)},
            {"ASCII", stored_text(made)}};
        for (const auto& [name, data] : encodings) {
            EXPECT_TRUE(same_voxels(read(basics(made, name, "", std::endian::big) + "\n" + data), made)) << name;
        }
    }
}

TEST_F(Nrrd, EverySpaceLandsInLps) {
    const glm::dmat4 oblique{{1, 0.5, 0, 0}, {-0.25, 2, 0.5, 0}, {0, 1, 3, 0}, {4, 5, 6, 1}};
    const std::tuple<std::string, glm::dvec3, bool> spaces[] = {{"left-posterior-superior", {1, 1, 1}, true},
                                                                {"right-anterior-superior", {-1, -1, 1}, true},
                                                                {"LAS", {1, -1, 1}, true},
                                                                {"scanner-xyz", {1, 1, 1}, false},
                                                                {"3D-right-handed", {1, 1, 1}, false},
                                                                {"3D-left-handed", {1, 1, 1}, false}};
    for (const auto& [name, signs, anatomical] : spaces) {
        const Source got = read(basics(volume, "raw") + geometry(oblique, name, signs) + "\n" + bytes);
        EXPECT_TRUE(placed_at(got, oblique, 0)) << name;
        EXPECT_EQ(got->info().anatomical, anatomical) << name;
    }
}

TEST_F(Nrrd, ChannelAndTimeAxesMayStandAnywhere) {
    for (const std::int64_t channels : {2, 9}) {
        const Volume made = random_volume({.type = int16,
                                           .size = {5, 7, 6},
                                           .channels = channels,
                                           .frames = 3,
                                           .index_to_world = aligned({1, 2, 3})});
        const std::array<std::string, 5> size{"5", "7", "6", std::to_string(channels), "3"};
        const std::array<std::string, 5> kind{"domain", "domain", "space", channels == 2 ? "vector" : "list", "time"};
        const std::array<std::string, 5> direction{"(1,0,0)", "( 0, 2, 0 )", "(0,0,3)", "none", "none"};
        std::string axes = "ctxyz";
        do {
            if (axes.find('x') > axes.find('y') || axes.find('y') > axes.find('z')) continue;
            const auto in_order = [&](const std::array<std::string, 5>& items) {
                std::string line;
                for (const char axis : axes) line += " " + items.at(std::string_view("xyzct").find(axis));
                return line.substr(1);
            };
            const std::string fields =
                fmt::format("space: LPS\nkinds: {}\nspace directions: {}\n\n", in_order(kind), in_order(direction));
            const std::string data = stored_bytes(made, axes);
            EXPECT_TRUE(
                same_volume(read(fmt::format("{}{}{}", basics(made, "raw", in_order(size)), fields, data)), made))
                << axes;
            EXPECT_TRUE(same_volume(
                read(fmt::format("{}{}{}", basics(made, "gzip", in_order(size)), fields, gzip(data))), made))
                << axes;
        } while (std::ranges::next_permutation(axes).found);
    }
}

TEST_F(Nrrd, AFourthDimensionOfSpaceIsTime) {
    const Volume made = random_volume(uint8, 1, 2);
    for (const char* space : {"space dimension: 4", "space: left-posterior-superior-time"}) {
        const Source got =
            read(basics(made, "raw", "5 7 6 2") + space +
                 "\nspace directions: (2,0,0,0) (0,3,0,0) (0,0,4,0) (0,0,0,9)\nspace origin: (1,2,3,0)\n\n" +
                 stored_bytes(made));
        EXPECT_TRUE(same_voxels(got, made));
        EXPECT_TRUE(placed_at(got, aligned({2, 3, 4}, {1, 2, 3})));
    }
}

TEST_F(Nrrd, WithoutASpaceUsesSpacingsOrAxisRanges) {
    const auto with = [&](const std::string& fields) { return read(basics(volume, "raw") + fields + "\n" + bytes); };
    EXPECT_FALSE(with("")->info().spacing_known);
    EXPECT_TRUE(placed_at(with("spacings: 0.5 -2 3\n"), aligned({0.5, -2, 3})));
    EXPECT_TRUE(placed_at(with("axis mins: 0 10 0\naxis maxs: 10 16 6\ncenters: cell node ???\n"),
                          aligned({2, 1, 1}, {1, 10, 0.5})));
    EXPECT_EQ(with("spacings: 1 1 1\nunits: \"microns\" \"microns\" \"microns\"\n")->info().length_unit, "µm");
    const Source partly = with("spacings: 2 2 nan\n");
    EXPECT_TRUE(same_voxels(partly, volume));
    EXPECT_FALSE(partly->info().spacing_known);
}

TEST_F(Nrrd, ColourComesFromTheKind) {
    const Volume made = random_volume(uint8, 3);
    const auto kind_with = [&](const std::string& fields) {
        const Source got = read(basics(made, "raw", "3 5 7 6") + fields + "\n" + stored_bytes(made));
        EXPECT_TRUE(same_voxels(got, made));
        return got->info().kind;
    };
    EXPECT_EQ(kind_with("kinds: RGB-color domain domain domain\n"), VolumeKind::rgb);
    EXPECT_EQ(kind_with(""), VolumeKind::rgb);
    EXPECT_EQ(kind_with("kinds: list domain domain domain\n"), VolumeKind::scalar);
}

TEST_F(Nrrd, SkipsLinesAndThenBytes) {
    const auto with = [&](const char* encoding, const char* skips, const std::string& data) {
        folder.write("a b.dat", data);
        return same_voxels(read_detached(basics(volume, encoding) + skips + "datafile: ./a b.dat"), volume);
    };
    EXPECT_TRUE(with("raw", "line skip: 2\nbyte skip: 3\n", "one\ntwo\r\nabc" + bytes));
    EXPECT_TRUE(with("raw", "byteskip: -1\n", "any header" + bytes));
    EXPECT_TRUE(with("gzip", "lineskip: 1\nbyte skip: 3\n", "one\n" + gzip("abc" + bytes)));
    EXPECT_TRUE(with("gzip", "byte skip: -1\n", gzip("abcde" + bytes)));
    EXPECT_TRUE(with("text", "byte skip: 3\n", "abc" + stored_text(volume)));
}

TEST_F(Nrrd, JoinsListsOfFiles) {
    const std::size_t slice = bytes.size() / 6;
    std::string names;
    for (std::size_t z = 0; z < 6; ++z) {
        folder.write(fmt::format("s {:03}.raw", 12 - 2 * z), "xx" + bytes.substr(z * slice, slice));
        names += folder.write(fmt::format("sub/{}.gz", z), gzip(bytes.substr(z * slice, slice)))
                     .lexically_relative(folder.path())
                     .string() +
                 "\n";
    }
    folder.write("half0", bytes.substr(0, 3 * slice));
    folder.write("half1", bytes.substr(3 * slice));
    EXPECT_TRUE(
        same_voxels(read_detached(basics(volume, "raw") + "byte skip: 2\ndata file: s %03d.raw 12 2 -2\n"), volume));
    EXPECT_TRUE(same_voxels(read_detached(basics(volume, "gzip") + "data file: LIST\n" + names + "\n"), volume));
    EXPECT_TRUE(same_voxels(read_detached(basics(volume, "raw") + "data file: half%d 0 1 1 3\n"), volume));
    const std::string padded = std::string("data file: LIST 3\nhalf0\nhalf1") + '\0';
    EXPECT_TRUE(same_voxels(read_detached(basics(volume, "raw") + padded), volume));
    const auto listing = [&](const std::string& field) {
        return folder.write("b.nhdr", basics(volume, "raw") + "data file: " + field);
    };
    EXPECT_TRUE(refused(listing("s %03d.raw 12 4 -2"), "names 5 files, but the sizes call for 6"));
    EXPECT_TRUE(refused(listing("s %03d.raw 14 4 -2"), "s 014.raw: No such file"));
    EXPECT_TRUE(refused(listing("%s%n 1 6 1"), "needs a number field"));
    EXPECT_TRUE(refused(listing("s%d 1 2000000000 1"), "do not give"));
}

TEST_F(Nrrd, ToleratesHowEditorsSaveAHeader) {
    folder.write("DATA.RAW", bytes);
    const std::string header = basics(volume, "raw") + "\nSpacings:\t1  2 3 \ndata file: data.raw\n";
    EXPECT_TRUE(same_voxels(read_detached(replaced(header, "\n", "\r")), volume));
    const Source got =
        read_detached("\xEF\xBB\xBF" + replaced(replaced(header, "\n", "\r\n"), "int16", "Signed Short"));
    EXPECT_TRUE(same_voxels(got, volume));
    EXPECT_TRUE(placed_at(got, aligned({1, 2, 3})));
}

TEST_F(Nrrd, AStrayBlankLineDoesNotTurnFieldsIntoVoxels) {
    const Source got = read(basics(volume, "raw") + "\n\nspacings: 1 2 3\n\n" + bytes);
    EXPECT_TRUE(same_voxels(got, volume));
    EXPECT_TRUE(placed_at(got, aligned({1, 2, 3})));
}

TEST_F(Nrrd, TextMayHoldNanAndInfinity) {
    const Source got = read("NRRD0001\ntype: float\ndimension: 1\nsizes: 4\nencoding: txt\n\nNaN, -inf, +1.5e0, 1e-60");
    EXPECT_TRUE(std::isnan(value_at(got, {0, 0, 0})));
    EXPECT_EQ(value_at(got, {1, 0, 0}), -INFINITY);
    EXPECT_EQ(value_at(got, {2, 0, 0}), 1.5);
    EXPECT_EQ(value_at(got, {3, 0, 0}), 0);
}

TEST_F(Nrrd, ReadsSlicerSegments) {
    const Volume made = random_volume(uint8, 3);
    const std::string start = basics(made, "raw", "3 5 7 6") + "kinds: list domain domain domain\n";
    const Source layered =
        read(start +
             "Segment0_Color:=0.5 0.25 "
             "1\nSegment0_ID:=a\nSegment0_LabelValue:=7\nSegment0_Layer:=0\nSegment0_Name:=Leber: groß\n"
             "Segment1_ID:=b\nSegment1_LabelValue:=2\nSegment1_Layer:=2\nSegment1_Name:=a\\\\b\n\n" +
             stored_bytes(made));
    const std::vector<LabelInfo>& labels = layered->info().labels;
    EXPECT_EQ(layered->info().kind, VolumeKind::labels);
    ASSERT_EQ(labels.size(), 2U);
    EXPECT_EQ(std::tie(labels[0].value, labels[0].channel, labels[0].name), std::tuple(7, 0, "Leber: groß"));
    EXPECT_EQ(labels[0].colour, glm::dvec3(0.5, 0.25, 1));
    EXPECT_EQ(std::tie(labels[1].value, labels[1].channel, labels[1].name), std::tuple(2, 2, "a\\b"));

    const Source old = read(start + "Segment0_Name:=a\nSegment1_Name:=b\n\n" + stored_bytes(made));
    EXPECT_EQ(old->info().labels.at(1).channel, 1);
    EXPECT_EQ(old->info().labels.at(1).value, 1);
}

TEST_F(Nrrd, NamesWhatIsWrongWithAHeader) {
    const std::string good = basics(volume, "raw") + geometry(aligned({1, 2, 3}), "LPS", {1, 1, 1}) + "\n" + bytes;
    const std::array<std::string_view, 3> faults[] = {
        {"sizes: 5 7 6", "sizes: 5 7", "'sizes' has 2 values but 'dimension' is 3"},
        {"sizes: 5 7 6", "sizes: 5 0 6", "at least 1"},
        {"sizes: 5 7 6", "sizes: 5 7 six", "not a whole number"},
        {"sizes: 5 7 6", "sizes: 5 7 7", "truncated"},
        {"sizes: 5 7 6", "sizes: 5 7 4294967296", "outside the limits"},
        {"sizes: 5 7 6", "sizes: 16000000 16000000 16000000", "overflow"},
        {"sizes: 5 7 6\n", "", "no 'sizes'"},
        {"dimension: 3", "dimension: 99999999999", "'dimension'"},
        {"int16", "block", "'type'"},
        {"encoding: raw", "encoding: zrl", "'encoding'"},
        {"encoding: raw", "encoding: gzip", "not compressed"},
        {"encoding: raw", "encoding: ascii", "not a number"},
        {"endian: little\n", "", "no 'endian'"},
        {"endian: little\n", "endian: little\nendian: big\n", "twice"},
        {"space: LPS", "space: outer", "not an NRRD space"},
        {"(0,2,0)", "(2,0,0)", "singular"},
        {"(0,2,0)", "(0,inf,0)", "not finite"},
        {"(0,2,0)", "(0,2,5,0)", "has 4 values but needs 3"},
        {"(0,0,0)", "(0,0,0", "unclosed"}};
    for (const auto& [from, to, cause] : faults)
        EXPECT_TRUE(refused(folder.write("a.nrrd", replaced(good, from, to)), cause)) << to;
    EXPECT_TRUE(refused(folder.write("a.nrrd", basics(volume, "text") + "\n1 " + stored_text(volume)), "more numbers"));
    EXPECT_TRUE(refused(folder.write("a.nrrd", basics(volume, "text") + "\n40000 " + stored_text(volume)), "'40000'"));
    EXPECT_TRUE(refused_when_cut("a.nrrd", good));
    EXPECT_TRUE(refused_when_cut("a.nrrd", basics(volume, "gzip") + "\n" + gzip(bytes)));
    EXPECT_TRUE(refused_when_cut("a.nrrd", basics(volume, "bz2") + "\n" + bzip2(bytes)));
}

}  // namespace
}  // namespace raylume::sample
