#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "tests/io/volume_samples.h"

namespace raylume::sample {
namespace {
using enum VoxelType;

/// A header written by the byte offsets of the two standards.
struct NiftiFile {
    NiftiFile(const Volume& made, int nifti_version = 1, std::endian byte_order = std::endian::little)
        : two(nifti_version == 2),
          order(byte_order),
          header(two ? 544 : 352, '\0'),
          voxels(stored_bytes(made, "xyztc", order)) {
        const VolumeInfo& info = made->info();
        constexpr std::array<std::int16_t, 11> codes{2, 256, 512, 4, 768, 8, 1280, 1024, 0, 16, 64};
        put<std::int32_t>(header, 0, two ? 540 : 348, order);
        header.replace(two ? 4 : 344, 3, two ? "n+2" : "n+1");
        put(header, two ? 12 : 70, codes.at(static_cast<std::size_t>(info.type)), order);
        set_dim({5, info.size[0], info.size[1], info.size[2], info.frames, info.channels});
        if (two) {
            put<std::int64_t>(header, 168, 544, order);
        } else {
            put<float>(header, 108, 352, order);
        }
        const glm::dvec3 spacing = info.spacing();
        set_reals(76, 104, {1, spacing.x, spacing.y, spacing.z});
        to_ras = aligned({-1, -1, 1}) * info.index_to_world;
    }

    void set_dim(const std::vector<std::int64_t>& dim) {
        for (std::size_t i = 0; i < dim.size(); ++i) {
            two ? put(header, 16 + 8 * i, dim[i], order)
                : put(header, 40 + 2 * i, static_cast<std::int16_t>(dim[i]), order);
        }
    }

    void set_reals(std::size_t at_one, std::size_t at_two, const std::vector<double>& values) {
        for (std::size_t i = 0; i < values.size(); ++i) {
            two ? put(header, at_two + 8 * i, values[i], order)
                : put(header, at_one + 4 * i, static_cast<float>(values[i]), order);
        }
    }

    void set_code(std::size_t at_one, std::size_t at_two, std::int16_t code) {
        two ? put<std::int32_t>(header, at_two, code, order) : put(header, at_one, code, order);
    }

    NiftiFile& with_sform() {
        set_code(254, 348, 2);
        std::vector<double> rows;
        for (int row = 0; row < 3; ++row)
            rows.insert(rows.end(), {to_ras[0][row], to_ras[1][row], to_ras[2][row], to_ras[3][row]});
        set_reals(280, 400, rows);
        return *this;
    }

    NiftiFile& with_qform() {
        set_code(252, 344, 1);
        glm::dmat3 turn(to_ras);
        const double handedness = glm::determinant(turn) < 0 ? -1 : 1;
        turn = {glm::normalize(turn[0]), glm::normalize(turn[1]), glm::normalize(turn[2]) * handedness};
        glm::dquat q = glm::quat_cast(turn);
        if (q.w < 0) q = -q;
        set_reals(76, 104, {handedness});
        set_reals(256, 352, {q.x, q.y, q.z, to_ras[3].x, to_ras[3].y, to_ras[3].z});
        return *this;
    }

    [[nodiscard]] std::string bytes() const { return header + voxels; }

    bool two;
    std::endian order;
    std::string header;
    std::string voxels;
    glm::dmat4 to_ras{1};
};

class Nifti : public testing::Test {
protected:
    Source read(const NiftiFile& nifti) const { return open(folder, "a.nii", nifti.bytes()); }

    ScratchFolder folder;
    Volume volume = random_volume({.type = int16, .size = {5, 7, 6}, .index_to_world = aligned({2, 3, 4}, {5, 6, 7})});
    NiftiFile file{volume};
};

TEST_F(Nifti, KeepsEveryTypeByteOrderAndOrientationInBothVersionsAndForms) {
    for_each_form(types_but_half(), [&](const Volume& made, std::endian order) {
        for (const int version : {1, 2}) {
            EXPECT_TRUE(same_volume(read(NiftiFile(made, version, order).with_sform()), made)) << "sform " << version;
            EXPECT_TRUE(same_volume(read(NiftiFile(made, version, order).with_qform()), made)) << "qform " << version;
        }
    });
}

TEST_F(Nifti, PrefersTheSformThenTheQformThenTheVoxelSize) {
    EXPECT_TRUE(placed_at(read(file), aligned({2, 3, 4})));
    EXPECT_FALSE(read(file)->info().anatomical);

    // A third of a turn about the diagonal takes x to y, y to z and z to x.
    file.set_code(252, 0, 1);
    file.set_reals(256, 0, {0.5, 0.5, 0.5, 1, 2, 3});
    const glm::dmat4 turned{{0, -2, 0, 0}, {0, 0, 3, 0}, {-4, 0, 0, 0}, {-1, -2, 3, 1}};
    EXPECT_TRUE(placed_at(read(file), turned));
    EXPECT_TRUE(read(file)->info().anatomical);

    file.set_code(254, 0, 1);
    EXPECT_TRUE(placed_at(read(file), turned)) << "an sform of zeros";
    EXPECT_EQ(read(file)->info().notes.size(), 1U);
    EXPECT_TRUE(same_volume(read(file.with_sform()), volume));
}

TEST_F(Nifti, AVoxelSizeOfZeroIsUnknown) {
    file.set_reals(80, 0, {0, 0, 0});
    EXPECT_FALSE(read(file)->info().spacing_known);
    EXPECT_TRUE(placed_at(read(file), glm::dmat4(1)));
}

TEST_F(Nifti, AppliesASlopeUnlessItIsZeroOrNotFinite) {
    const double stored = value_at(volume, {1, 2, 3});
    file.set_reals(112, 0, {0.5, -1024});
    EXPECT_EQ(value_at(read(file), {1, 2, 3}), stored / 2 - 1024);
    for (const double slope : {0.0, std::nan("")}) {
        file.set_reals(112, 0, {slope, -1024});
        EXPECT_EQ(value_at(read(file), {1, 2, 3}), stored);
    }
}

TEST_F(Nifti, ReadsFramesAndChannels) {
    const Volume made = random_volume(float32, 2, 3);
    const std::string bytes = NiftiFile(made).bytes();
    EXPECT_TRUE(same_voxels(open(folder, "a.nii", bytes), made));
    EXPECT_TRUE(same_voxels(open(folder, "a.NII.GZ", gzip(bytes)), made));
}

TEST_F(Nifti, ReadsColourAndIgnoresItsSlope) {
    const Volume made = random_volume(uint8, 3, 2);
    NiftiFile colour(made);
    colour.set_dim({4});
    colour.set_reals(112, 0, {2, 5});
    put<std::int16_t>(colour.header, 70, 128);
    colour.voxels = stored_bytes(made, "cxyzt");
    const Source got = read(colour);
    EXPECT_TRUE(same_voxels(got, made));
    EXPECT_EQ(got->info().kind, VolumeKind::rgb);
    EXPECT_EQ(got->info().slope, 1);
}

TEST_F(Nifti, OpensAPairFromEitherFile) {
    file.with_sform().header.replace(344, 3, "ni1");
    put<float>(file.header, 108, 0);
    const std::string header = file.header.substr(0, 348);
    const std::filesystem::path files[] = {
        folder.write("a.HDR", header),          folder.write("a.Img", file.voxels),
        folder.write("b.hdr.gz", gzip(header)), folder.write("b.img.gz", gzip(file.voxels)),
        folder.write("c.hdr", header),          folder.write("c.img.gz", gzip(file.voxels))};
    for (const auto& path : files) EXPECT_TRUE(same_volume(open(path), volume)) << path;
    EXPECT_TRUE(refused(folder.write("d.hdr", header), "d.img is missing"));
    EXPECT_TRUE(refused(folder.write("e.img", file.voxels), "e.hdr is missing"));
}

TEST_F(Nifti, ReadsAnalyzeWithItsSpmOrigin) {
    NiftiFile analyze(volume, 1, std::endian::big);
    analyze.header.replace(344, 3, 3, '\0');
    analyze.set_reals(108, 0, {0});
    for (std::size_t axis = 0; axis < 3; ++axis) put<std::int16_t>(analyze.header, 253 + 2 * axis, 3, std::endian::big);
    folder.write("a.img", analyze.voxels);
    const Source got = open(folder, "a.hdr", analyze.header.substr(0, 348));
    EXPECT_EQ(got->info().format, "analyze");
    EXPECT_TRUE(same_voxels(got, volume));
    EXPECT_TRUE(placed_at(got, aligned({2, -3, 4}, {-4, 6, -8})));
    analyze.header.replace(253, 6, 6, '\0');
    EXPECT_TRUE(placed_at(open(folder, "a.hdr", analyze.header), aligned({2, -3, 4}, {-4, 9, -10}))) << "centred";
}

TEST_F(Nifti, KnowsALabelMapByItsIntentOrItsTable) {
    EXPECT_EQ(read(file)->info().kind, VolumeKind::scalar);
    NiftiFile intended = file;
    intended.set_code(68, 0, 1002);
    EXPECT_EQ(read(intended)->info().kind, VolumeKind::labels);

    file.header[348] = 1;
    put<std::int32_t>(file.header, 352, 16);
    put<std::int32_t>(file.header, 368, 400);
    file.header.resize(376);
    file.header += R"(<CaretExtension><VolumeInformation Index="0"><LabelTable>
        <Label Key="12" Red="1.0" Green="0.5" Blue="0" Alpha="1"><![CDATA[liver]]></Label></LabelTable></VolumeInformation></CaretExtension>)";
    file.header.resize(768);
    put<float>(file.header, 108, 768);
    const Source got = open(folder, "a.nii.gz", gzip(file.bytes()));
    EXPECT_TRUE(same_voxels(got, volume));
    EXPECT_EQ(got->info().kind, VolumeKind::labels);
    ASSERT_EQ(got->info().labels.size(), 1U);
    const LabelInfo& label = got->info().labels[0];
    EXPECT_EQ(std::tie(label.value, label.name, label.colour), std::tuple(12, "liver", glm::dvec3(1, 0.5, 0)));
}

TEST_F(Nifti, NamesWhatIsWrongWithAHeader) {
    const auto refused_with = [&](std::size_t offset, auto number, std::string_view cause) {
        std::string bytes = file.bytes();
        put(bytes, offset, number);
        return refused(folder.write("a.nii", bytes), cause);
    };
    EXPECT_TRUE(refused_with(0, 349, "not NIfTI"));
    EXPECT_TRUE(refused_with(40, std::int16_t{9}, "dim[0] is 9"));
    EXPECT_TRUE(refused_with(44, std::int16_t{-7}, "a size is -7"));
    EXPECT_TRUE(refused_with(44, std::int16_t{32767}, "truncated"));
    EXPECT_TRUE(refused_with(70, std::int16_t{1536}, "datatype 1536"));
    EXPECT_TRUE(refused_with(108, NAN, "vox_offset"));
    EXPECT_TRUE(refused_with(108, 1e15F, "truncated"));
    EXPECT_TRUE(refused_with(254, std::int16_t{1}, "singular"));
    NiftiFile huge(volume, 2);
    huge.set_dim({3, 1 << 24, 1 << 24, 1 << 24});
    EXPECT_TRUE(refused(folder.write("a.nii", huge.bytes()), "overflow"));
    huge.set_dim({3, 1 << 14, 1 << 14, 1 << 14});
    EXPECT_TRUE(refused(folder.write("a.nii.gz", gzip(huge.bytes())), "truncated"));
    EXPECT_TRUE(refused_when_cut("a.nii", file.bytes()));
    EXPECT_TRUE(refused_when_cut("a.nii.gz", gzip(file.bytes())));
}

}  // namespace
}  // namespace raylume::sample
