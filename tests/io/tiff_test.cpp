#include <fmt/core.h>

#include <cctype>
#include <map>

#include "tests/io/tiff_samples.h"

namespace raylume::sample {
namespace {

using enum VoxelType;

/// A classic little-endian TIFF of one page, in one strip that ends the file. Tags have one LONG each.
std::string bare_tiff(std::map<std::uint16_t, std::uint32_t> tags, const std::string& pixels,
                      const std::string& description = "") {
    constexpr std::uint32_t description_start = 256;
    constexpr std::uint32_t pixel_start = 512;
    tags.insert({{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                 {TIFFTAG_STRIPOFFSETS, pixel_start},
                 {TIFFTAG_STRIPBYTECOUNTS, pixels.size()}});
    if (!description.empty()) tags[TIFFTAG_IMAGEDESCRIPTION] = description_start;
    std::string bytes("II*\0\x08\0\0\0", 8);
    put(bytes, 8, static_cast<std::uint16_t>(tags.size()));
    for (const auto& [tag, value] : tags) {
        const std::size_t at = bytes.size();
        const bool text = tag == TIFFTAG_IMAGEDESCRIPTION;
        put(bytes, at, tag);
        put(bytes, at + 2, static_cast<std::uint16_t>(text ? TIFF_ASCII : TIFF_LONG));
        put(bytes, at + 4, static_cast<std::uint32_t>(text ? description.size() + 1 : 1));
        put(bytes, at + 8, value);
    }
    bytes.resize(description_start);
    bytes += description;
    bytes.resize(pixel_start);
    return bytes + pixels;
}

std::map<std::uint16_t, std::uint32_t> page_tags(std::uint32_t width, std::uint32_t height, std::uint32_t bits) {
    return {{TIFFTAG_IMAGEWIDTH, width}, {TIFFTAG_IMAGELENGTH, height}, {TIFFTAG_BITSPERSAMPLE, bits}};
}

TEST(Tiff, RoundTripsEveryTypeByteOrderAndLayout) {
    const ScratchFolder folder;
    for (const VoxelType type : all_types()) {
        for (const char* mode : {"wl", "wb", "wl8", "wb8"}) {
            for (int layout = 0; layout < 6; ++layout) {
                const std::int64_t samples = layout < 2 ? 1 : 3;
                for (const std::int64_t depth : {1, 3}) {
                    const Volume volume = random_volume({.type = type, .size = {19, 18, depth}, .channels = samples});
                    const TiffStyle style{.mode = mode, .tiled = layout % 2 == 1, .planar = layout >= 4};
                    const Source got = open(write_tiff(folder / "a.TIF", pages_of(volume, "czt", samples), style));
                    ASSERT_TRUE(same_volume(got, volume)) << name_of(type) << ' ' << mode << ' ' << layout;
                    EXPECT_EQ(got->info().kind, samples == 3 ? VolumeKind::rgb : VolumeKind::scalar);
                    EXPECT_FALSE(got->info().spacing_known);
                }
            }
        }
    }
}

TEST(Tiff, DecodesEveryLosslessCompression) {
    const ScratchFolder folder;
    for (const int compression :
         {COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS, COMPRESSION_ZSTD, COMPRESSION_LZMA}) {
        for (const VoxelType type : {uint8, int16, float32}) {
            for (const bool tiled : {false, true}) {
                const Volume volume = random_volume({.type = type, .size = {20, 17, 2}});
                const TiffStyle style{
                    .compression = compression, .predictor = compression != COMPRESSION_PACKBITS, .tiled = tiled};
                EXPECT_TRUE(same_voxels(open(write_tiff(folder / "a.tif", pages_of(volume), style)), volume))
                    << compression;
            }
        }
    }
}

TEST(Tiff, DecodesJpegToRgb) {
    const ScratchFolder folder;
    const Volume orange = random_volume({.size = {20, 20, 1}, .channels = 3});
    for (const int c : {0, 1, 2}) std::ranges::fill(orange->voxels<std::uint8_t>(c), 220 - 100 * c);
    const TiffStyle style{.compression = COMPRESSION_JPEG, .more_tags = [](TIFF* file, std::size_t) {
                              TIFFSetField(file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_YCBCR);
                              TIFFSetField(file, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
                          }};
    const Source got = open(write_tiff(folder / "a.tif", {orange}, style));
    for (const int c : {0, 1, 2}) EXPECT_NEAR(value_at(got, {19, 19, 0}, c), 220 - 100 * c, 3);
}

TEST(Tiff, SharesALargePageAmongJobs) {
    const ScratchFolder folder;
    const Volume volume = random_volume({.type = float64, .size = {700, 800, 1}});
    EXPECT_TRUE(same_voxels(open(write_tiff(folder / "a.tif", {volume}, {.tiled = true})), volume));
}

TEST(Tiff, WidensPackedSamples) {
    const ScratchFolder folder;
    const Source bits = open(folder.write("a.tif", bare_tiff(page_tags(3, 2, 1), "\xA0\x40")));
    EXPECT_EQ(value_at(bits, {2, 0, 0}), 1);
    EXPECT_EQ(value_at(bits, {0, 1, 0}), 0);
    EXPECT_EQ(value_at(bits, {1, 1, 0}), 1);
    const Source twelve = open(folder.write("b.tif", bare_tiff(page_tags(2, 1, 12), "\xAB\xCD\xEF")));
    EXPECT_EQ(value_at(twelve, {0, 0, 0}), 0xABC);
    EXPECT_EQ(value_at(twelve, {1, 0, 0}), 0xDEF);
}

TEST(Tiff, PassesOverThumbnailsAndPyramidLevels) {
    const ScratchFolder folder;
    const Volume volume = random_volume({.size = {8, 8, 2}});
    const Volume small = random_volume({.size = {4, 4, 1}});
    const TiffStyle style{.more_tags = [](TIFF* file, std::size_t page) {
        std::uint64_t level = 0;
        if (page == 0) TIFFSetField(file, TIFFTAG_SUBIFD, 1, &level);
        if (page == 2) TIFFSetField(file, TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
    }};
    EXPECT_TRUE(same_voxels(
        open(write_tiff(folder / "a.tif", {slice_of(volume, 0), small, small, slice_of(volume, 1)}, style)), volume));
}

TEST(Tiff, TakesAPaletteForATintOrForLabels) {
    const ScratchFolder folder;
    const Volume volume = random_volume(uint8);
    for (const unsigned stride : {1U, 101U}) {
        std::array<std::uint16_t, 256> none{};
        std::array<std::uint16_t, 256> green{};
        for (unsigned i = 0; i < green.size(); ++i) green.at(i) = static_cast<std::uint16_t>(i * stride % 256 * 257);
        const Source got =
            open(write_tiff(folder / "a.tif", pages_of(volume), {.more_tags = [&](TIFF* file, std::size_t) {
                                TIFFSetField(file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE);
                                TIFFSetField(file, TIFFTAG_COLORMAP, none.data(), green.data(), none.data());
                            }}));
        EXPECT_TRUE(same_voxels(got, volume));
        EXPECT_EQ(got->info().kind, stride == 1 ? VolumeKind::scalar : VolumeKind::labels);
        EXPECT_EQ(stride == 1 ? got->info().channel_info.at(0).colour : got->info().labels.at(0).colour,
                  glm::dvec3(0, stride == 1 ? 1 : 101 / 255.0, 0));
    }
}

TEST(Tiff, FollowsTheShapeThatTifffileWrites) {
    const ScratchFolder folder;
    const Volume volume = random_volume(uint16, 2, 3);
    const auto with = [&](std::string_view axes, const char* description) {
        return open(write_tiff(folder / "a.tif", pages_of(volume, axes), {.description = description}));
    };
    EXPECT_TRUE(same_voxels(with("tzc", R"({"shape": [2, 6, 3, 7, 5], "axes": "CZTYX", "gain": NaN})"), volume));
    const Source guessed = with("czt", R"({"shape": [3, 6, 2, 7, 5]})");
    EXPECT_TRUE(same_voxels(guessed, volume));
    EXPECT_TRUE(has_note(guessed, "3 frames of 6 slices of 2 channels"));
}

TEST(ImageJ, ReadsHyperstacksWithTheirCalibrationAndColours) {
    const ScratchFolder folder;
    const Volume volume = random_volume(
        {.type = uint16, .size = {5, 7, 4}, .channels = 2, .frames = 3, .index_to_world = aligned({0.25, 0.5, 0.3})});
    std::string blocks("IJIJrang\0\0\0\1luts\0\0\0\2", 20);
    for (const double limit : {32768, 32868, 0, 0}) put(blocks, blocks.size(), limit, std::endian::big);
    blocks += std::string(256, '\xFF') + std::string(1024, '\0') + std::string(256, '\xFF');
    const std::array<std::uint32_t, 4> lengths{20, 32, 768, 768};
    const TiffStyle style{
        .mode = "wb",
        .description =
            "ImageJ=1.54f\r\nimages=24\r\nchannels=2\nslices=4\nframes=3\nunit=\\u00B5m\nzunit=nm\nspacing=-300\ncf="
            "0\nc0=-32768.0\nc1=1.0\n",
        .more_tags = [&](TIFF* file, std::size_t) {
            TIFFSetField(file, TIFFTAG_XRESOLUTION, 4.0);
            TIFFSetField(file, TIFFTAG_YRESOLUTION, 2.0);
            static std::string name = "ImageJ";
            const std::array<TIFFFieldInfo, 2> fields{
                {{50838, TIFF_VARIABLE2, TIFF_VARIABLE2, TIFF_LONG, FIELD_CUSTOM, 1, 1, name.data()},
                 {50839, TIFF_VARIABLE2, TIFF_VARIABLE2, TIFF_BYTE, FIELD_CUSTOM, 1, 1, name.data()}}};
            TIFFMergeFieldInfo(file, fields.data(), 2);
            TIFFSetField(file, 50838, 4U, lengths.data());
            TIFFSetField(file, 50839, static_cast<std::uint32_t>(blocks.size()), blocks.data());
        }};
    const Source got = open(write_tiff(folder / "a.tif", pages_of(volume), style));
    EXPECT_TRUE(same_volume(got, volume));
    const VolumeInfo& info = got->info();
    EXPECT_TRUE(info.spacing_known);
    EXPECT_EQ(info.length_unit, "µm");
    EXPECT_EQ(info.intercept, -32768);
    EXPECT_EQ(info.channel_info.at(0).colour, glm::dvec3(1, 0, 0));
    EXPECT_EQ(info.channel_info.at(1).colour, glm::dvec3(0, 0, 1));
    EXPECT_EQ(info.channel_info.at(0).window, (std::array{0.0, 100.0}));
    EXPECT_FALSE(info.channel_info.at(1).window);
}

TEST(ImageJ, FindsThePlanesAfterALonePage) {
    const ScratchFolder folder;
    const Volume volume = random_volume(uint16, 2);
    auto tags = page_tags(5, 7, 16);
    tags[TIFFTAG_STRIPBYTECOUNTS] = 5 * 7 * 2;
    const std::string bytes =
        bare_tiff(tags, stored_bytes(volume, "xyczt"), "ImageJ=1.53\nimages=12\nchannels=2\nslices=6\n");
    EXPECT_TRUE(same_voxels(open(folder.write("a.tif", bytes)), volume));
    EXPECT_TRUE(refused_when_cut("a.tif", bytes));
}

TEST(ImageJ, ReadsPastFourGibibytes) {
    const ScratchFolder folder;
    const std::string plane(std::size_t{1} << 20U, '\7');
    const std::filesystem::path path =
        folder.write("a.tif", bare_tiff(page_tags(1024, 1024, 8), plane, "ImageJ=1.53\nimages=4100\n"));
    std::filesystem::resize_file(path, 512 + 4100 * plane.size());
    const Source got = open(path);
    EXPECT_EQ(value_at(got, {3, 3, 0}), 7);
    EXPECT_EQ(value_at(got, {3, 3, 4096}), 0);  // An offset that wrapped would land in the first plane.
}

std::string ome_image(const Volume& volume, std::string_view order, const std::string& inside,
                      std::string_view more = "") {
    const VolumeInfo& info = volume->info();
    std::string capitals(order);
    for (char& letter : capitals) letter = static_cast<char>(std::toupper(letter));
    return fmt::format(
        R"(<Image Name="cells"><Pixels DimensionOrder="XY{}" SizeX="{}" SizeY="{}" SizeZ="{}" SizeC="{}" SizeT="{}" {}>{}</Pixels></Image>)",
        capitals, info.size[0], info.size[1], info.size[2], info.channels, info.frames, more, inside);
}

std::string ome_xml(const std::string& inside) {
    return R"(<?xml version="1.0" encoding="UTF-8"?><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06">)" +
           inside + "</OME>";
}

TEST(Tiff, TakesManyUnnamedChannelsOfOneSliceAsSlices) {
    const ScratchFolder folder;
    const Volume stack = random_volume({.size = {5, 7, 9}});
    const Volume flat = random_volume({.size = {5, 7, 1}, .channels = 9});
    for (const std::string& description :
         {std::string("ImageJ=1.11a\nimages=9\nchannels=9\n"), ome_xml(ome_image(flat, "czt", "<TiffData/>"))}) {
        for (const int compression : {COMPRESSION_NONE, COMPRESSION_LZW}) {
            const Source got = open(write_tiff(folder / "a.tif", pages_of(stack),
                                               {.compression = compression, .description = description}));
            EXPECT_TRUE(same_voxels(got, stack));
            EXPECT_TRUE(has_note(got, "taken as slices"));
        }
    }
    const std::string unlisted =
        bare_tiff(page_tags(5, 7, 8), stored_bytes(stack), "ImageJ=1.11a\nimages=9\nchannels=9\n");
    EXPECT_TRUE(same_voxels(open(folder.write("b.tif", unlisted)), stack));

    std::string markers;
    for (int channel = 0; channel < 9; ++channel) markers += fmt::format(R"(<Channel Name="CD{}"/>)", channel);
    const TiffStyle named{.description = ome_xml(ome_image(flat, "czt", markers + "<TiffData/>"))};
    EXPECT_TRUE(same_voxels(open(write_tiff(folder / "c.tif", pages_of(flat), named)), flat));
}

TEST(OmeTiff, ReadsEveryDimensionOrder) {
    const ScratchFolder folder;
    for (const std::int64_t samples : {1, 3}) {
        const Volume volume = random_volume(uint8, 2 * samples, 3);
        for (const char* order : {"zct", "ztc", "czt", "ctz", "tzc", "tcz"}) {
            const TiffStyle style{.description = ome_xml(ome_image(volume, order, "<TiffData/>"))};
            EXPECT_TRUE(
                same_voxels(open(write_tiff(folder / "a.ome.tif", pages_of(volume, order, samples), style)), volume))
                << order;
        }
    }
}

TEST(OmeTiff, ReadsSizesAndChannels) {
    const ScratchFolder folder;
    const Volume volume = random_volume(uint16, 2);
    const std::string xml =
        ome_xml(ome_image(volume, "zct",
                          R"(<Channel Name="DNA &amp; β" Color="65535"/><Channel Fluor="GFP" Color="-16776961"/>)"
                          R"(<TiffData PlaneCount="12"><UUID FileName="old name.ome.tif"/></TiffData>)",
                          R"(PhysicalSizeX="0.5" PhysicalSizeY="250" PhysicalSizeYUnit="nm" PhysicalSizeZ="2")"));
    const Source got =
        open(write_tiff(folder / "a.tif", pages_of(volume, "zct"), {.description = xml + "\n<!-- saved -->"}));
    EXPECT_TRUE(placed_at(got, aligned({0.5, 0.25, 2})));
    const VolumeInfo& info = got->info();
    EXPECT_EQ(info.length_unit, "µm");
    EXPECT_EQ(info.channel_info.at(0).name, "DNA & β");
    EXPECT_EQ(info.channel_info.at(0).colour, glm::dvec3(0, 0, 1));
    EXPECT_EQ(info.channel_info.at(1).name, "GFP");
    EXPECT_EQ(info.channel_info.at(1).colour, glm::dvec3(1, 0, 0));
}

TEST(OmeTiff, OffersItsImagesAsSeries) {
    const ScratchFolder folder;
    const Volume small = random_volume({.size = {2, 2, 1}});
    const Volume large = random_volume(uint16);
    std::vector<Volume> pages = pages_of(large);
    pages.insert(pages.begin(), small);
    for (const bool mapped : {true, false}) {
        const std::string xml = ome_xml(ome_image(small, "zct", mapped ? R"(<TiffData IFD="0"/>)" : "") +
                                        ome_image(large, "zct", mapped ? R"(<TiffData IFD="1" PlaneCount="6"/>)" : ""));
        const std::filesystem::path path = write_tiff(folder / "a.tif", pages, {.description = xml});
        EXPECT_TRUE(same_voxels(open(path), large));
        EXPECT_EQ(series_of(open(path)), "0 1*");
        EXPECT_TRUE(same_voxels(open(path, {.series = "0"}), small));
    }
}

TEST(OmeTiff, OpensASetFromAnyOfItsFiles) {
    const Volume volume = random_volume(uint16, 2);
    const std::string xml =
        ome_xml(ome_image(volume, "zct",
                          R"(<TiffData FirstC="1" PlaneCount="6"><UUID FileName="a.ome.tif">urn:a</UUID></TiffData>)"
                          R"(<TiffData PlaneCount="6"><UUID FileName="b.ome.tif">urn:b</UUID></TiffData>)"));
    const std::vector<Volume> pages = pages_of(volume, "zct");
    for (const std::string holder : {"", "a.ome.tif", "set.companion.ome"}) {
        const ScratchFolder folder;
        const auto description = [&](std::string_view name) {
            return holder.empty() || holder == name
                       ? xml
                       : ome_xml(fmt::format(R"(<BinaryOnly MetadataFile="{}"/>)", holder));
        };
        folder.write("set.companion.ome", xml);
        write_tiff(folder / "a.ome.tif", {pages.begin() + 6, pages.end()}, {.description = description("a.ome.tif")});
        write_tiff(folder / "b.ome.tif", {pages.begin(), pages.begin() + 6}, {.description = description("b.ome.tif")});
        for (const char* start : {"", "a.ome.tif", "b.ome.tif", "set.companion.ome"}) {
            EXPECT_TRUE(same_voxels(open(folder / start), volume)) << holder << ' ' << start;
        }
        std::filesystem::remove(folder / "b.ome.tif");
        EXPECT_TRUE(blames(folder / "a.ome.tif", "b.ome.tif", "missing"));
    }
}

TEST(OmeTiff, KeepsWholeFramesButRefusesAMissingSlice) {
    const ScratchFolder folder;
    const Volume volume = random_volume(uint8, 1, 3);
    std::vector<Volume> pages = pages_of(volume);
    const TiffStyle style{.description = ome_xml(ome_image(volume, "zct", "<TiffData/>"))};
    pages.resize(14);
    const Source stopped = open(write_tiff(folder / "a.tif", pages, style));
    EXPECT_EQ(stopped->info().frames, 2);
    EXPECT_TRUE(has_note(stopped, "2 of 3 frames"));
    pages.resize(5);
    EXPECT_TRUE(refused(write_tiff(folder / "a.tif", pages, style), "slice 5 of channel 0 in frame 0 is missing"));
    EXPECT_TRUE(
        refused(write_tiff(folder / "a.tif", pages,
                           {.description = replaced(style.description, "SizeZ=\"6", "SizeZ=\"4000000000000000000")}),
                "overflow"));
}

TEST(Tiff, RefusesBadFilesInSilence) {
    const ScratchFolder folder;
    testing::internal::CaptureStderr();
    const std::vector<Volume> pages = pages_of(random_volume({.size = {5, 4, 2}}));
    for (const int compression : {COMPRESSION_NONE, COMPRESSION_LZW}) {
        for (const char* mode : {"wl", "wb8"}) {
            const TiffStyle style{.mode = mode, .compression = compression};
            EXPECT_TRUE(refused_when_cut("a.tif", test::read_file(write_tiff(folder / "a.tif", pages, style))));
        }
    }
    EXPECT_TRUE(
        refused(write_tiff(folder / "a.tif", {pages[0], random_volume({.size = {4, 4, 1}})}), "page 2 is 4x4 uint8"));

    auto tags = page_tags(4, 4, 8);
    tags[TIFFTAG_COMPRESSION] = 33003;
    EXPECT_TRUE(refused(folder.write("b.tif", bare_tiff(tags, "not a stream")), "unsupported codec"));
    tags[TIFFTAG_COMPRESSION] = COMPRESSION_ADOBE_DEFLATE;
    EXPECT_TRUE(refused(folder.write("b.tif", bare_tiff(tags, "not a stream")), "damaged"));
    tags[TIFFTAG_IMAGEWIDTH] = tags[TIFFTAG_IMAGELENGTH] = 100'000;
    EXPECT_TRUE(refused(folder.write("b.tif", bare_tiff(tags, "not a stream")), "cannot hold"));
    EXPECT_TRUE(refused(folder.write("b.tif", bare_tiff(page_tags(1U << 30U, 1U << 30U, 8), "few")), "truncated"));
    const TiffStyle described{.description = "libtiff puts this after the page"};
    EXPECT_TRUE(refused_when_cut("a.tif", test::read_file(write_tiff(folder / "a.tif", {pages[0]}, described))));
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

}  // namespace
}  // namespace raylume::sample
