#include <fmt/core.h>
#include <spng.h>

#include <cstdlib>

#include "tests/io/small_budget.h"
#include "tests/io/tiff_samples.h"

namespace raylume::sample {
namespace {

using enum VoxelType;

std::string png_of(const Volume& slice, spng_plte* palette = nullptr) {
    const VolumeInfo& info = slice->info();
    constexpr std::array kinds{SPNG_COLOR_TYPE_GRAYSCALE, SPNG_COLOR_TYPE_GRAYSCALE_ALPHA, SPNG_COLOR_TYPE_TRUECOLOR,
                               SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    spng_ihdr header{
        .width = static_cast<std::uint32_t>(info.size[0]),
        .height = static_cast<std::uint32_t>(info.size[1]),
        .bit_depth = static_cast<std::uint8_t>(8 * size_of(info.type)),
        .color_type = static_cast<std::uint8_t>(
            palette != nullptr ? SPNG_COLOR_TYPE_INDEXED : kinds.at(static_cast<std::size_t>(info.channels) - 1))};
    spng_ctx* encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(encoder, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_ihdr(encoder, &header);
    if (palette != nullptr) spng_set_plte(encoder, palette);
    const std::string pixels = stored_bytes(slice, "cxyzt", std::endian::native);
    int status = spng_encode_image(encoder, pixels.data(), pixels.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    EXPECT_EQ(status, 0);
    std::size_t size = 0;
    void* buffer = spng_get_png_buffer(encoder, &size, &status);
    std::string bytes(static_cast<const char*>(buffer), size);
    std::free(buffer);
    spng_ctx_free(encoder);
    return bytes;
}

void write_slice(const ScratchFolder& folder, const std::string& name, const Volume& slice) {
    if (name.ends_with("png") || name.ends_with("PNG")) {
        folder.write(name, png_of(slice));
    } else {
        write_tiff(folder / name, {slice});
    }
}

/// `pattern` takes the slice, channel and frame as {0}, {1} and {2}, counted from 8 to pass from one digit to two.
void write_stack(const ScratchFolder& folder, const std::string& pattern, const Volume& volume,
                 std::int64_t samples = 1) {
    const VolumeInfo& info = volume->info();
    for (std::int64_t i = 0; const Volume& page : pages_of(volume, "zct", samples)) {
        const std::int64_t grid = i / info.size[2];
        const std::int64_t channels = info.channels / samples;
        write_slice(
            folder,
            fmt::format(fmt::runtime(pattern), 8 + i++ % info.size[2], 9 + grid % channels, 8 + grid / channels), page);
    }
}

TEST(ImageStack, PastTheBudgetIsReadOnDemandWithFewDescriptors) {
    const Volume volume = random_volume({.type = uint16, .size = {9, 7, 40}, .channels = 3});
    for (const char* pattern : {"s{0}.png", "s{0}.tif"}) {
        const ScratchFolder folder;
        write_stack(folder, pattern, volume, 3);
        const SmallBudget budget(4096);
        const std::ptrdiff_t before = open_descriptors();
        const Source got = open(folder.path());
        EXPECT_TRUE(same_in_any_box(got, volume)) << pattern;
        EXPECT_LE(open_descriptors(), before + 1);

        const Source again = open(folder.path());
        const std::string name = fmt::format(fmt::runtime(pattern), 20);
        std::filesystem::resize_file(folder / name, 100);
        EXPECT_TRUE(fails_at(again, {8, 6, 12}, name));
        EXPECT_EQ(value_at(again, {1, 2, 13}), value_at(volume, {1, 2, 13}));
    }
}

TEST(ImageStack, RoundTripsTiffAndPngInNaturalOrder) {
    for (const char* pattern : {"s{0}.tif", "Größe {0:04}.TIFF", "{0}.png", "ct_2024_{0}.PNG", "t{0}.png"}) {
        for (const VoxelType type : {uint8, uint16}) {
            for (const std::int64_t samples : {1, 3}) {
                const ScratchFolder folder;
                const Volume volume = random_volume(type, samples);
                write_stack(folder, pattern, volume, samples);
                folder.write("._s1.tif", "a resource fork");
                folder.write("scan.log", "text");
                const Source got = open(folder.path());
                EXPECT_TRUE(same_volume(got, volume)) << pattern;
                EXPECT_EQ(got->info().kind, samples == 3 ? VolumeKind::rgb : VolumeKind::scalar);
                EXPECT_FALSE(got->info().spacing_known);
            }
        }
    }
}

TEST(ImageStack, SplitsNamesIntoChannelsAndFrames) {
    const Volume volume = random_volume(uint16, 2, 3);
    for (const char* pattern : {"cell_t{2}_c{1:02}_z{0:04}.tif", "Series1_z{0}_ch{1}_t{2}.png", "C{1}-T={2}-{0}.tif"}) {
        const ScratchFolder folder;
        write_stack(folder, pattern, volume);
        const Source got = open(folder.path());
        EXPECT_TRUE(same_voxels(got, volume)) << pattern;
        EXPECT_EQ(got->info().channel_info.at(1).name, "c10");
    }
}

TEST(ImageStack, OrdersNamesThatDoNotCountEvenly) {
    const Volume volume = random_volume({.size = {4, 4, 3}});
    for (const auto& names : {std::array{"s1.png", "s2.png", "s10.png"}, {"a.png", "B.png", "c.png"}}) {
        const ScratchFolder folder;
        for (std::int64_t z = 0; const char* name : names) write_slice(folder, name, slice_of(volume, z++));
        EXPECT_TRUE(same_voxels(open(folder.path()), volume));
    }
}

TEST(ImageStack, OrdersByPositionsWithSignsAndFractions) {
    const Volume volume = random_volume({.size = {4, 4, 4}});
    for (const auto& names : {std::array{"z-2", "z-1", "z0", "z1"},
                              {"z-1", "z-2", "z-3", "z-4"},
                              {"a_z--1", "a_z-0", "a_z-1", "a_z-2"},
                              {"Z=-0.25", "Z=+0.0", "Z=+0.25", "Z=+0.5"},
                              {"slice_0.50", "slice_0.75", "slice_1.00", "slice_1.25"},
                              {"at_-0.5mm", "at_0mm", "at_0.5mm", "at_1mm"},
                              {"scan1.8", "scan1.9", "scan1.10", "scan1.11"}}) {
        const ScratchFolder folder;
        for (std::int64_t z = 0; const std::string name : names)
            write_slice(folder, name + ".png", slice_of(volume, z++));
        const Source got = open(folder.path());
        EXPECT_TRUE(same_voxels(got, volume)) << names[0];
        EXPECT_TRUE(got->info().notes.empty()) << names[0];
        std::filesystem::remove(folder / (std::string(names[1]) + ".png"));
        EXPECT_TRUE(refused(folder.path(), "a slice is missing")) << names[0];
    }
}

TEST(ImageStack, OffersOtherSequencesAsSeries) {
    const ScratchFolder folder;
    const Volume first = random_volume(uint8);
    const Volume second = random_volume(uint16);
    write_stack(folder, "well1_z{0}.tif", first);
    write_stack(folder, "well2_z{0}.tif", second);
    write_slice(folder, "preview.png", random_volume({.size = {40, 40, 1}}));
    EXPECT_TRUE(same_voxels(open(folder.path()), first));
    EXPECT_EQ(series_of(open(folder.path())), "well1_z8.tif* well2_z8.tif preview.png");
    EXPECT_TRUE(same_voxels(open(folder.path(), {.series = "well2_z8.tif"}), second));
}

TEST(ImageStack, TakesNumberedStacksAsFramesAndOthersAsSeries) {
    const Volume volume = random_volume(uint8, 1, 2);
    const std::vector<Volume> pages = pages_of(volume);
    for (const auto& [first, second] :
         {std::pair("t000.tif", "t001.tif"), {"run1.tif", "run2.tif"}, {"liver.tif", "lung.tif"}}) {
        const ScratchFolder folder;
        write_tiff(folder / first, {pages.begin(), pages.begin() + 6});
        write_tiff(folder / second, {pages.begin() + 6, pages.end()});
        if (first[0] == 'l') {
            EXPECT_EQ(series_of(open(folder.path())), "liver.tif* lung.tif");
        } else {
            EXPECT_TRUE(same_voxels(open(folder.path()), volume)) << first;
        }
    }
}

TEST(ImageStack, KeepsTheCalibrationOfSlicesCutFromAStack) {
    const Volume volume = random_volume(uint8);
    for (const bool with_depth : {true, false}) {
        const ScratchFolder folder;
        const TiffStyle style{
            .description = fmt::format("ImageJ=1.54\nimages=6\nslices=6\nunit=nm\n{}", with_depth ? "spacing=30" : ""),
            .more_tags = [](TIFF* file, std::size_t) { TIFFSetField(file, TIFFTAG_XRESOLUTION, 0.25); }};
        for (std::int64_t z = 0; z < 6; ++z)
            write_tiff(folder / fmt::format("{}.tif", z), {slice_of(volume, z)}, style);
        const Source got = open(folder.path());
        EXPECT_TRUE(same_voxels(got, volume));
        EXPECT_TRUE(placed_at(got, aligned({4, 4, with_depth ? 30 : 4})));
        EXPECT_EQ(got->info().spacing_known, with_depth);
    }
}

TEST(ImageStack, ReadsPngSlicesThatAnOptimiserReduced) {
    const ScratchFolder folder;
    const Volume grey = random_volume({.size = {4, 4, 1}});
    const Volume with_alpha = random_volume({.size = {4, 4, 1}, .channels = 2});
    spng_plte inverse{.n_entries = 256};
    for (std::uint8_t level = 255; spng_plte_entry & entry : inverse.entries)
        entry.red = entry.green = entry.blue = level--;
    folder.write("1.png", png_of(grey, &inverse));
    write_slice(folder, "2.png", with_alpha);
    for (const std::int64_t channels : {1, 3}) {
        const Source got = open(folder.path());
        ASSERT_EQ(got->info().channels, channels);
        EXPECT_EQ(value_at(got, {1, 2, 0}, channels - 1), 255 - value_at(grey, {1, 2, 0}));
        EXPECT_EQ(value_at(got, {1, 2, 1}, channels - 1), value_at(with_alpha, {1, 2, 0}));
        write_slice(folder, "3.png", random_volume({.size = {4, 4, 1}, .channels = 3}));
    }
}

TEST(ImageStack, NamesTheFileThatIsMissingOddOrCut) {
    for (const std::string extension : {".tif", ".png"}) {
        const ScratchFolder folder;
        write_stack(folder, "c{1}_z{0}" + extension, random_volume(uint8, 2));
        const std::string name = "c10_z11" + extension;
        std::filesystem::resize_file(folder / name, 60);
        EXPECT_TRUE(blames(folder.path(), name, "truncated"));
        write_slice(folder, name, random_volume({.size = {4, 7, 1}}));
        EXPECT_TRUE(blames(folder.path(), name, "differ in size"));
        std::filesystem::remove(folder / name);
        EXPECT_TRUE(blames(folder.path(), "c10_z10" + extension, "a slice is missing between"));
        for (const char* last : {"c10_z12", "c10_z13"}) std::filesystem::remove(folder / (last + extension));
        EXPECT_TRUE(blames(folder.path(), "c10_z8" + extension, "a slice is missing"));
    }
}

}  // namespace
}  // namespace raylume::sample
