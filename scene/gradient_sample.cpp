#include "scene/gradient_sample.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "scene/large_volume.h"
#include "scene/survey.h"

namespace raylume {
namespace {

constexpr std::int64_t most_probes = 2048;
constexpr std::int64_t gradient_probe_length = 64;

/// Of a piece of a row at `first` and one voxel more at each end. Past the volume's faces the values are held.
std::vector<double> padded_row(const Layer& layer, Extent first, std::int64_t length) {
    const Extent& size = layer.voxels->info().size;
    for (const std::size_t axis : {1, 2}) first[axis] = std::clamp<std::int64_t>(first[axis], 0, size[axis] - 1);
    const std::int64_t low = std::max<std::int64_t>(first[0] - 1, 0);
    const std::int64_t end = std::min(first[0] + length + 1, size[0]);
    std::vector<double> row =
        read_layer_values(layer, {{low, first[1], first[2]}, {end - low, 1, 1}, layer.channel, layer.frame});
    if (first[0] == 0) row.insert(row.begin(), double{row.front()});
    if (first[0] + length == size[0]) row.push_back(row.back());
    return row;
}

struct Probe {
    Extent first{};
    std::int64_t length = 0;
    std::int64_t weight = 1;
};

std::vector<Probe> scattered_probes(const Extent& size) {
    const std::int64_t per_row = (size[0] + gradient_probe_length - 1) / gradient_probe_length;
    const std::int64_t stride = (per_row * size[1] * size[2] + most_probes - 1) / most_probes;
    std::vector<Probe> probes;
    for (const VoxelRegion& piece : spread_probes({.size = size}, gradient_probe_length, stride)) {
        probes.push_back({piece.first, piece.size[0]});
    }
    return probes;
}

/// Rows that keep clear of their patch's sides if they can, since other chunks lie beyond.
std::vector<Probe> probes_in_patches(const Survey& survey) {
    constexpr std::int64_t rows_per_patch = 8;
    std::vector<Probe> probes;
    for (const Survey::Patch& patch : survey.patches) {
        const auto& [first, size] = patch.slices;
        const std::int64_t margin = size[0] > 2 ? 1 : 0;
        for (std::int64_t row = 1; row <= rows_per_patch; ++row) {
            probes.push_back({{first[0] + margin, first[1] + row * size[1] / (rows_per_patch + 1), first[2]},
                              size[0] - 2 * margin,
                              std::llround(patch.voxels / static_cast<double>(rows_per_patch * size[0])) + 1});
        }
    }
    return probes;
}

}  // namespace

ValueSample sample_gradients(const Layer& layer, Progress& progress) {
    const VolumeInfo& info = layer.voxels->info();
    const std::vector<Probe> probes = is_large(info) && decodes_in_chunks(info)
                                          ? probes_in_patches(survey_of(layer, progress))
                                          : scattered_probes(info.size);
    const glm::dmat3 to_world = glm::transpose(glm::inverse(glm::dmat3(index_to_world(layer))));
    std::vector<std::vector<ValueSample::Entry>> parts(probes.size());
    progress.begin("Looking at the gradients", probes.size());
    const auto read = [&](std::size_t probe) {
        const Extent& first = probes[probe].first;
        const auto row = [&](std::int64_t y, std::int64_t z) {
            return padded_row(layer, {first[0], first[1] + y, first[2] + z}, probes[probe].length);
        };
        const std::array rows{row(0, 0), row(-1, 0), row(1, 0), row(0, -1), row(0, 1)};
        for (std::size_t i = 1; i + 1 < rows[0].size(); ++i) {
            const glm::dvec3 across(rows[0][i + 1] - rows[0][i - 1], rows[2][i] - rows[1][i], rows[4][i] - rows[3][i]);
            const double magnitude = glm::length(to_world * across / 2.0);
            if (std::isfinite(magnitude)) parts[probe].push_back({magnitude, probes[probe].weight});
        }
    };
    if (const std::exception_ptr failure = for_each_readable(probes.size(), read, progress)) {
        std::rethrow_exception(failure);
    }
    std::vector<ValueSample::Entry> magnitudes;
    for (const auto& part : parts) magnitudes.insert(magnitudes.end(), part.begin(), part.end());
    return ValueSample(std::move(magnitudes));
}

}  // namespace raylume
