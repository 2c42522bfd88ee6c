// Small or sparse files that ask for too much. tools/benchmark_limits.py measures what refusing them costs.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "io/atoms/open_atoms.h"
#include "io/bulk/text_reader.h"
#include "io/bulk/xml_limits.h"
#include "io/environment_file.h"
#include "io/json_field.h"
#include "io/load_scene.h"
#include "scene/error.h"
#include "tests/io/tiff_samples.h"

namespace raylume::sample {
namespace {

namespace fs = std::filesystem;

std::string repeated(std::string_view text, std::size_t times) {
    std::string all;
    while (times-- > 0) all += text;
    return all;
}

auto fails_with(const std::string& cause) { return testing::ThrowsMessage<Error>(testing::HasSubstr(cause)); }

std::string nrrd(std::string_view sizes, std::string_view more) {
    return fmt::format("NRRD0004\ntype: uint8\ndimension: {}\nsizes: {}\nencoding: raw\n{}\n",
                       std::ranges::count(sizes, ' ') + 1, sizes, more);
}

std::string vti(std::string_view attributes, std::string_view pieces, std::string_view appended) {
    return fmt::format(R"(<VTKFile {}><ImageData>{}</ImageData><AppendedData encoding="raw">_{})", attributes, pieces,
                       appended);
}

std::string piece(int edge) {
    return fmt::format(R"(<Piece Extent="1 {0} 1 {0} 1 {0}"><PointData>)"
                       R"(<DataArray type="UInt8" format="appended" offset="0"/></PointData></Piece>)",
                       edge);
}

class Limits : public testing::Test {
protected:
    /// The bytes, and then zeros that take no room on the disk.
    fs::path sparse(const std::string& name, std::string_view bytes, std::uint64_t size) {
        fs::path path = folder.write(name, bytes);
        fs::resize_file(path, size);
        return path;
    }

    void load(const fs::path& path) { load_scene({&path, 1}, {}, progress); }

    ScratchFolder folder;
    Progress progress;
};

TEST_F(Limits, OnDimensionsLieJustPastTheirNumbers) {
    const auto file = [&](std::string_view sizes, std::string_view kinds) {
        return sparse("a.nrrd", nrrd(sizes, fmt::format("kinds: {}\n", kinds)), 1U << 25U);
    };
    EXPECT_EQ(open(file("16777216", "space"))->info().size[0], 16'777'216);
    EXPECT_TRUE(refused(file("16777217", "space"), "1 to 16777216"));
    EXPECT_EQ(open(file("2 65536", "space list"))->info().channels, 65'536);
    EXPECT_TRUE(refused(file("2 65537", "space list"), "1 to 65536"));
    EXPECT_EQ(open(file("2 1048576", "space time"))->info().frames, 1'048'576);
    EXPECT_TRUE(refused(file("2 1048577", "space time"), "1 to 1048576"));
    EXPECT_TRUE(refused(file("16777216 16777216 16777216", "space space space"), "overflow"));
    EXPECT_TRUE(refused(folder.write("a.nrrd", nrrd("2", "spacings:" + repeated(" 1", 2000))), "more than 1024"));
}

TEST_F(Limits, OnHeadersHoldInEveryFormatOfText) {
    for (const auto& [name, start] :
         {std::pair("a.nrrd", "NRRD0004\n#"), {"a.mha", "NDims = 3\n"}, {"a.vtk", "# vtk DataFile Version 3.0\n"}}) {
        EXPECT_TRUE(refused(sparse(name, start, 1U << 30U), "limit of 16 MiB"));
    }
    TextReader text(file_stream(folder.write("lines", std::string(most_header_lines + 1, '\n'))));
    for (std::size_t i = 0; i < most_header_lines; ++i) text.line();
    EXPECT_THAT([&] { text.line(); }, fails_with("limit of 1100000 lines"));
}

TEST_F(Limits, AMillionDataFilesAreLookedForBeforeTheyAreListed) {
    folder.write("s1", "1");
    EXPECT_TRUE(refused(folder.write("a.nhdr", nrrd("1 1 1000000", "data file: s%d 1 1000000 1")), "s2: No such"));
    EXPECT_TRUE(refused(folder.write("a.nhdr", nrrd("1 1 2000000", "data file: s%d 1 2000000 1")), "1 to 1048576"));
    const std::string long_names = fmt::format("data file: {}%d 1 1000000 1", std::string(5000, 's'));
    EXPECT_TRUE(refused(folder.write("a.nhdr", nrrd("1 1 1000000", long_names)), "too long a file name"));
    const std::string cut_short = fmt::format("a.nhdr{}%d 1 1000000 1", '\0');
    EXPECT_TRUE(refused(folder.write("a.nhdr", nrrd("1 1 1000000", "data file: " + cut_short)), "a zero byte"));
    const std::string slices = "NDims = 3\nDimSize = 1 1 1000000\nElementType = MET_UCHAR\nElementDataFile = ";
    EXPECT_TRUE(refused(folder.write("a.mhd", slices + cut_short), "a zero byte"));
    const std::string spare = "NDims = 3\nDimSize = 1 1 1\nElementType = MET_UCHAR\nElementDataFile = s%d 1 1000000";
    EXPECT_EQ(value_at(open(folder, "a.mhd", spare), {}), '1') << "MetaImage may number more than it needs";
}

TEST_F(Limits, OnXmlCountOnlyOpenElements) {
    const std::string deepest = repeated("<a>", deepest_xml_nesting);
    for (const char* level : {"<a/>", "<a b='>'/>", "<!-- > <a> -->", "<![CDATA[> <a>]]>", "<?a?>", "</a><a>"}) {
        EXPECT_NO_THROW(check_xml_limits(deepest + level)) << level;
        EXPECT_THROW(check_xml_limits(deepest + level + "<a b='/>'>"), Error) << level;
    }
    const std::string ome = R"(<OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06">)";
    EXPECT_TRUE(refused(folder.write("a.vti", "<VTKFile>" + deepest), "nested more than 256"));
    EXPECT_TRUE(refused(folder.write("a.companion.ome", ome + deepest), "nested more than 256"));
    EXPECT_TRUE(refused(sparse("a.companion.ome", ome, most_xml_bytes + 1), "limit of 1 GiB"));
    const std::vector<Volume> page{random_volume({.size = {2, 2, 1}})};
    EXPECT_TRUE(refused(write_tiff(folder / "a.tif", page, {.description = ome + deepest + "</OME>"}), "nested"));
}

TEST_F(Limits, OnJsonHoldInScenesAndStores) {
    const std::string deep(JsonFile::deepest_nesting + 1, '[');
    for (const char* name : {"a.json", "a.zarr/zarr.json", "b.zarr/.zattrs"}) {
        EXPECT_THAT([&] { load(folder.write(name, deep)); }, fails_with("nested more than 32"));
        EXPECT_THAT([&] { load(sparse(name, deep, JsonFile::most_bytes)); }, fails_with("nested more than 32"));
        EXPECT_THAT([&] { load(sparse(name, "{", JsonFile::most_bytes + 1)); }, fails_with("limit of 256 MiB"));
    }
    EXPECT_NO_THROW(load(folder.write("long.json", "{" + std::string(1U << 20U, ' ') + R"("version": 1})")));

    const std::string levels = repeated(R"({"path": "."},)", 256) + R"({"path": "."})";
    EXPECT_TRUE(refused(folder.write("c.zarr/.zattrs", R"({"multiscales": [{"datasets": [)" + levels + "]}]}"),
                        "the limit is 256"));
}

TEST_F(Limits, OnSpheresHoldInKeyframesToo) {
    const std::string too_many = R"("spheres": [{"random": 250000000}, {"random": 1}])";
    const fs::path scene = folder.write(
        "a.json", fmt::format(R"({{"version": 1, "animation": {{"keyframes": [{{"time": 0, {}}}]}}}})", too_many));
    EXPECT_THAT([&] { load(scene); }, fails_with("the limit is 250000000"));
}

TEST_F(Limits, OnEnvironmentsComeBeforeTheirPixels) {
    const std::string header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8193 +X 16384\n";
    EXPECT_THAT([&] { open_environment(sparse("a.hdr", header, 1U << 30U)); }, fails_with("16384x8193"));
    EXPECT_THAT([&] { open_environment(sparse("a.hdr", header, 1U << 31U)); }, fails_with("2 GiB"));
}

TEST_F(Limits, AFewBytesCannotStandForGigabytes) {
    std::string counts;
    for (const std::uint32_t word : {1U, 1U << 30U, 0U, 4U, 0U}) put(counts, counts.size(), word);
    const std::string one_block = vti(R"(compressor="vtkZLibDataCompressor")", piece(1024), counts);
    EXPECT_TRUE(refused(folder.write("a.vti", one_block), "too short for its voxels"));
    const std::string voxel("\1\0\0\0\7", 5);
    EXPECT_EQ(value_at(open(folder, "a.vti", vti("", repeated(piece(1), 256), voxel)), {}), 7);
    EXPECT_TRUE(refused(folder.write("a.vti", vti("", repeated(piece(1), 257), voxel)), "256 times over"));

    const fs::path blank = folder.write("a.xyz.gz", repeated(gzip(std::string(1U << 20U, '\n')), 64));
    EXPECT_THAT([&] { open_atoms(blank, progress); }, fails_with("200 times its size"));
    const fs::path wide = folder.write("a.csv", "x,y,z" + repeated(",a", 1000) + repeated("\n1,2,3", 5000));
    EXPECT_THAT([&] { open_atoms(wide, progress); }, fails_with("too short for 1003 columns"));
}

}  // namespace
}  // namespace raylume::sample
