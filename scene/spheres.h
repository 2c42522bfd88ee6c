#pragma once
#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <glm/vec3.hpp>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "scene/box.h"

namespace raylume {

struct Sphere {
    glm::dvec3 centre{0};
    double radius = 1;
    glm::dvec3 colour{1};

    bool operator==(const Sphere&) const = default;
};

/// Spheres with centres within ±500 and random colours, the same on every machine for a seed.
struct RandomSpheres {
    std::int64_t count = 40;
    std::uint64_t seed = 1;
    double least_radius = 20;
    double greatest_radius = 120;

    /// Sphere number `index`, which does not depend on `count`.
    [[nodiscard]] Sphere at(std::int64_t index) const;

    bool operator==(const RandomSpheres&) const = default;
};

class AtomSource;

/// Names some of a file's atoms.
struct AtomChoice {
    std::vector<std::string> types;  ///< Elements, or the file's own types.
    std::vector<std::string> chains;
    std::vector<std::string> residues;  ///< Names such as "HOH", numbers such as "42", or ranges such as "40-45".

    bool operator==(const AtomChoice&) const = default;
};

/// One frame of a file of atoms or particles, and how they look.
struct Atoms {
    std::filesystem::path path;                ///< Absolute.
    std::shared_ptr<const AtomSource> source;  ///< What `path` opens.
    std::int64_t frame = 0;
    std::string colour_by = "element";           ///< Or "chain", "type", or the name of a column.
    std::vector<glm::dvec3> colour_map;          ///< Evenly spaced stops, for a column of numbers.
    std::optional<std::array<double, 2>> range;  ///< The values at the map's ends. The column's own unless set.
    double radius_scale = 1;
    AtomChoice hidden;    ///< An atom that any of the lists names is not drawn.
    AtomChoice selected;  ///< The atoms that every list names which is not empty.
    bool only_selected = false;
    bool cell = false;  ///< The outline of the unit cell or the simulation box is drawn.

    bool operator==(const Atoms&) const = default;
};

enum class Finish : std::uint8_t { diffuse, metal, glass, emissive };
inline constexpr std::array<std::string_view, 4> finish_names{"diffuse", "metal", "glass", "emissive"};

/// What spheres are made of in path mode.
struct SphereMaterial {
    Finish finish = Finish::diffuse;
    double roughness = 0.2;
    double refraction = 1.5;  ///< The index of glass.
    double emission = 4;      ///< Times the colour, for emissive spheres.

    bool operator==(const SphereMaterial&) const = default;
};

struct SphereGroup : std::variant<std::vector<Sphere>, RandomSpheres, Atoms> {
    using variant::variant;

    SphereMaterial material;

    bool operator==(const SphereGroup&) const = default;
};

/// A group's spheres as they are drawn. Many threads may read it, as long as the group lives.
struct ShownSpheres {
    std::int64_t count = 0;
    std::function<Sphere(std::int64_t index)> at;
};

/// For atoms this reads the frame and applies the look, so it may take a while and may throw FileError.
ShownSpheres shown_spheres(const SphereGroup& group);

/// The most spheres in one scene: the words of their tree are counted in 31 bits.
inline constexpr std::int64_t most_spheres = 250'000'000;

/// For atoms these cost what shown_spheres() does.
std::int64_t sphere_count(const SphereGroup& group);
Sphere sphere_at(const SphereGroup& group, std::int64_t index);

/// A box that holds every sphere whole. For atoms it is that of the first frame, which later ones may leave.
Box bounds(const SphereGroup& group);

}  // namespace raylume
