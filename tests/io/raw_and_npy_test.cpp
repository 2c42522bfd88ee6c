#include <fmt/format.h>

#include <cmath>
#include <fstream>

#include "io/open_volume.h"
#include "io/raw_layout.h"
#include "tests/io/volume_samples.h"

namespace raylume::sample {
namespace {
using enum VoxelType;

TEST(RawLayoutText, ReadsWhatItPrints) {
    for (const VoxelType type : all_types()) {
        for (const std::endian order : byte_orders) {
            const RawLayout layout{{3, 40, 5000}, type, order};
            EXPECT_EQ(parse_raw_layout(format_raw_layout(layout)), layout);
        }
    }
    EXPECT_EQ(parse_raw_layout("2X3X4:UInt16:LE"), (RawLayout{{2, 3, 4}, uint16}));
    for (const char* wrong :
         {"", "2x3x4", "2x3:uint8", "2x3x0:uint8", "2x3x-4:uint8", "2x3x4:byte", "2x3x4:int16:xe", "2x3x4.5:int8"}) {
        EXPECT_THROW(parse_raw_layout(wrong), Error) << wrong;
    }
}

TEST(RawVolume, KeepsEveryTypeAndByteOrder) {
    const ScratchFolder folder;
    for (const VoxelType type : all_types()) {
        for (const std::endian order : byte_orders) {
            const Volume made = random_volume(type);
            const std::string bytes = stored_bytes(made, "xyz", order);
            const std::string name =
                fmt::format("skull 2_5x7x6_{}{}.raw", name_of(type), order == std::endian::big ? "_be" : "");
            EXPECT_TRUE(same_volume(open(folder, "data", bytes, {.raw = RawLayout{{5, 7, 6}, type, order}}), made));
            EXPECT_TRUE(same_volume(open(folder, name, bytes), made)) << name;
            EXPECT_TRUE(same_volume(open(folder, name + ".gz", gzip(bytes)), made)) << name;
        }
    }
}

TEST(RawVolume, FindsTheLayoutAmongOtherWords) {
    for (const auto& [name, type] : {std::pair("a_12x10x7_uint16_half.raw", uint16),
                                     {"a_12x10x7_half.raw", float16},
                                     {"a_12x10x7_uint8_short_scan.raw", uint8},
                                     {"a_12x10x7_unsigned_short.raw", uint16},
                                     {"a 12x10x7 signed char.raw", int8},
                                     {"a_12x10x7_16bit.raw", uint16},
                                     {"a_12x10x7_signed_16bit.raw", int16},
                                     {"a_12x10x7_int16_16bit.raw", int16},
                                     {"a_12x10x7_uint16_1x1x2.raw", uint16},
                                     {"a_1x1x2.5_12x10x7_uint16.raw", uint16},
                                     {"a_12×10×7_f32.raw", float32},
                                     {"a12x10x7uint16.raw", uint16}}) {
        const RawNameHints hints = raw_name_hints(name);
        EXPECT_EQ(hints.size, (Extent{12, 10, 7})) << name;
        EXPECT_EQ(hints.type, type) << name;
    }
}

TEST(RawVolume, AsksWhenTheNameDoesNotSettleTheLayout) {
    const ScratchFolder folder;
    EXPECT_FALSE(open(folder, "Box2X3X4.RAW", std::string(24, 'x'))->info().spacing_known);
    EXPECT_EQ(open(folder, "to_be_2x3x4-ushort.v1", std::string(48, 'x'))->info().type, uint16);
    for (const char* name : {"box.raw", "box_2x3x4.raw", "box_2x3x4_float32.raw"}) {
        EXPECT_THROW(open(folder, name, std::string(48, 'x')), RawLayoutNeeded) << name;
    }
    const OpenOptions options{.raw = RawLayout{{2, 3, 4}, uint8}};
    EXPECT_TRUE(refused(folder / "box.raw", "takes 24 bytes, but the file has 48", options));
    EXPECT_TRUE(refused(folder.write("box.raw.gz", gzip(std::string(48, 'x'))), "longer", options));
}

TEST(RawVolume, DecodesHalfFloats) {
    const ScratchFolder folder;
    std::string bytes;
    for (const int bits : {0x3C00, 0xC000, 0x7BFF, 0x0001, 0x7C00})
        put(bytes, bytes.size(), static_cast<std::uint16_t>(bits));
    const Source got = open(folder, "h_5x1x1_float16.raw", bytes);
    std::int64_t x = 0;
    for (const double value : {1.0, -2.0, 65504.0, 0x1p-24, HUGE_VAL}) EXPECT_EQ(value_at(got, {x++, 0, 0}), value);
}

TEST(RawVolume, ReachesVoxelsPastFourGibibytes) {
    const ScratchFolder folder;
    const std::filesystem::path path = folder / "sparse_2048x2048x1025_uint8.raw";
    std::ofstream(path, std::ios::binary).seekp(std::int64_t{2048} * 2048 * 1025 - 1).put(7);
    const Source got = open(path);
    EXPECT_EQ(value_at(got, {2047, 2047, 1024}), 7);
    EXPECT_EQ(value_at(got, {2047, 2047, 0}), 0);
}

std::string npy_file(std::string_view type, bool fortran, std::string_view shape, const std::string& data,
                     char version = 1) {
    const std::string header = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': ({}), }}    \n", type,
                                           fortran ? "True" : "False", shape);
    std::string bytes = std::string("\x93NUMPY") + version + '\0';
    version == 1 ? put(bytes, 8, static_cast<std::uint16_t>(header.size()))
                 : put(bytes, 8, static_cast<std::uint32_t>(header.size()));
    return bytes + header + data;
}

TEST(Npy, KeepsEveryTypeByteOrderAndMemoryOrder) {
    const ScratchFolder folder;
    for (const VoxelType type : all_types()) {
        for (const std::endian order : byte_orders) {
            for (const bool fortran : {false, true}) {
                const Volume made = random_volume(type);
                const std::string code =
                    fmt::format("'{}{}{}'", order == std::endian::big ? '>' : '<', name_of(type)[0], size_of(type));
                const std::string file = npy_file(code, fortran, "6, 7, 5",
                                                  stored_bytes(made, fortran ? "zyx" : "xyz", order), fortran ? 2 : 1);
                EXPECT_TRUE(same_volume(open(folder, "a.npy", file), made)) << code << fortran;
            }
        }
    }
}

TEST(Npy, AShortAxisHoldsChannelsAndALongOneFrames) {
    const ScratchFolder folder;
    const std::tuple<std::string, std::string, int, int> cases[] = {{"6, 7, 5, 3", "cxyz", 3, 1},
                                                                    {"2, 6, 7, 5", "xyzc", 2, 1},
                                                                    {"9, 6, 7, 5", "xyzt", 1, 9},
                                                                    {"3, 2, 6, 7, 5", "xyzct", 2, 3},
                                                                    {"3L, 6L, 7L, 5L, 2L", "cxyzt", 2, 3}};
    for (const auto& [shape, axes, channels, frames] : cases) {
        const Volume made = random_volume(uint8, channels, frames);
        for (const bool fortran : {false, true}) {
            const std::string data = stored_bytes(made, fortran ? std::string(axes.rbegin(), axes.rend()) : axes);
            const Source got = open(folder, "a.npy", npy_file("'|u1'", fortran, shape, data));
            EXPECT_TRUE(same_voxels(got, made)) << shape << fortran;
            EXPECT_EQ(got->info().kind == VolumeKind::rgb, channels == 3);
        }
    }
}

TEST(Npy, NamesWhatIsWrong) {
    const ScratchFolder folder;
    const auto saved = [&](std::string_view type, std::string_view shape) {
        return folder.write("a.npy", npy_file(type, false, shape, "12345678"));
    };
    EXPECT_EQ(open(saved("'|b1'", "8,"))->info().size, (Extent{8, 1, 1}));
    EXPECT_TRUE(refused(saved("'|O'", "1,"), "'O' is not supported"));
    EXPECT_TRUE(refused(saved("[('a', '<f4')]", "2,"), "records"));
    EXPECT_TRUE(refused(saved("'<f4'", ""), "0 axes"));
    EXPECT_TRUE(refused(saved("'<f4'", "0, 3"), "at least 1"));
    EXPECT_TRUE(refused_when_cut("a.npy", npy_file("'<i2'", false, "2, 2", "12345678")));
}

}  // namespace
}  // namespace raylume::sample
