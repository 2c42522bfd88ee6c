#include <fmt/format.h>
#include <lz4.h>
#include <lzma.h>

#include "tests/io/volume_samples.h"

namespace raylume::sample {
namespace {
using enum VoxelType;

/// The grid's origin, spacing and directions, as both formats list them.
std::array<std::string, 3> grid_text(const VolumeInfo& info) {
    const auto text = [](const glm::dvec3& v) { return fmt::format("{} {} {}", v.x, v.y, v.z); };
    const glm::dmat4& m = info.index_to_world;
    const auto row = [&](int i) { return text(glm::dvec3(m[0][i], m[1][i], m[2][i]) / info.spacing()); };
    return {text(m[3]), text(info.spacing()), fmt::format("{} {} {}", row(0), row(1), row(2))};
}

class LegacyVtk : public testing::Test {
protected:
    static std::string start(std::string_view encoding) {
        return fmt::format("# vtk DataFile Version 3.0\n\n{}\nDATASET STRUCTURED_POINTS\n", encoding);
    }
    static std::string data(const Volume& made, bool binary) {
        return (binary ? stored_bytes(made, "cxyz", std::endian::big) : stored_text(made)) + "\n";
    }
    Source read(const std::string& text, const OpenOptions& options = {}) const {
        return open(folder, "a.vtk", text, options);
    }

    ScratchFolder folder;
};

TEST_F(LegacyVtk, KeepsEveryTypeAndOrientationInBinaryAndText) {
    constexpr std::array names{"unsigned_char", "char",          "unsigned_short", "short", "unsigned_int",
                               "int",           "unsigned_long", "vtktypeint64",   "",      "float",
                               "double"};
    for_each_form(types_but_half(), [&](const Volume& made, std::endian order) {
        const bool binary = order == std::endian::big;  // The only order that the format has.
        const auto [origin, spacing, direction] = grid_text(made->info());
        const std::string text = fmt::format(
            "{}DIMENSIONS 3 4 5\nSPACING {}\nORIGIN {}\nDIRECTION {}\nPOINT_DATA 60\nSCALARS v {}\nLOOKUP_TABLE "
            "default\n{}",
            start(binary ? "BINARY" : "ASCII"), spacing, origin, direction,
            names.at(static_cast<std::size_t>(made->info().type)), data(made, binary));
        EXPECT_TRUE(same_volume(read(text), made));
    });
}

TEST_F(LegacyVtk, OffersEachArrayAndOpensTheScalars) {
    const Volume flow = random_volume(float32, 3);
    const Volume heat = random_volume(int16);
    const Volume extra = random_volume(float64, 2);
    const Volume cells =
        random_volume({.type = int32, .size = {4, 6, 5}, .index_to_world = aligned({1, 2, 4}, {0.5, 1, 2})});
    for (const bool binary : {false, true}) {
        const std::string text = fmt::format(
            "{}FIELD FieldData 2\nTIME 1 1 float\n{}\nwho 1 2 string\n{}\ndimensions 5 7 6\naspect_ratio 1 2 "
            "4\n\ncell_data 120\nscalars id int 1\n{}"
            "point_data 210\nVECTORS flow float\n{}METADATA\nCOMPONENT_NAMES\nu\n\n\nINFORMATION 0\n\nFIELD f "
            "1\nmy%20pair 2 210 "
            "double\n{}SCALARS heat short\nLOOKUP_TABLE t\n{}",
            start(binary ? "binary" : "ascii"), binary ? "\n\n\n\n" : "0.5",
            binary ? "\xC2"
                     "ab\xC1"
                     "c"
                   : "ab\nc",
            data(cells, binary), data(flow, binary), data(extra, binary), data(heat, binary));
        EXPECT_TRUE(same_volume(read(text), cells));
        EXPECT_EQ(read(text)->info().series.size(), 4U);
        EXPECT_TRUE(same_voxels(read(text, {.series = "flow"}), flow));
        EXPECT_TRUE(same_voxels(read(text, {.series = "my pair"}), extra));
        EXPECT_TRUE(same_voxels(read(text, {.series = "heat"}), heat));
        EXPECT_TRUE(refused(folder / "a.vtk", "there are id, flow, my pair, heat", {.series = "cold"}));
    }
}

TEST_F(LegacyVtk, ColourScalarsAreBytes) {
    const std::string grid = "DIMENSIONS 1 1 1\nPOINT_DATA 1\nCOLOR_SCALARS c 3\n";
    for (const std::string& text : {start("ASCII") + grid + "1 0.2 0.0392157", start("BINARY") + grid + "\xFF\x33\n"}) {
        const Source got = read(text);
        EXPECT_EQ(got->info().kind, VolumeKind::rgb);
        EXPECT_EQ(std::tuple(value_at(got, {}, 0), value_at(got, {}, 1), value_at(got, {}, 2)),
                  std::tuple(255, 51, 10));
    }
}

TEST_F(LegacyVtk, NamesWhatIsWrong) {
    const std::string good = start("BINARY") +
                             "DIMENSIONS 5 7 6\nPOINT_DATA 210\nSCALARS v short\nLOOKUP_TABLE default\n" +
                             data(random_volume(int16), true);
    const std::array<std::string_view, 3> faults[] = {{"STRUCTURED_POINTS", "POLYDATA", "'POLYDATA'"},
                                                      {"BINARY", "TEXT", "ASCII or BINARY"},
                                                      {"5 7 6", "5 7 5", "does not match"},
                                                      {"5 7 6", "5 7 9999999999999999999", "64 bits"},
                                                      {"v short", "v bit", "'bit'"},
                                                      {"v short", "v", "incomplete"},
                                                      {"v short", "v char", "where a keyword should"}};
    for (const auto& [from, to, cause] : faults)
        EXPECT_TRUE(refused(folder.write("a.vtk", replaced(good, from, to)), cause)) << to;
    EXPECT_TRUE(refused_when_cut("a.vtk", good, 1));
}

std::string base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        unsigned group = 0;
        for (std::size_t i = at; i < at + 3; ++i)
            group = group << 8U | (i < bytes.size() ? static_cast<unsigned char>(bytes[i]) : 0U);
        for (std::size_t i = 0; i < 4; ++i) text += at + i <= bytes.size() ? digits[group >> (18 - 6 * i) & 63U] : '=';
    }
    return text;
}

std::string compress_block(std::string_view block, std::string_view compressor) {
    if (compressor == "ZLib") return zlib(block);
    std::string packed(block.size() * 2 + 200, '\0');
    std::size_t length = 0;
    if (compressor == "LZ4") {
        length = static_cast<std::size_t>(LZ4_compress_default(
            block.data(), packed.data(), static_cast<int>(block.size()), static_cast<int>(packed.size())));
    } else {
        EXPECT_EQ(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, nullptr,
                                          reinterpret_cast<const std::uint8_t*>(block.data()), block.size(),
                                          reinterpret_cast<std::uint8_t*>(packed.data()), &length, packed.size()),
                  LZMA_OK);
    }
    return packed.substr(0, length);
}

struct VtiForm {
    std::string format = "raw";  ///< ascii, binary, or the encoding of appended data.
    std::string compressor;
    bool wide_counts = false;
    std::endian order = std::endian::little;
    std::size_t block_bytes = 105;
};

std::string payload(const Volume& made, const VtiForm& form) {
    if (form.format == "ascii") return stored_text(made);
    std::string bytes = stored_bytes(made, "cxyz", form.order);
    std::string counts;
    const auto add_count = [&](std::size_t count) {
        form.wide_counts ? put<std::uint64_t>(counts, counts.size(), count, form.order)
                         : put(counts, counts.size(), static_cast<std::uint32_t>(count), form.order);
    };
    if (form.compressor.empty()) {
        add_count(bytes.size());
        return form.format == "raw" ? counts + bytes : base64(counts + bytes);
    }
    for (const std::size_t count :
         {(bytes.size() + form.block_bytes - 1) / form.block_bytes, form.block_bytes, bytes.size() % form.block_bytes})
        add_count(count);
    std::string blocks;
    for (std::size_t at = 0; at < bytes.size(); at += form.block_bytes) {
        const std::string block = compress_block(std::string_view(bytes).substr(at, form.block_bytes), form.compressor);
        add_count(block.size());
        blocks += block;
    }
    return form.format == "raw" ? counts + blocks : base64(counts) + base64(blocks);
}

std::string vti_file(const Volume& made, const VtiForm& form) {
    constexpr std::array names{"UInt8",  "Int8",  "UInt16", "Int16",   "UInt32", "Int32",
                               "UInt64", "Int64", "",       "Float32", "Float64"};
    const VolumeInfo& info = made->info();
    const auto [origin, spacing, direction] = grid_text(info);
    const bool appended = form.format == "raw" || form.format == "base64";
    const std::string data = payload(made, form);
    return fmt::format(
        R"(<?xml version="1.0"?><!-- it's <a> comment --><VTKFile type="ImageData" byte_order="{}" header_type="{}" {}>
<ImageData WholeExtent="{extent}" Origin="{}" Spacing="{}" Direction="{}"><Piece Extent="{extent}"><PointData Scalars="a>b">
<DataArray type="{}" Name="a>b" NumberOfComponents="{}" format="{}" offset="4">
  {}<InformationKey name="k"><Value index="0">1</Value></InformationKey></DataArray></PointData></Piece></ImageData>{}</VTKFile>)",
        form.order == std::endian::big ? "BigEndian" : "LittleEndian", form.wide_counts ? "UInt64" : "UInt32",
        form.compressor.empty() ? "" : fmt::format("compressor=\"vtk{}DataCompressor\"", form.compressor), origin,
        spacing, direction, names.at(static_cast<std::size_t>(info.type)), info.channels,
        appended ? "appended" : form.format, appended ? "" : data,
        appended ? fmt::format("<AppendedData encoding=\"{}\">\n _AAAA{}</AppendedData>", form.format, data) : "",
        fmt::arg("extent", fmt::format("0 {} 0 {} 0 {}", info.size[0] - 1, info.size[1] - 1, info.size[2] - 1)));
}

class Vti : public LegacyVtk {};

TEST_F(Vti, KeepsEveryTypeByteOrderAndOrientation) {
    for_each_form(types_but_half(), [&](const Volume& made, std::endian order) {
        EXPECT_TRUE(same_volume(read(vti_file(made, {.order = order})), made));
    });
}

TEST_F(Vti, ReadsEveryFormAndCompressor) {
    for (const Volume& made :
         {random_volume(int16), random_volume({.type = float64, .size = {4, 2, 2}, .channels = 2})}) {
        for (const char* format : {"ascii", "binary", "base64", "raw"}) {
            for (const char* compressor : {"", "ZLib", "LZ4", "LZMA"}) {
                for (const bool wide : {false, true}) {
                    const VtiForm form{format, compressor, wide, wide ? std::endian::big : std::endian::little};
                    EXPECT_TRUE(same_volume(read(vti_file(made, form)), made)) << format << compressor << wide;
                }
            }
        }
    }
}

TEST_F(Vti, ReadsMoreBlocksThanOneBatch) {
    const Volume made = random_volume({.type = float64, .size = {130, 100, 90}});
    EXPECT_TRUE(same_voxels(read(vti_file(made, {.compressor = "LZ4", .block_bytes = 32768})), made));
}

TEST_F(Vti, JoinsPiecesOfCellsThatDoNotStartAtZero) {
    const std::string text =
        R"(<VTKFile type="ImageData"><ImageData WholeExtent="2 5 -1 1 0 0" Origin="10 0 0" Spacing="2 4 1">
        <Piece Extent="4 5 -1 1 0 0"><CellData><DataArray type="Int32" format="ascii">3 6</DataArray></CellData></Piece>
        <Piece Extent="2 4 -1 1 0 0"><CellData><DataArray type="Int32" format="ascii">1 2 4 5</DataArray></CellData></Piece>
        </ImageData></VTKFile>)";
    const Source got = read(text);
    ASSERT_EQ(got->info().size, (Extent{3, 2, 1}));
    EXPECT_TRUE(placed_at(got, aligned({2, 4, 1}, {15, -2, 0})));
    for (int i = 0; i < 6; ++i) EXPECT_EQ(value_at(got, {i % 3, i / 3, 0}), i + 1);
    EXPECT_TRUE(refused(folder.write("a.vti", replaced(text, "\"4 5", "\"7 8")), "do not fill"));
}

TEST_F(Vti, NamesWhatIsWrong) {
    const Volume made = random_volume(int16);
    const std::string good = vti_file(made, {"binary", "ZLib"});
    const std::array<std::string_view, 3> faults[] = {{"ImageData", "PolyData", "'PolyData'"},
                                                      {"ZLib", "Zfp", "'vtkZfpDataCompressor'"},
                                                      {"ZLib", "LZ4", "damaged"},
                                                      {"0 4 0 6 0 5", "0 4000 0 6000 0 5000", "stated length"},
                                                      {"0 4 0 6 0 5", "0 4 0 6 0 99999999999", "overflows"},
                                                      {"</Piece>", "", "XML"}};
    for (const auto& [from, to, cause] : faults)
        EXPECT_TRUE(refused(folder.write("a.vti", replaced(good, from, to)), cause)) << to;
    EXPECT_TRUE(refused_when_cut("a.vti", good));
    const std::size_t closing_tags = std::string_view("</AppendedData></VTKFile>").size();
    for (const char* compressor : {"", "ZLib"})
        EXPECT_TRUE(refused_when_cut("a.vti", vti_file(made, {"raw", compressor}), closing_tags));
}

}  // namespace
}  // namespace raylume::sample
