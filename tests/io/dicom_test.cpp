#include <fmt/core.h>

#include <glm/gtc/matrix_transform.hpp>

#include "io/open_volume.h"
#include "tests/io/dicom_samples.h"

namespace raylume::sample::dicom {
namespace {

using enum VoxelType;
using Edit = std::function<void(DataSet&, std::int64_t z, std::int64_t frame)>;

/// The names and the instance numbers say nothing of the order.
std::string name_of_slice(std::int64_t z, std::int64_t frame = 0) {
    return fmt::format("IM{}_{}", (z * 7 + 3) % 11, frame);
}

void write_series(const ScratchFolder& folder, const Volume& volume, const Edit& edit = {},
                  const std::string& syntax = explicit_vr, const std::string& prefix = "") {
    for (std::int64_t frame = 0; frame < volume->info().frames; ++frame) {
        for (std::int64_t z = 0; z < volume->info().size[2]; ++z) {
            DataSet data = picture(volume, z, frame);
            if (edit) edit(data, z, frame);
            folder.write(prefix + name_of_slice(z, frame), file_bytes(data, syntax));
        }
    }
}

Source open_series(const Volume& volume, const Edit& edit = {}, const std::string& syntax = explicit_vr) {
    const ScratchFolder folder;
    write_series(folder, volume, edit, syntax);
    return open(folder.path());
}

Source open_one(const DataSet& data, const std::string& syntax = explicit_vr, bool preamble = true) {
    const ScratchFolder folder;
    return open(folder.write("picture", file_bytes(data, syntax, preamble)));
}

template <typename Voxel>
Volume row_of(VoxelType type, const std::vector<Voxel>& values) {
    auto volume = std::make_shared<MemoryVolume>(VolumeInfo{.type = type, .size = {std::ssize(values), 1, 1}});
    std::ranges::copy(values, volume->voxels<Voxel>().begin());
    return volume;
}

/// DICOM slices ascend along the normal, so a left-handed volume comes back with its slices reversed.
Volume right_handed(const Volume& volume) {
    VolumeInfo info = volume->info();
    if (glm::determinant(info.index_to_world) > 0) return volume;
    const std::int64_t last = info.size[2] - 1;
    info.index_to_world = info.index_to_world * aligned({1, 1, -1}, {0, 0, last});
    auto reversed = std::make_shared<MemoryVolume>(info);
    for (std::int64_t z = 0; z <= last; ++z) {
        const Volume slice = slice_of(volume, last - z);
        std::ranges::copy(slice->bytes(), &reversed->bytes()[static_cast<std::size_t>(z) * slice->bytes().size()]);
    }
    return reversed;
}

TEST(Dicom, RoundTripsEveryTypeByteOrderAndOrientation) {
    for_each_form(types_but_half(), [](const Volume& volume, std::endian order) {
        EXPECT_TRUE(same_volume(open_series(volume, {}, order == std::endian::big ? big_endian : explicit_vr),
                                right_handed(volume)));
    });
}

TEST(Dicom, ReadsEveryUncompressedSyntaxWithAndWithoutThePreamble) {
    for (const VoxelType type : {uint8, int16}) {
        const Volume volume = random_volume(type);
        for (const std::string& syntax : {implicit_vr, explicit_vr, deflated, big_endian}) {
            EXPECT_TRUE(same_volume(open_series(volume, {}, syntax), volume)) << syntax;
            EXPECT_TRUE(same_voxels(open_one(multi_frame(volume), syntax), volume)) << syntax;
            if (syntax == deflated) continue;
            EXPECT_TRUE(same_voxels(open_one(multi_frame(volume), syntax, false), volume)) << syntax;
        }
    }
}

TEST(Dicom, DecodesEveryCodecInWholeAndSplitFrames) {
    for (const std::string& syntax : {rle, jpeg_lossless, jpeg_ls, jpeg_2000}) {
        for (const Volume& volume :
             {random_volume(uint8), random_volume(int16), random_volume(uint16), random_volume(uint8, 3)}) {
            for (const std::size_t fragments : {1U, syntax == rle ? 1U : 3U}) {
                DataSet data = multi_frame(volume);
                data[pixel_data] = compressed(volume, syntax, fragments);
                EXPECT_TRUE(same_voxels(open_one(data, syntax), volume)) << syntax << " in " << fragments;
            }
        }
    }
}

TEST(Dicom, WidensEightBitStreamsInSixteenBitCells) {
    for (const std::string& syntax : {jpeg_lossless, jpeg_ls, jpeg_2000}) {
        const Volume narrow = random_volume(uint8);
        DataSet data = multi_frame(random_volume(uint16));
        data[pixel_data] = compressed(narrow, syntax);
        EXPECT_EQ(value_at(open_one(data, syntax), {4, 6, 5}), value_at(narrow, {4, 6, 5})) << syntax;
    }
}

TEST(Dicom, KeepsOnlyTheStoredBits) {
    DataSet data = multi_frame(row_of<std::uint16_t>(int16, {0x0FFF, 0xA800, 0x57FF}));
    data[bits_stored] = word(12);
    data[high_bit] = word(11);
    EXPECT_TRUE(same_voxels(open_one(data), row_of<std::int16_t>(int16, {-1, -2048, 2047})));
    data[0x00280103] = word(0);
    data[high_bit] = word(15);
    EXPECT_TRUE(same_voxels(open_one(data), row_of<std::uint16_t>(uint16, {0x0FF, 0xA80, 0x57F})));
}

TEST(Dicom, SaysWhatTheValuesMean) {
    const Source ct = open_series(random_volume(uint16), [](DataSet& data, auto, auto) {
        data[slope] = decimals({2});
        data[intercept] = {"DS", " -1024,5"};
        data[0x00281050] = decimals({40, 300});
        data[0x00281051] = decimals({400, 1500});
        data[photometric] = {"CS", "MONOCHROME1"};
    });
    const VolumeInfo& info = ct->info();
    EXPECT_EQ(info.type, uint16);
    EXPECT_EQ(info.slope, 2);
    EXPECT_EQ(info.intercept, -1024.5);
    EXPECT_TRUE(info.hounsfield && info.anatomical && info.spacing_known);
    EXPECT_EQ(info.length_unit, "mm");
    EXPECT_EQ(info.channel_info.at(0).window, (std::array{-160.0, 240.0}));
    EXPECT_TRUE(has_note(ct, "MONOCHROME1"));

    DataSet bare = multi_frame(random_volume(uint16));
    bare[modality] = {"CS", "MR"};
    const VolumeInfo unplaced = open_one(bare)->info();
    EXPECT_FALSE(unplaced.hounsfield || unplaced.anatomical || unplaced.spacing_known);
}

TEST(Dicom, RescalesEachSliceByItsOwnFactors) {
    const Volume volume = random_volume(int16);
    const Source got = open_series(volume, [](DataSet& data, std::int64_t z, auto) {
        data[slope] = decimals({0.25 * static_cast<double>(z + 1)});
        data[intercept] = decimals({static_cast<double>(-z)});
    });
    for (std::int64_t z = 0; z < 6; ++z) {
        const auto depth = static_cast<double>(z);
        EXPECT_EQ(value_at(got, {2, 3, z}), value_at(volume, {2, 3, z}) * 0.25 * (depth + 1) - depth);
    }
}

TEST(Dicom, ReadsColour) {
    const Volume volume = random_volume(uint8, 3);
    const Source planes = open_series(volume, [&](DataSet& data, std::int64_t z, auto) {
        data[planar] = word(1);
        data[pixel_data].value = stored_bytes(slice_of(volume, z, 0, 0, 3), "xyczt");
    });
    EXPECT_TRUE(same_volume(planes, volume));
    EXPECT_EQ(planes->info().kind, VolumeKind::rgb);
    EXPECT_FALSE(planes->info().hounsfield);

    const auto colour = [](const Source& got, std::int64_t x) {
        return std::array{value_at(got, {x, 0, 0}, 0), value_at(got, {x, 0, 0}, 1), value_at(got, {x, 0, 0}, 2)};
    };
    DataSet ybr = multi_frame(random_volume({.size = {2, 1, 1}, .channels = 3}));
    for (const auto& [model, bytes] :
         {std::pair("YBR_FULL", "\x10\x80\x80\x4C\x55\xFF"), {"YBR_FULL_422", "\x10\x4C\x55\xFF"}}) {
        ybr[photometric] = {"CS", model};
        ybr[pixel_data].value = bytes;
        EXPECT_EQ(colour(open_one(ybr), 1), (std::array{254.0, 0.0, 0.0})) << model;
    }

    DataSet indexed = multi_frame(row_of<std::uint8_t>(uint8, {0, 11, 200}));
    indexed[photometric] = {"CS", "PALETTE COLOR"};
    for (std::uint32_t part = 0; part < 3; ++part) {
        indexed[0x00281101 + part] = {"US", word(2).value + word(10).value + word(16).value};
        indexed[0x00281201 + part] = {"OW", word(0x0100L * part).value + word(0x0100L * (part + 50)).value};
    }
    const Source looked_up = open_one(indexed);
    EXPECT_EQ(colour(looked_up, 0), (std::array{0.0, 1.0, 2.0}));
    EXPECT_EQ(colour(looked_up, 1), (std::array{50.0, 51.0, 52.0}));
    EXPECT_EQ(colour(looked_up, 2), colour(looked_up, 1));
}

TEST(Dicom, KeepsAGantryTiltAsShear) {
    glm::dmat4 matrix = glm::rotate(glm::dmat4(1), glm::radians(-20.0), {1, 0, 0});
    matrix[2] = {0, 0, 2, 0};
    const Volume volume = random_volume({.type = int16, .size = {4, 5, 6}, .index_to_world = matrix});
    const Source got = open_series(volume);
    EXPECT_TRUE(same_volume(got, volume));
    EXPECT_TRUE(got->info().notes.empty());
}

TEST(Dicom, ResamplesUnevenSlicesToTheirTruePlaces) {
    const Source got =
        open_series(random_volume({.type = int16, .size = {1, 1, 5}}), [](DataSet& data, std::int64_t z, auto) {
            const std::int64_t depth = (std::int64_t{1} << z) / 2;  // 0, 1, 2, 4, 8
            data[position] = decimals({0, 0, static_cast<double>(depth)});
            data[pixel_data].value = word(-100 * depth).value;
        });
    EXPECT_TRUE(same_volume(got, [] {
        const Volume expected = random_volume({.type = int16, .size = {1, 1, 9}});
        std::ranges::generate(expected->voxels<std::int16_t>(),
                              [z = 0]() mutable { return static_cast<std::int16_t>(-100 * z++); });
        return expected;
    }()));
    EXPECT_TRUE(has_note(got, "unevenly spaced"));
}

TEST(Dicom, ResamplesTheLargestValuesAndRefusesAbsurdPositions) {
    const Volume volume = random_volume({.type = uint64, .size = {1, 1, 3}});
    std::ranges::fill(volume->voxels<std::uint64_t>(), UINT64_MAX);
    const auto at_depths = [](std::array<double, 3> depths) -> Edit {
        return [depths](DataSet& data, std::int64_t z, auto) {
            data[position] = decimals({0, 0, depths.at(static_cast<std::size_t>(z))});
        };
    };
    EXPECT_EQ(value_at(open_series(volume, at_depths({0, 1, 3})), {0, 0, 2}), 0x1p64);
    const ScratchFolder folder;
    write_series(folder, volume, at_depths({-1e18, 0, 1}));
    EXPECT_TRUE(refused(folder.path(), "too far apart"));
}

TEST(Dicom, NamesTheSliceBeforeAMissingOne) {
    const ScratchFolder folder;
    const Volume volume = random_volume(int16);
    write_series(folder, volume);
    std::filesystem::remove(folder / name_of_slice(3));
    const Source got = open(folder.path());
    EXPECT_TRUE(has_note(got, "widest after " + name_of_slice(2)));
    EXPECT_EQ(got->info().size, volume->info().size);
    EXPECT_EQ(value_at(got, {1, 2, 4}), value_at(volume, {1, 2, 4}));
}

TEST(Dicom, ToleratesRoundedPositions) {
    const Volume volume = random_volume(int16);
    const Source got = open_series(volume, [](DataSet& data, std::int64_t z, auto) {
        data[position] = {"DS", fmt::format("0\\0\\{:.1f}", 0.625 * static_cast<double>(z))};
    });
    EXPECT_TRUE(same_voxels(got, volume));
}

TEST(Dicom, StacksSlicesWithoutPositionsByNumber) {
    const Volume volume = random_volume(int16);
    for (const bool absent : {true, false}) {
        const Source got = open_series(volume, [&](DataSet& data, std::int64_t z, auto) {
            data[position] = {"DS", absent ? "" : "0\\0\\0"};
            data[instance_number] = {"IS", std::to_string(z + 7)};
        });
        EXPECT_TRUE(same_voxels(got, volume));
        EXPECT_TRUE(placed_at(got, aligned({1, 1, 9})));
        EXPECT_TRUE(has_note(got, "instance number"));
    }
}

TEST(Dicom, OffersSeriesSeparatelyAndSkipsCopiesAndStrays) {
    const ScratchFolder folder;
    const Volume large = random_volume(int16);
    const Volume small = random_volume({.type = uint8, .size = {3, 3, 4}});
    write_series(folder, large, {}, explicit_vr, "größe 体积/a/");
    write_series(
        folder, small,
        [](DataSet& data, auto, auto) {
            data[series_uid] = {"UI", "2.25.2"};
            data[series_number] = {"IS", "12"};
            data[character_set] = {"CS", "ISO_IR 100"};
            data[description] = {"LO",
                                 "Sch\xE4"
                                 "del"};
        },
        implicit_vr, "größe 体积/a/other");
    DataSet scout = picture(random_volume({.type = int16, .size = {64, 64, 1}}), 0);
    scout[image_type] = {"CS", "ORIGINAL\\PRIMARY\\LOCALIZER"};
    scout[instance_uid] = {"UI", "2.25.9"};
    folder.write("scout.dcm", file_bytes(scout));
    folder.write("copy/of a slice", file_bytes(picture(large, 2)));
    folder.write("README.TXT", "Insert the disc.");
    folder.write("logo.png", "\x89PNG");
    scout.erase(scout.lower_bound(0x00280000), scout.end());
    folder.write("DICOMDIR", file_bytes(scout));
    folder.write("report", file_bytes(scout));

    for (const char* start : {"", "DICOMDIR"}) {
        const Source got = open(folder / start);
        EXPECT_TRUE(same_volume(got, large));
        EXPECT_EQ(series_of(got), "1* 1-2 12");
        EXPECT_EQ(got->info().series.at(2).description, "CT Schädel");
        EXPECT_TRUE(got->info().notes.empty());
    }
    EXPECT_TRUE(same_volume(open(folder.path(), {.series = "12"}), small));
    EXPECT_TRUE(same_volume(open(folder / ("größe 体积/a/other" + name_of_slice(1))), small));
    EXPECT_TRUE(refused(folder.path(), "choose from 1, 1-2, 12", {.series = "3"}));
    EXPECT_TRUE(refused(folder / "report", "holds no picture"));
}

TEST(Dicom, RepeatedPositionsBecomeFrames) {
    const Volume volume = random_volume(int16, 1, 3);
    for (const Tag counter : {time_point, echo_number, instance_number}) {
        const Edit count = [&](DataSet& data, auto, std::int64_t frame) {
            data[counter] = {"IS", std::to_string(frame + 9)};
        };
        EXPECT_TRUE(same_volume(open_series(volume, count), volume)) << counter;

        const ScratchFolder folder;
        write_series(folder, volume, count);
        std::filesystem::remove(folder / name_of_slice(4, 1));
        if (counter == instance_number) {
            EXPECT_TRUE(refused(folder.path(), "a slice is missing"));
            continue;
        }
        const Source rest = open(folder.path());
        EXPECT_TRUE(has_note(rest, "5 of 17 pictures are left out"));
        EXPECT_EQ(value_at(rest, {1, 1, 1}, 0, 1), value_at(volume, {1, 1, 1}, 0, 2));
    }
}

TEST(Dicom, KeepsPhaseApartFromMagnitude) {
    const Source got = open_series(random_volume(int16, 1, 2), [](DataSet& data, auto, std::int64_t frame) {
        data[image_type] = {"CS", frame == 0 ? R"(ORIGINAL\PRIMARY\M\ND)" : R"(ORIGINAL\PRIMARY\P\ND)"};
    });
    EXPECT_EQ(series_of(got), "1* 1-2");
    EXPECT_EQ(got->info().series.at(1).description, "CT (phase)");
}

TEST(Dicom, ReadsEnhancedFilesFromTheirFunctionalGroups) {
    const Volume volume = random_volume(
        {.type = uint16, .size = {3, 4, 5}, .frames = 2, .index_to_world = aligned({0.5, 2, 3}, {1, 2, 3})});
    DataSet data = multi_frame(volume);
    data[pixel_data].value.clear();
    std::vector<DataSet> groups;
    for (const std::int64_t i : {7, 2, 9, 0, 4, 1, 8, 3, 6, 5}) {
        const DataSet slice = picture(volume, i % 5, i / 5);
        data[pixel_data].value += slice.at(pixel_data).value;
        std::string time;
        put(time, 0, static_cast<std::uint32_t>(i / 5 + 1));
        groups.push_back({{0x00209111, sequence({{{0x00209128, {"UL", time}}}})},
                          {0x00209113, sequence({{{position, slice.at(position)}}})}});
    }
    const DataSet first = picture(volume, 0);
    data[0x52009230] = sequence(groups);
    data[0x52009229] = sequence({{{0x00209116, sequence({{{orientation, first.at(orientation)}}})},
                                  {0x00289110, sequence({{{pixel_spacing, first.at(pixel_spacing)}}})},
                                  {0x00289145, sequence({{{intercept, decimals({-1024})}}})}}});
    for (const std::string& syntax : {implicit_vr, deflated}) {
        const Source got = open_one(data, syntax);
        EXPECT_TRUE(same_volume(got, volume));
        EXPECT_EQ(got->info().intercept, -1024);
    }
}

TEST(Dicom, PlacesDoseGridsAndNuclearMedicineFrames) {
    const Volume volume = random_volume(uint32);
    const DataSet placement{{position, decimals({1, 2, 3})}, {orientation, decimals({1, 0, 0, 0, 1, 0})}};
    DataSet dose = multi_frame(volume);
    dose[pixel_spacing] = decimals({4, 5});
    DataSet spect = dose;
    dose.insert(placement.begin(), placement.end());
    dose[0x3004000C] = decimals({0, 2, 4, 6, 8, 10});
    dose[0x3004000E] = decimals({0.001});
    EXPECT_TRUE(placed_at(open_one(dose), aligned({5, 4, 2}, {1, 2, 3})));
    EXPECT_EQ(open_one(dose)->info().slope, 0.001);

    spect[modality] = {"CS", "NM"};
    spect[0x00540022] = sequence({placement});
    spect[0x00180088] = decimals({-2});
    EXPECT_TRUE(placed_at(open_one(spect), aligned({5, 4, -2}, {1, 2, 3})));
}

TEST(Dicom, RefusesEveryCutOfAFile) {
    const Volume volume = random_volume({.type = int16, .size = {4, 4, 2}});
    DataSet data = multi_frame(volume);
    EXPECT_TRUE(refused_when_cut("a.dcm", file_bytes(data)));
    EXPECT_TRUE(refused_when_cut("a.dcm", file_bytes(data, deflated), 4));
    data[pixel_data] = compressed(volume, jpeg_ls);
    EXPECT_TRUE(refused_when_cut("a.dcm", file_bytes(data, jpeg_ls), 8));  // The delimiter holds no data.
}

TEST(Dicom, NamesTheBadFileOfASeries) {
    const ScratchFolder folder;
    const Volume volume = random_volume(int16);
    write_series(folder, volume);
    const std::string name = name_of_slice(2);
    const std::string whole = file_bytes(picture(volume, 2));
    for (const std::size_t lost : {10U, 100U, 200U}) {
        folder.write(name, whole.substr(0, whole.size() - lost));
        EXPECT_TRUE(blames(folder.path(), name, lost == 10 ? "truncated" : "")) << lost;
    }
    folder.write(name, whole.substr(0, 150));
    EXPECT_TRUE(has_note(open(folder.path()), "skipped " + name));

    folder.write(name, file_bytes(picture(random_volume({.type = int16, .size = {4, 4, 3}}), 2)));
    EXPECT_TRUE(blames(folder.path(), name, "differ in size"));
    EXPECT_EQ(open(folder.path(), {.series = "1-2"})->info().size, volume->info().size);

    DataSet video = picture(volume, 2);
    video[pixel_data] = compressed(slice_of(volume, 2), rle);
    folder.write(name, file_bytes(video, implicit_vr + ".4.102"));
    EXPECT_TRUE(blames(folder.path(), name, "unsupported codec"));
}

TEST(Dicom, RefusesDamagedStreamsInSilence) {
    const ScratchFolder folder;
    const Volume volume = random_volume({.type = uint16, .size = {32, 32, 1}});
    testing::internal::CaptureStderr();
    for (const std::string& syntax : {rle, jpeg_lossless, jpeg_ls, jpeg_2000}) {
        DataSet data = multi_frame(volume);
        data[pixel_data] = compressed(volume, syntax, 2);
        std::string& items = data[pixel_data].value;
        const std::size_t second = items.find(items.substr(0, 4), 20);
        DataSet halved = data;
        halved[pixel_data].value.erase(second, items.size() - 8 - second);
        EXPECT_TRUE(refused(folder.write("a.dcm", file_bytes(halved, syntax)), "damaged")) << syntax;
        data[rows] = word(33);
        EXPECT_TRUE(refused(folder.write("a.dcm", file_bytes(data, syntax)), syntax == rle ? "truncated" : "32x32"))
            << syntax;
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(Dicom, RefusesAbsurdHeaders) {
    const ScratchFolder folder;
    DataSet data = multi_frame(random_volume(uint16));
    data[rows] = data[columns] = word(65535);
    data[frame_count] = {"IS", "1000000"};
    EXPECT_TRUE(refused(folder.write("a.dcm", file_bytes(data)), "truncated"));
    data[frame_count] = {"IS", "99999999999"};
    EXPECT_TRUE(refused(folder.write("a.dcm", file_bytes(data)), "limit"));
    data[frame_count] = {"IS", "1A"};
    EXPECT_TRUE(refused(folder.write("a.dcm", file_bytes(data)), "NumberOfFrames"));

    std::string nested = file_bytes({});
    for (int level = 0; level < 100'000; ++level) {
        nested.append("\x08\0\x40\x11SQ\0\0\xFF\xFF\xFF\xFF\xFE\xFF\0\xE0\xFF\xFF\xFF\xFF", 20);
    }
    EXPECT_TRUE(refused(folder.write("a.dcm", nested), "nested too deeply"));
}

TEST(Dicom, ReportsItsProgress) {
    const ScratchFolder folder;
    write_series(folder, random_volume(int16));
    Progress progress;
    open_volume(folder.path(), {}, progress);
    EXPECT_EQ(progress.state().stage, "Reading DICOM slices");
    EXPECT_EQ(progress.state().fraction, 1);
}

}  // namespace
}  // namespace raylume::sample::dicom
