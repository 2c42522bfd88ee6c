#pragma once
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "scene/memory_volume.h"
#include "scene/open_options.h"
#include "tests/support/files.h"

/// Made-up volumes, and what it takes to put them into files without the product's own writers.
namespace raylume::sample {

using Volume = std::shared_ptr<MemoryVolume>;
using Source = std::shared_ptr<const VoxelSource>;
using test::ScratchFolder;

inline constexpr std::array byte_orders{std::endian::little, std::endian::big};

std::vector<VoxelType> all_types();
std::vector<VoxelType> types_but_half();

/// Every order and direction of the three axes, with unequal steps and an origin off zero.
std::vector<glm::dmat4> all_orientations();

/// Seeded voxels that use the whole width of their type, and are finite.
Volume random_volume(VolumeInfo info);
Volume random_volume(VoxelType type, std::int64_t channels = 1, std::int64_t frames = 1);

/// Calls `check` for each type, byte order and orientation, until one fails.
void for_each_form(const std::vector<VoxelType>& types, const std::function<void(const Volume&, std::endian)>& check);

/// The voxels with their axes in the order of `axes`, letters from "xyzct", fastest first.
std::string stored_bytes(const Volume& volume, std::string_view axes = "cxyzt",
                         std::endian order = std::endian::little);
std::string stored_text(const Volume& volume, std::string_view axes = "cxyzt");

/// Writes a number into a binary header, which grows if it has to.
template <typename Number>
void put(std::string& bytes, std::size_t offset, Number number, std::endian order = std::endian::little) {
    bytes.resize(std::max(bytes.size(), offset + sizeof number));
    char* const field = bytes.data() + offset;
    std::memcpy(field, &number, sizeof number);
    if (order != std::endian::native) std::reverse(field, field + sizeof number);
}

std::string gzip(std::string_view bytes);
std::string zlib(std::string_view bytes);
std::string replaced(std::string text, std::string_view from, std::string_view to);

Source open(const std::filesystem::path& path, const OpenOptions& options = {});

/// Saves the bytes under `name`, and opens them.
Source open(const ScratchFolder& folder, const std::string& name, std::string_view bytes,
            const OpenOptions& options = {});

/// Compares type, sizes and every voxel, read whole and in boxes.
testing::AssertionResult same_voxels(const Source& got, const Source& expected);
testing::AssertionResult placed_at(const Source& got, const glm::dmat4& expected, double tolerance = 1e-5);
testing::AssertionResult same_volume(const Source& got, const Source& expected);

/// Opening must fail with a FileError that names the file and contains `cause`.
testing::AssertionResult refused(const std::filesystem::path& path, std::string_view cause,
                                 const OpenOptions& options = {});

/// Each shorter form of the file, from none of it to all but its last `spare` bytes, must be refused.
testing::AssertionResult refused_when_cut(const std::string& name, std::string_view bytes, std::size_t spare = 0);

glm::dmat4 aligned(const glm::dvec3& spacing, const glm::dvec3& origin = glm::dvec3(0));

/// A value after slope and intercept.
double value_at(const Source& source, const Extent& index, std::int64_t channel = 0, std::int64_t frame = 0);

}  // namespace raylume::sample
