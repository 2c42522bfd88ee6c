#include "app/viewer/preview.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <utility>

#include "api/backends.h"
#include "scene/default_camera.h"
#include "scene/host_limits.h"
#include "scene/large_volume.h"
#include "scene/memory_volume.h"
#include "scene/value_sample.h"

namespace raylume::viewer {
namespace {

/// A coarse level, where rows that are scattered over the volume would each cost a chunk.
std::shared_ptr<const VoxelSource> coarse_copy(const Layer& layer, std::int64_t edge, const Progress& progress) {
    const std::shared_ptr<const VoxelSource> level = levels_of(layer.voxels, edge, layer.kind).back();
    const VolumeInfo& info = level->info();
    const auto copy = std::make_shared<MemoryVolume>(VolumeInfo{.type = info.type,
                                                                .size = info.size,
                                                                .channels = layer.kind == VolumeKind::rgb ? 3 : 1,
                                                                .index_to_world = info.index_to_world,
                                                                .slope = info.slope,
                                                                .intercept = info.intercept});
    for (std::int64_t channel = 0; channel < copy->info().channels; ++channel) {
        progress.throw_if_cancelled();
        level->read_quickly({{}, info.size, layer.channel + channel, layer.frame}, copy->bytes(channel, 0));
    }
    return copy;
}

}  // namespace

std::shared_ptr<const VoxelSource> reduced_copy(const Layer& layer, std::int64_t edge, Progress& progress) {
    const VolumeInfo& whole = layer.voxels->info();
    if (is_large(whole) && decodes_in_chunks(whole)) return coarse_copy(layer, edge, progress);
    const Extent size{std::min(whole.size[0], edge), std::min(whole.size[1], edge), std::min(whole.size[2], edge)};
    const glm::dvec3 stride =
        glm::dvec3(whole.size[0], whole.size[1], whole.size[2]) / glm::dvec3(size[0], size[1], size[2]);
    const auto copy = std::make_shared<MemoryVolume>(
        VolumeInfo{.type = whole.type,
                   .size = size,
                   .channels = layer.kind == VolumeKind::rgb ? 3 : 1,
                   .index_to_world = glm::scale(glm::translate(whole.index_to_world, (stride - 1.0) / 2.0), stride),
                   .slope = whole.slope,
                   .intercept = whole.intercept});

    const auto nearest = [&](std::size_t axis, std::int64_t index) {
        return (2 * index + 1) * whole.size[axis] / (2 * size[axis]);
    };
    const auto voxel_bytes = static_cast<std::int64_t>(size_of(whole.type));
    tbb::parallel_for(std::int64_t{0}, size[2], [&](std::int64_t z) {
        std::vector<std::byte> row(static_cast<std::size_t>(whole.size[0] * voxel_bytes));
        for (std::int64_t channel = 0; channel < copy->info().channels; ++channel) {
            std::byte* out = copy->bytes(channel, 0).data() + z * size[1] * size[0] * voxel_bytes;
            for (std::int64_t y = 0; y < size[1]; ++y) {
                progress.throw_if_cancelled();
                layer.voxels->read(
                    {{0, nearest(1, y), nearest(2, z)}, {whole.size[0], 1, 1}, layer.channel + channel, layer.frame},
                    row);
                for (std::int64_t x = 0; x < size[0]; ++x)
                    out = std::copy_n(row.data() + nearest(0, x) * voxel_bytes, voxel_bytes, out);
            }
        }
    });
    return copy;
}

Image draw_preview(Layer layer, std::shared_ptr<const VoxelSource> reduced, Mode mode, const Camera& camera, int side,
                   Progress& progress) {
    layer.voxels = std::move(reduced);
    layer.channel = layer.frame = 0;
    layer.visible = true;
    layer.cubic = false;
    layer.mask.reset();
    layer.near_atoms.reset();
    Scene scene{.mode = mode == Mode::path ? Mode::dvr : mode, .volumes = {layer}};
    scene.camera = filling_the_picture(camera, scene, 1, sample_outline(layer, progress));

    // Half of the cores, since the main picture may be drawn by the processor too.
    const int cores = std::max(usable_threads() / 2, 1);
    const std::unique_ptr<Renderer> renderer = open_renderer({.backend = "cpu", .cores = cores}).renderer;
    const std::unique_ptr<Canvas> canvas = renderer->make_canvas(side, side);
    renderer->draw(scene, {.samples = 2}, *canvas, progress);
    return canvas->read();
}

}  // namespace raylume::viewer
