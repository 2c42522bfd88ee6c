// The test of texture filtering, on volumes that reach the device as a scene's do.
#include <fmt/format.h>

#include <glm/gtc/packing.hpp>
#include <random>

#include "api/selftest/checks.h"
#include "render/frame_settings.h"
#include "render/stopwatch.h"
#include "scene/memory_volume.h"

namespace raylume::selftest {
namespace {

constexpr Extent size{19, 13, 11};
constexpr std::size_t samples_between_centres = 1 << 14;

/// Fills the volume with noise, over the whole range of an integer type, and returns the values.
template <typename Voxel>
std::vector<double> fill_with_noise(MemoryVolume& volume, std::mt19937_64& random) {
    std::vector<double> values;
    for (Voxel& voxel : volume.voxels<Voxel>()) {
        const double real = std::uniform_real_distribution(-1000.0, 1000.0)(random);
        if constexpr (std::is_same_v<Voxel, Half>) {
            voxel = Half{glm::packHalf1x16(static_cast<float>(real))};
        } else if constexpr (std::is_integral_v<Voxel>) {
            voxel = static_cast<Voxel>(random());
        } else {
            voxel = static_cast<Voxel>(real);
        }
        values.push_back(static_cast<double>(voxel));
    }
    return values;
}

/// Each voxel's centre in storage order, then places between them and up to a voxel outside the box.
std::vector<glm::vec4> sample_positions(std::mt19937_64& random) {
    std::vector<glm::vec4> positions;
    for (std::int64_t i = 0; i < voxel_count(size); ++i) {
        const glm::vec3 index(i % size[0], i / size[0] % size[1], i / size[0] / size[1]);
        positions.emplace_back(index + 0.5F, 0);
    }
    for (std::size_t i = 0; i < samples_between_centres; ++i) {
        glm::vec4& position = positions.emplace_back(0);
        for (int axis = 0; axis < 3; ++axis) {
            position[axis] = std::uniform_real_distribution(-1.0F, static_cast<float>(size.at(axis)) + 1)(random);
        }
    }
    return positions;
}

double exact_trilinear(const std::vector<double>& values, const glm::vec4& position) {
    double sum = 0;
    for (unsigned corner = 0; corner < 8; ++corner) {
        double weight = 1;
        std::int64_t index = 0;
        for (int axis = 2; axis >= 0; --axis) {
            const double place = position[axis] - 0.5;
            const double voxel = std::floor(place) + (corner >> axis & 1U);
            weight *= 1 - std::abs(place - voxel);
            index = index * size.at(axis) + std::clamp<std::int64_t>(std::lround(voxel), 0, size.at(axis) - 1);
        }
        sum += weight * values[static_cast<std::size_t>(index)];
    }
    return sum;
}

void check_type(VoxelType type, Device& device, Probes& probes, SelftestResult& result) {
    std::mt19937_64 random(static_cast<unsigned>(type));
    const auto volume = std::make_shared<MemoryVolume>(VolumeInfo{.type = type, .size = size});
    const std::vector<double> values =
        visit_type(type, [&]<typename Voxel>(Voxel) { return fill_with_noise<Voxel>(*volume, random); });
    const std::vector<glm::vec4> positions = sample_positions(random);

    const Layer layer{.voxels = volume};
    Progress unwatched;
    Texels texels(layer, unwatched);
    rays::Frame frame{};
    frame.layers[0] = layer_grid(layer);
    std::vector<float> fetched(positions.size());
    result.device_ms += probes.filter(*device.upload(texels, frame), frame, positions, fetched);

    std::vector<double> expected(positions.size());
    result.cpu_ms += milliseconds_of([&] {
        std::ranges::transform(positions, expected.begin(), [&](const auto& p) { return exact_trilinear(values, p); });
    });
    const auto [least, greatest] = std::ranges::minmax(values);
    double at_centres = 0;
    double anywhere = 0;
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const double found = fetched[i] * texels.meaning().scale + texels.meaning().offset;
        anywhere = std::max(anywhere, error_between(found, expected[i]) / (greatest - least));
        if (i < values.size()) at_centres = anywhere;
    }
    // At a centre no weight is rounded, so the bar is higher: it finds 16-bit voxels that are kept in 8 bits.
    constexpr double stricter_at_centres = 64;
    record(result, name_of(type), std::max(anywhere, at_centres * stricter_at_centres));
}

}  // namespace

void check_filtering(Device& device, Probes& probes, SelftestResult& result) {
    // Texture units keep 8 bits of each of the three weights, and some round the result to the voxel's own type.
    result.tolerance = 4.0 / 256;
    for (int type = 0; type <= static_cast<int>(VoxelType::float64); ++type) {
        check_type(static_cast<VoxelType>(type), device, probes, result);
    }
}

}  // namespace raylume::selftest
