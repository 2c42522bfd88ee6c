#include <cmath>
#include <glm/trigonometric.hpp>

#include "tests/io/volume_samples.h"

namespace raylume::sample {
namespace {
using enum VoxelType;

struct MrcFile {
    MrcFile(const Volume& made, int mode, std::endian byte_order = std::endian::little)
        : order(byte_order), bytes(std::string(1024, '\0') + stored_bytes(made, "cxyzt", order)) {
        const VolumeInfo& info = made->info();
        set<int>(0, {static_cast<int>(info.size[0]), static_cast<int>(info.size[1]),
                     static_cast<int>(info.size[2] * info.frames), mode});
        set<int>(28, {10, 20, 3});
        set<float>(40, {5, 40, 9, 90, 90, 90});
        set<int>(64, {1, 2, 3});
        bytes.replace(208, 6, order == std::endian::big ? "MAP \x11\x11" : "MAP DD");
    }

    template <typename Number>
    MrcFile& set(std::size_t offset, std::initializer_list<Number> numbers) {
        for (const Number number : numbers) {
            put(bytes, offset, number, order);
            offset += 4;
        }
        return *this;
    }

    std::endian order;
    std::string bytes;
};

class Mrc : public testing::Test {
protected:
    Source read(const MrcFile& mrc) const { return open(folder, "a.mrc", mrc.bytes); }

    ScratchFolder folder;
    Volume volume = random_volume(int16);
    MrcFile file{volume, 1};
};

// The format cannot flip an axis, so it has 6 orientations.
TEST_F(Mrc, KeepsEveryModeByteOrderAndAxisOrder) {
    const std::tuple<int, VoxelType, int> modes[] = {{0, int8, 1},    {1, int16, 1},  {2, float32, 1},  {3, int16, 2},
                                                     {4, float32, 2}, {6, uint16, 1}, {12, float16, 1}, {16, uint8, 3}};
    const glm::dmat4 edges = aligned({0.5, 2, 3});
    for (const auto& [mode, type, channels] : modes) {
        for (const std::endian order : byte_orders) {
            std::array axes{0, 1, 2};
            do {
                const glm::dmat4 matrix{edges[axes[0]], edges[axes[1]], edges[axes[2]],
                                        edges[axes[0]] * -2.0 + edges[axes[1]] * 3.0 + edges[axes[2]] * 4.0 + edges[3]};
                const Volume made =
                    random_volume({.type = type, .size = {5, 7, 6}, .channels = channels, .index_to_world = matrix});
                MrcFile mrc(made, mode, order);
                mrc.set<int>(16, {-2, 3, 4}).set<int>(64, {axes[0] + 1, axes[1] + 1, axes[2] + 1});
                ASSERT_TRUE(same_volume(read(mrc), made)) << "mode " << mode;
                ASSERT_TRUE(same_volume(open(folder, "a.ccp4.gz", gzip(mrc.set<int>(212, {0}).bytes)), made))
                    << "no stamp";
            } while (std::ranges::next_permutation(axes).found);
        }
    }
}

TEST_F(Mrc, TheOriginReplacesTheStartIndices) {
    const Source got = read(file.set<int>(16, {1, 1, 1}).set<float>(196, {0, -8, 2.5}));
    EXPECT_TRUE(placed_at(got, aligned({0.5, 2, 3}, {0, -8, 2.5})));
    EXPECT_EQ(got->info().length_unit, "Å");
}

TEST_F(Mrc, ASkewedCellHasItsAnglesWithAAlongXAndBInThePlane) {
    const glm::dmat4 matrix = read(file.set<float>(52, {70, 100, 120}))->info().index_to_world;
    const auto angle = [&](int a, int b) {
        return glm::degrees(std::acos(glm::dot(glm::normalize(matrix[a]), glm::normalize(matrix[b]))));
    };
    EXPECT_NEAR(angle(1, 2), 70, 1e-9);
    EXPECT_NEAR(angle(0, 2), 100, 1e-9);
    EXPECT_NEAR(angle(0, 1), 120, 1e-9);
    EXPECT_NEAR(glm::length(matrix[2]), 3, 1e-9);
    EXPECT_EQ(matrix[0], glm::dvec4(0.5, 0, 0, 0));
    EXPECT_EQ(matrix[1].z, 0);
    EXPECT_GT(matrix[2].z, 0);
}

TEST_F(Mrc, BytesAreUnsignedInOldAndInImodFiles) {
    MrcFile bytes(random_volume(uint8), 0);
    EXPECT_EQ(read(MrcFile(bytes).set<int>(208, {0}))->info().type, uint8);
    EXPECT_EQ(read(bytes.set<int>(152, {1146047817, 4}))->info().type, uint8);
    EXPECT_EQ(read(bytes.set<int>(152, {1146047817, 5}))->info().type, int8);
}

TEST_F(Mrc, PassesTheExtendedHeaderAndFlagsAMissingCell) {
    file.set<int>(92, {160}).set<float>(40, {0, 0, 0, 0, 0, 0}).bytes.insert(1024, 160, 'x');
    EXPECT_TRUE(same_volume(read(file), volume));
    EXPECT_FALSE(read(file)->info().spacing_known);
}

TEST_F(Mrc, AStackOfVolumesIsATimeSeries) {
    const Volume made = random_volume(float32, 1, 3);
    EXPECT_TRUE(same_voxels(read(MrcFile(made, 2).set<int>(36, {6}).set<int>(88, {401})), made));
}

TEST_F(Mrc, NamesWhatIsWrongWithAHeader) {
    const auto saved = [&](const MrcFile& mrc) { return folder.write("a.map", mrc.bytes); };
    EXPECT_TRUE(refused(saved(MrcFile(file).set<int>(12, {101})), "mode 101"));
    EXPECT_TRUE(refused(saved(MrcFile(file).set<int>(4, {-1})), "outside the limits"));
    EXPECT_TRUE(refused(saved(MrcFile(file).set<int>(64, {1, 1, 3})), "axis order"));
    EXPECT_TRUE(refused(saved(MrcFile(file).set<int>(92, {-4})), "extended header"));
    EXPECT_TRUE(refused(saved(MrcFile(file).set<float>(52, {10, 10, 170})), "no cell has the angles"));
    EXPECT_TRUE(refused(folder.write("a.map", std::string(2000, 'x')), "not MRC"));
    EXPECT_TRUE(refused_when_cut("a.rec", file.bytes));
}

}  // namespace
}  // namespace raylume::sample
