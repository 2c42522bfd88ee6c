#include "scene/orbital.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scene/computed_volume.h"

namespace raylume {
namespace {

constexpr std::int64_t orbital_edge = 160;
constexpr float stored_one = 30000;

/// The icosahedral harmonic of degree 6: 1 towards the twelve vertices, and -5/9 towards the twenty faces.
float harmonic(float x, float y, float z, float squared_radius) {
    constexpr float phi = std::numbers::phi_v<float>;
    const auto sixth = [](float value) { return (value * value) * (value * value) * (value * value); };
    const auto pair = [&](float a, float b) { return sixth(a + phi * b) + sixth(a - phi * b); };
    const float scale = (1 + phi * phi) * squared_radius;
    const float along_axes = (pair(x, y) + pair(y, z) + pair(z, x)) / (scale * scale * scale);
    constexpr float mean = 6.0F / 7;
    constexpr float at_vertex = 1 + 5.0F / 125;
    return (along_axes - mean) / (at_vertex - mean);
}

/// Shells of alternating sign.
float radial_wave(float radius) {
    const auto shell = [&](float middle, float width) {
        const float away = (radius - middle) / width;
        return std::exp(-away * away);
    };
    return shell(0.8F, 0.1F) - shell(0.5F, 0.09F) + shell(0.26F, 0.07F);
}

class Orbital final : public ComputedVolume {
public:
    explicit Orbital(const glm::dvec3& spacing) : ComputedVolume({.slope = 1.0 / stored_one}, orbital_edge, spacing) {
        for (std::size_t i = 0; i < radial_.size(); ++i) {
            radial_.at(i) = radial_wave(std::sqrt(static_cast<float>(i)) * step() / 2);
        }
    }

private:
    void compute_slice(const VoxelRegion& region, std::span<std::int16_t> out) const override {
        // In half voxels from the centre every coordinate is whole, so the squared radius can index a table.
        const auto from_centre = [](std::int64_t index) { return static_cast<int>(2 * index + 1 - orbital_edge); };
        const int z = from_centre(region.first[2]);
        const auto width = static_cast<int>(region.size[0]);
        for (std::int64_t row = 0; row < region.size[1]; ++row) {
            const int y = from_centre(region.first[1] + row);
            std::int16_t* const voxels = out.data() + row * width;
            for (int i = 0, x = from_centre(region.first[0]); i < width; ++i, x += 2) {
                const int squared = x * x + y * y + z * z;
                const float wave = harmonic(static_cast<float>(x), static_cast<float>(y), static_cast<float>(z),
                                            static_cast<float>(squared));
                voxels[i] = static_cast<std::int16_t>(stored_one * wave * radial_[static_cast<std::size_t>(squared)]);
            }
        }
    }

    std::array<float, 3 * orbital_edge * orbital_edge> radial_{};
};

}  // namespace

std::shared_ptr<const VoxelSource> make_orbital(const std::optional<glm::dvec3>& spacing) {
    return std::make_shared<Orbital>(spacing.value_or(glm::dvec3(1)));
}

}  // namespace raylume
