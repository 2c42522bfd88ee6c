#include "tests/render/scenes.h"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/packing.hpp>
#include <glm/gtc/type_precision.hpp>

#include "scene/memory_volume.h"

namespace raylume::test {
namespace {

template <typename Voxel>
Voxel stored_as(double value) {
    if constexpr (std::is_same_v<Voxel, Half>) {
        return {glm::packHalf1x16(static_cast<float>(value))};
    } else {
        return static_cast<Voxel>(std::is_integral_v<Voxel> ? std::round(value) : value);
    }
}

}  // namespace

VolumeInfo grid(const Extent& size, VoxelType type, const glm::dmat3& steps, const glm::dvec3& centre) {
    VolumeInfo info{.type = type, .size = size, .index_to_world = glm::dmat4(steps)};
    info.index_to_world[3] = {centre - steps * (glm::dvec3(size[0], size[1], size[2]) - 1.0) / 2.0, 1};
    return info;
}

glm::dmat3 spaced(const glm::dvec3& spacing) { return glm::scale(glm::dmat4(1), spacing); }

glm::dmat3 oblique() { return glm::rotate(glm::dmat4(1), 0.7, glm::dvec3(1, 2, 3)); }

Layer layer_of(VolumeInfo info, const std::vector<Formula>& channels, std::vector<TransferPoint> points) {
    info.channels = std::ssize(channels) / info.frames;
    const auto volume = std::make_shared<MemoryVolume>(info);
    visit_type(info.type, [&]<typename Voxel>(Voxel) {
        for (std::int64_t c = 0; c < std::ssize(channels); ++c) {
            std::int64_t i = 0;
            for (Voxel& voxel : volume->voxels<Voxel>(c % info.channels, c / info.channels)) {
                const glm::i64vec3 index(i % info.size[0], i / info.size[0] % info.size[1],
                                         i / info.size[0] / info.size[1]);
                voxel = stored_as<Voxel>(channels[c](info.index_to_world * glm::dvec4(index, 1)));
                ++i;
            }
        }
    });
    return {.path = "made.nrrd", .voxels = volume, .kind = info.kind, .transfer = {.points = std::move(points)}};
}

Layer layer_of(const VolumeInfo& info, const Formula& formula, std::vector<TransferPoint> points) {
    return layer_of(info, std::vector{formula}, std::move(points));
}

Layer even_layer(const VolumeInfo& info, const glm::dvec3& colour, double opacity) {
    return layer_of(info, [](const glm::dvec3&) { return 100; }, {{0, colour, 0}, {100, colour, opacity}});
}

double hills(const glm::dvec3& world) {
    const auto hill = [&](const glm::dvec3& top, double width) {
        return std::exp(-glm::dot(world - top, world - top) / (width * width));
    };
    return 230 * hill({-3, 1, 2}, 5) + 150 * hill({5, -2, -3}, 3.5);
}

std::vector<TransferPoint> hill_colours() {
    return {{20, {0.1, 0.3, 1}, 0}, {80, {0.3, 0.9, 0.8}, 0.15}, {220, {1, 0.5, 0.1}, 0.6}};
}

Camera orthographic(const glm::dvec3& position, double height) {
    const bool from_above = position.x == 0 && position.y == 0;
    return {.position = position, .up = from_above ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, 1), .height = height};
}

Scene hill_scene(Mode mode) {
    VolumeInfo info = grid({27, 22, 19}, VoxelType::uint16, spaced({0.9, 1, 1.2}));
    info.slope = 1.0 / 256;
    Layer layer = layer_of(info, [](const glm::dvec3& p) { return 256 * hills(p); }, hill_colours());
    layer.iso = 70;
    return {.mode = mode,
            .background = glm::dvec3(0.1, 0.05, 0.2),
            .camera = {.position = {21, -43, 17}},
            .volumes = {layer}};
}

}  // namespace raylume::test
