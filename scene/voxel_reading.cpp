#include "scene/voxel_reading.h"

#include <glm/matrix.hpp>
#include <glm/vector_relational.hpp>

namespace raylume {
namespace {

long double value_of(const VoxelSource& voxels, const VoxelRegion& voxel) {
    const VolumeInfo& info = voxels.info();
    return visit_type(info.type, [&]<typename Stored>(Stored stored) {
        voxels.read(voxel, std::as_writable_bytes(std::span(&stored, 1)));
        using Exact = std::conditional_t<std::is_integral_v<Stored>, long double, double>;
        return static_cast<long double>(static_cast<Exact>(stored)) * info.slope + info.intercept;
    });
}

}  // namespace

std::vector<VoxelReading> read_voxels_at(const Scene& scene, const glm::dvec3& point) {
    std::vector<VoxelReading> readings;
    for (std::size_t i = 0; i < scene.volumes.size(); ++i) {
        const Layer& layer = scene.volumes[i];
        const auto [x, y, z] = layer.voxels->info().size;
        const glm::dvec3 size(x, y, z);
        const glm::dmat4 to_world = index_to_world(layer);
        const glm::dvec3 place = glm::inverse(glm::dmat3(to_world)) * (point - glm::dvec3(to_world[3])) + 0.5;
        // A point on the volume's side, such as a pick gives, belongs to it in spite of rounding.
        const bool inside = glm::all(glm::lessThan(glm::abs(place - size / 2.0), size / 2.0 + 1e-6));
        if (!layer.visible || !inside) continue;

        const glm::vec<3, std::int64_t> index(glm::clamp(place, glm::dvec3(0), size - 1.0));
        VoxelReading& reading = readings.emplace_back(VoxelReading{i, {index.x, index.y, index.z}});
        for (int part = 0; part < (layer.kind == VolumeKind::rgb ? 3 : 1); ++part) {
            reading.values.push_back(
                value_of(*layer.voxels, {reading.index, {1, 1, 1}, layer.channel + part, layer.frame}));
        }
    }
    return readings;
}

}  // namespace raylume
