#include "render/part_film.h"

#include <algorithm>
#include <array>
#include <glm/matrix.hpp>

namespace raylume {
namespace {

static_assert(sizeof(Fragment) == FRAGMENT_WORDS * sizeof(float) && Fragment::nothing == FAR_AWAY);
static_assert(PART_HEADER_VECTORS == 2 * MOST_LAYERS);

using Header = std::array<glm::vec4, PART_HEADER_VECTORS>;

/// In radii of the scene. Even for a ray along it, the distance to such a face is finite.
constexpr double farthest_face = 1e15;

}  // namespace

void PartFilm::prepare(const BlockPart& part, const SceneSpace& space, Launch& launch) {
    const std::size_t needed = sizeof(Header) + (part.fragments.size_bytes() / 16 + 1) * 16;
    if (bytes() < needed) {
        // A block covers more or less of the picture with each turn of the camera.
        const std::size_t roomy =
            store_ ? std::min(needed / 32 * 48, 2 * sizeof(Header) + most_fragments * sizeof(Fragment)) : 0;
        store_.reset();
        store_ = device_.make_store(std::max(needed, roomy));
    }
    launch.stores[STORE_GRIDS] = store_.get();

    rays::Frame& frame = launch.frame;
    const Block& block = part.block;
    const auto heights = [&](const glm::dvec3& in_world) {
        const glm::dvec3 in_scene = (in_world - space.centre * block.normals) / space.radius;
        return glm::dvec4(glm::clamp(in_scene, -farthest_face, farthest_face), 0);
    };
    for (int axis = 0; axis < 3; ++axis) frame.pass_values[axis] = glm::dvec4(block.normals[axis], 0);
    frame.pass_values[3] = heights(block.low);
    frame.pass_values[4] = heights(block.high);
    const FragmentPlanes planes(part.whole);
    frame.pass_values[5] = glm::vec4(planes.solid, planes.face, launch.program, 0);
    frame.keep_samples = 0;
    frame.spheres_in_constant = 0;
    launch.program = PROGRAM_PART;
}

void PartFilm::describe_layers(const BlockPart& part, const SceneSpace& space, const Launch& launch) {
    Header header{};
    std::size_t index = 0;
    for (const Layer& layer : part.whole.volumes) {
        if (!layer.visible) continue;
        const glm::dmat4 to_world = index_to_world(layer);
        const glm::dmat3 to_index = glm::inverse(glm::dmat3(to_world) / space.radius);
        const TexelMeaning& meaning = layers_.meaning_of(*launch.volumes.at(index));
        const LevelScale levels(layer.transfer);
        header.at(2 * index) = glm::dvec4(0.5 - to_index * space.point(glm::dvec3(to_world[3])),
                                          std::clamp(meaning.scale / levels.width, -1e37, 1e37));
        header.at(2 * index + 1) =
            glm::dvec4(glm::dvec3(layer_grid(layer).size), std::clamp(levels.level_of(meaning.offset), -1e37, 1e37));
        ++index;
    }
    store_->write(std::as_bytes(std::span(header)), 0);
}

void PartFilm::read(const BlockPart& part) const {
    store_->read(std::as_writable_bytes(part.fragments), sizeof(Header));
}

}  // namespace raylume
