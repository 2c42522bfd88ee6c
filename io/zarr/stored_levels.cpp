#include "io/zarr/stored_levels.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "io/bulk/checks.h"
#include "io/zarr/image_metadata.h"
#include "scene/level_sizes.h"
#include "scene/pyramid.h"

namespace raylume::zarr {
namespace {

/// Takes the indices of a level to those of the opened one.
///
/// OME-Zarr places the centre of the first voxel, so a coarser level needs a translation of its own. Most writers give
/// none, and old ones no scale either; what they mean is that all levels begin at the same corner.
glm::dmat4 to_opened(const VolumeInfo& level, const VolumeInfo& opened) {
    const glm::dmat3 to_index = glm::inverse(glm::dmat3(opened.index_to_world));
    glm::dmat4 matrix(to_index * glm::dmat3(level.index_to_world));
    matrix[3] = glm::dvec4(to_index * glm::dvec3(level.index_to_world[3] - opened.index_to_world[3]), 1);
    const glm::dmat4 same_box = coarse_to_fine(level.size, opened.size);
    constexpr double negligible = 1e-3;
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(matrix[3][axis]) > negligible) continue;
        double& step = matrix[axis][axis];
        // Some writers scale every axis, though they reduce only x and y.
        if (std::abs(step - 1) < negligible || same_box[axis][axis] == 1) step = same_box[axis][axis];
        matrix[3][axis] = (step - 1) / 2;
    }
    return matrix;
}

std::shared_ptr<ChunkedVolume> open_level(const Node& image, std::size_t number, const std::string& path,
                                          const VolumeInfo& opened) {
    const Node array(image.folder() / path);
    if (!array.array()) return nullptr;
    ArrayLayout layout = read_array_layout(array);
    VolumeInfo stated{.type = layout.type};
    std::vector<AxisRole> roles = read_axes(image, array, stated);
    describe_image(image, number, roles, stated);
    check_volume_info(stated);
    if (stated.type != opened.type || stated.channels != opened.channels || stated.frames != opened.frames) {
        return nullptr;
    }
    VolumeInfo info = opened;
    info.size = stated.size;
    info.index_to_world *= to_opened(stated, opened);
    return std::make_shared<ChunkedVolume>(std::move(info), std::move(layout), std::move(roles));
}

}  // namespace

void link_coarser_levels(const Node& image, std::size_t number, const std::shared_ptr<ChunkedVolume>& opened) {
    constexpr std::size_t most_levels = 64;
    const std::vector<std::string> paths = level_paths(image);
    std::vector<std::shared_ptr<ChunkedVolume>> levels{opened};
    const auto link = [&] {
        for (std::size_t i = 0; i < levels.size(); ++i)
            levels[i]->set_coarser(i + 1 < levels.size() ? levels[i + 1] : nullptr);
    };
    while (++number < std::min(paths.size(), most_levels)) {
        try {
            if (auto level = open_level(image, number, paths[number], opened->info()))
                levels.push_back(std::move(level));
        } catch (const std::runtime_error&) {
            continue;  // What it would have shown is computed instead.
        }
    }
    link();
    const Levels serving = own_levels_of(opened);
    std::erase_if(levels, [&](const auto& level) { return std::count(serving.begin(), serving.end(), level) == 0; });
    link();
}

}  // namespace raylume::zarr
