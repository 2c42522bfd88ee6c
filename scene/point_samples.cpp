#include "scene/point_samples.h"

#include <cstring>
#include <vector>

namespace raylume {
namespace {

/// Points that are further apart than this are cheaper to read one by one than with all that lies between them.
constexpr std::int64_t longest_stride_in_a_row = 48;

}  // namespace

bool take_points(const VoxelSource& source, const Extent& size, const VoxelRegion& part, const RegionBuffer& out) {
    const Extent& source_size = source.info().size;
    const auto centre = [&](std::size_t axis, std::int64_t index) {
        return (2 * (part.first[axis] + index) + 1) * source_size[axis] / (2 * size[axis]);
    };
    std::vector<std::int64_t> columns;
    columns.reserve(static_cast<std::size_t>(part.size[0]));
    for (std::int64_t x = 0; x < part.size[0]; ++x) columns.push_back(centre(0, x));
    const std::size_t together = source_size[0] / size[0] > longest_stride_in_a_row ? 1 : columns.size();
    std::vector<std::byte> run(static_cast<std::size_t>(columns[together - 1] - columns[0] + 1) * out.voxel_bytes);

    VoxelRegion from{{}, {columns[together - 1] - columns[0] + 1, 1, 1}, part.channel, part.frame};
    bool exact = true;
    for (std::int64_t z = 0; z < part.size[2]; ++z) {
        for (std::int64_t y = 0; y < part.size[1]; ++y) {
            std::byte* to = out.at({part.first[0], part.first[1] + y, part.first[2] + z});
            from.first = {0, centre(1, y), centre(2, z)};
            for (std::size_t x = 0; x < columns.size(); ++x, to += out.voxel_bytes) {
                if (x == 0 || together == 1) {
                    from.first[0] = columns[x];
                    exact = source.read_quickly(from, run) && exact;
                }
                const auto place = static_cast<std::size_t>(columns[x] - from.first[0]);
                std::memcpy(to, &run[place * out.voxel_bytes], out.voxel_bytes);
            }
        }
    }
    return exact;
}

}  // namespace raylume
