#include "tests/io/volume_samples.h"

#include <fmt/format.h>
#include <libdeflate.h>

#include <random>

#include "io/open_volume.h"

namespace raylume::sample {
namespace {

std::string compress(std::string_view bytes, decltype(&libdeflate_gzip_compress) wrap) {
    libdeflate_compressor* const compressor = libdeflate_alloc_compressor(1);
    std::string packed(libdeflate_gzip_compress_bound(compressor, bytes.size()), '\0');
    packed.resize(wrap(compressor, bytes.data(), bytes.size(), packed.data(), packed.size()));
    libdeflate_free_compressor(compressor);
    return packed;
}

std::vector<std::byte> region_of(const Source& source, const VoxelRegion& region) {
    std::vector<std::byte> bytes(static_cast<std::size_t>(voxel_count(region.size)) * size_of(source->info().type));
    source->read(region, bytes);
    return bytes;
}

std::string shape_of(const VolumeInfo& info) {
    return fmt::format("{} {}, {} channels, {} frames", name_of(info.type), fmt::join(info.size, "x"), info.channels,
                       info.frames);
}

}  // namespace

std::vector<VoxelType> types_but_half() {
    using enum VoxelType;
    return {uint8, int8, uint16, int16, uint32, int32, uint64, int64, float32, float64};
}

std::vector<VoxelType> all_types() {
    std::vector<VoxelType> types = types_but_half();
    types.push_back(VoxelType::float16);
    return types;
}

std::vector<glm::dmat4> all_orientations() {
    std::vector<glm::dmat4> matrices;
    const glm::dvec3 steps(0.5, 1.25, 3);
    std::array world_axes{0, 1, 2};
    do {
        for (int flips = 0; flips < 8; ++flips) {
            glm::dmat4 matrix(0);
            int axis = 0;
            for (const int world_axis : world_axes) {
                matrix[axis][world_axis] = (flips >> axis & 1) != 0 ? -steps[axis] : steps[axis];
                ++axis;
            }
            matrix[3] = {-10.5, 20.25, 7, 1};
            matrices.push_back(matrix);
        }
    } while (std::ranges::next_permutation(world_axes).found);
    return matrices;
}

Volume random_volume(VolumeInfo info) {
    auto volume = std::make_shared<MemoryVolume>(std::move(info));
    std::mt19937_64 random(volume->bytes().size());
    visit_type(volume->info().type, [&]<typename Voxel>(Voxel voxel) {
        for (std::size_t at = 0; at < volume->bytes().size(); at += sizeof voxel) {
            if constexpr (std::is_floating_point_v<Voxel>) {
                voxel = std::uniform_real_distribution<Voxel>(-1000, 1000)(random);
            } else if constexpr (std::is_integral_v<Voxel>) {
                voxel = static_cast<Voxel>(random());
            } else {
                voxel.bits = static_cast<std::uint16_t>(random() & 0xBFFFU);
            }
            std::memcpy(&volume->bytes()[at], &voxel, sizeof voxel);
        }
    });
    return volume;
}

Volume random_volume(VoxelType type, std::int64_t channels, std::int64_t frames) {
    return random_volume({.type = type, .size = {5, 7, 6}, .channels = channels, .frames = frames});
}

void for_each_form(const std::vector<VoxelType>& types, const std::function<void(const Volume&, std::endian)>& check) {
    const std::vector<glm::dmat4> matrices = all_orientations();
    ASSERT_EQ(matrices.size(), 48U);
    for (const VoxelType type : types) {
        for (const std::endian order : byte_orders) {
            for (std::size_t i = 0; i < matrices.size() && !testing::Test::HasFailure(); ++i) {
                SCOPED_TRACE(fmt::format("{}, {}-endian, orientation {}", name_of(type),
                                         order == std::endian::big ? "big" : "little", i));
                check(random_volume({.type = type, .size = {3, 4, 5}, .index_to_world = matrices[i]}), order);
            }
        }
    }
}

std::string stored_bytes(const Volume& volume, std::string_view axes, std::endian order) {
    const VolumeInfo& info = volume->info();
    const std::array sizes{info.size[0], info.size[1], info.size[2], info.channels, info.frames};
    const std::size_t width = size_of(info.type);
    std::string bytes(volume->bytes().size(), '\0');
    for (std::size_t at = 0; at < bytes.size(); at += width) {
        std::array<std::int64_t, 5> index{};
        auto rest = static_cast<std::int64_t>(at / width);
        for (const char letter : axes) {
            const std::size_t axis = std::string_view("xyzct").find(letter);
            index.at(axis) = rest % sizes.at(axis);
            rest /= sizes.at(axis);
        }
        const auto voxel = static_cast<std::size_t>((index[2] * sizes[1] + index[1]) * sizes[0] + index[0]);
        std::memcpy(&bytes[at], &volume->bytes(index[3], index[4])[voxel * width], width);
        if (order != std::endian::native) std::reverse(&bytes[at], &bytes[at] + width);
    }
    return bytes;
}

std::string stored_text(const Volume& volume, std::string_view axes) {
    const std::string bytes = stored_bytes(volume, axes, std::endian::native);
    std::string text;
    visit_type(volume->info().type, [&]<typename Voxel>(Voxel voxel) {
        if constexpr (std::is_arithmetic_v<Voxel>) {
            for (std::size_t i = 0; i < bytes.size() / sizeof voxel; ++i) {
                std::memcpy(&voxel, &bytes[i * sizeof voxel], sizeof voxel);
                text += fmt::format("{}{}", i == 0 ? "" : i % 9 == 0 ? "\n" : " ", +voxel);
            }
        }
    });
    return text;
}

std::string gzip(std::string_view bytes) { return compress(bytes, libdeflate_gzip_compress); }
std::string zlib(std::string_view bytes) { return compress(bytes, libdeflate_zlib_compress); }

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    EXPECT_NE(text.find(from), std::string::npos) << from;
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

Source open(const std::filesystem::path& path, const OpenOptions& options) {
    Progress progress;
    return open_volume(path, options, progress);
}

Source open(const ScratchFolder& folder, const std::string& name, std::string_view bytes, const OpenOptions& options) {
    std::filesystem::remove(folder / name);  // Overwriting makes some file systems wait for the disk.
    return open(folder.write(name, bytes), options);
}

testing::AssertionResult same_voxels(const Source& got, const Source& expected) {
    const VolumeInfo& info = expected->info();
    if (shape_of(got->info()) != shape_of(info)) {
        return testing::AssertionFailure() << "got " << shape_of(got->info()) << ", not " << shape_of(info);
    }
    std::minstd_rand random(7);
    for (std::int64_t grid = 0; grid < info.channels * info.frames; ++grid) {
        // Cut along none of the axes, then along each set of them.
        for (unsigned cut = 0; cut < 8; ++cut) {
            VoxelRegion region{{}, info.size, grid % info.channels, grid / info.channels};
            for (unsigned axis = 0; axis < 3; ++axis) {
                if ((cut >> axis & 1U) == 0) continue;
                using Between = std::uniform_int_distribution<std::int64_t>;
                region.size.at(axis) = Between(1, info.size.at(axis))(random);
                region.first.at(axis) = Between(0, info.size.at(axis) - region.size.at(axis))(random);
            }
            if (region_of(got, region) == region_of(expected, region)) continue;
            return testing::AssertionFailure()
                   << fmt::format("the {} voxels at {} of channel {}, frame {} differ", fmt::join(region.size, "x"),
                                  fmt::join(region.first, ","), region.channel, region.frame);
        }
    }
    return testing::AssertionSuccess();
}

testing::AssertionResult placed_at(const Source& got, const glm::dmat4& expected, double tolerance) {
    for (int column = 0; column < 4; ++column) {
        const glm::dvec4 a = got->info().index_to_world[column];
        const glm::dvec4 b = expected[column];
        if (glm::distance(a, b) <= tolerance) continue;
        return testing::AssertionFailure()
               << fmt::format("column {} is {} {} {}, not {} {} {}", column, a.x, a.y, a.z, b.x, b.y, b.z);
    }
    return testing::AssertionSuccess();
}

testing::AssertionResult same_volume(const Source& got, const Source& expected) {
    const testing::AssertionResult voxels = same_voxels(got, expected);
    return voxels ? placed_at(got, expected->info().index_to_world) : voxels;
}

testing::AssertionResult refused(const std::filesystem::path& path, std::string_view cause,
                                 const OpenOptions& options) {
    try {
        open(path, options);
    } catch (const FileError& error) {
        const std::string_view message = error.what();
        const std::string name = path.string() + ": ";
        if (message.starts_with(name) && message.find(cause, name.size()) != std::string_view::npos)
            return testing::AssertionSuccess();
        return testing::AssertionFailure() << "the message is: " << message;
    }
    return testing::AssertionFailure() << path << " was opened";
}

testing::AssertionResult refused_when_cut(const std::string& name, std::string_view bytes, std::size_t spare) {
    const ScratchFolder folder;
    const std::filesystem::path file = folder.write(name, bytes);
    open(file);
    for (std::size_t length = bytes.size() - spare; length-- > 0;) {
        std::filesystem::resize_file(file, length);
        testing::AssertionResult result = refused(file, "");
        if (!result) return result << " when cut to " << length << " of " << bytes.size() << " bytes";
    }
    return testing::AssertionSuccess();
}

glm::dmat4 aligned(const glm::dvec3& spacing, const glm::dvec3& origin) {
    return {{spacing.x, 0, 0, 0}, {0, spacing.y, 0, 0}, {0, 0, spacing.z, 0}, glm::dvec4(origin, 1)};
}

double value_at(const Source& source, const Extent& index, std::int64_t channel, std::int64_t frame) {
    const VolumeInfo& info = source->info();
    return visit_type(info.type, [&](auto voxel) {
        source->read({index, {1, 1, 1}, channel, frame}, std::as_writable_bytes(std::span(&voxel, 1)));
        return static_cast<double>(voxel) * info.slope + info.intercept;
    });
}

}  // namespace raylume::sample
