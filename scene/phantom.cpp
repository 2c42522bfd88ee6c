#include "scene/phantom.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "scene/computed_volume.h"

namespace raylume {
namespace {

constexpr double width_mm = 400;
constexpr float noise_deviation = 12;

// In Hounsfield units.
constexpr float air_value = -1000;
constexpr float lung = -830;
constexpr float fat = -100;
constexpr float muscle = 45;
constexpr float organ = 110;
constexpr float blood = 190;
constexpr float marrow = 300;
constexpr float bone = 900;

/// An ellipsoid of one tissue, in a cube from -1 to 1 with x to the patient's left, y to the back and z up.
struct Blob {
    glm::vec3 centre;
    glm::vec3 radii;
    float value;
};

/// Adds a tube of overlapping balls along `curve`, which maps 0..1 to the cube.
template <typename Curve>
void add_tube(std::vector<Blob>& blobs, const Curve& curve, const glm::vec3& radii, float value) {
    const float length = glm::distance(curve(0.0F), curve(0.5F)) + glm::distance(curve(0.5F), curve(1.0F));
    const int count = 1 + static_cast<int>(2.5F * length / std::min(radii.x, radii.y));
    for (int i = 0; i <= count; ++i)
        blobs.push_back({curve(static_cast<float>(i) / static_cast<float>(count)), radii, value});
}

void add_vessels(std::vector<Blob>& blobs, const glm::vec3& start, const glm::vec3& reach, const glm::vec3& side,
                 float radius) {
    add_tube(blobs, [&](float t) { return start + t * reach; }, glm::vec3(radius), blood);
    if (radius < 0.008F) return;
    const glm::vec3 across = glm::normalize(glm::cross(reach, side)) * glm::length(reach);
    for (const float sign : {-1.0F, 1.0F}) {
        add_vessels(blobs, start + reach, 0.6F * reach + 0.5F * sign * across, across, 0.68F * radius);
    }
}

void add_skeleton(std::vector<Blob>& blobs) {
    constexpr int vertebrae = 15;
    for (int i = 0; i < vertebrae; ++i) {
        const float z = 0.91F - 0.13F * static_cast<float>(i);
        const glm::vec3 body(0, 0.3F - 0.06F * (z - 0.3F) * (z - 0.3F), z);
        blobs.push_back({body, {0.11F, 0.09F, 0.06F}, bone});
        blobs.push_back({body, {0.095F, 0.075F, 0.048F}, marrow});
        blobs.push_back({body + glm::vec3(0, 0.11F, 0), {0.16F, 0.025F, 0.025F}, bone});
        blobs.push_back({body + glm::vec3(0, 0.15F, -0.02F), {0.02F, 0.07F, 0.03F}, bone});
        if (i < 1 || i > 10) continue;

        const float size = 1 - 0.75F * (z + 0.05F) * (z + 0.05F);
        const float sweep = std::numbers::pi_v<float> * (0.92F - 0.05F * static_cast<float>(std::max(i - 5, 0)));
        for (const float sign : {-1.0F, 1.0F}) {
            const auto rib = [&](float t) {
                const float angle = std::lerp(0.2F, sweep, t);
                const float depth = 0.43F * std::sqrt(size);
                return glm::vec3(sign * 0.7F * size * std::sin(angle), 0.41F + depth * (std::cos(angle) - 1),
                                 z - 0.17F * std::sin(2 * t));
            };
            add_tube(blobs, rib, {0.018F, 0.018F, 0.03F}, bone);
        }
    }
    const auto breastbone = [](float t) {
        return glm::vec3(0, -0.22F - 0.22F * std::sin(1.5F * t), 0.62F - 0.65F * t);
    };
    add_tube(blobs, breastbone, {0.065F, 0.022F, 0.05F}, marrow + 200);
}

/// Later blobs paint over earlier ones.
std::vector<Blob> anatomy() {
    std::vector<Blob> blobs{{{0, 0, 0}, {0.88F, 0.62F, 2.2F}, fat}, {{0, 0, 0}, {0.8F, 0.55F, 2.1F}, muscle}};
    for (const float sign : {-1.0F, 1.0F}) {
        blobs.push_back({{sign * 0.33F, 0.02F, 0.2F}, {0.28F, 0.33F, 0.52F}, lung});
        blobs.push_back({{sign * 0.27F, 0.2F, -0.72F}, {0.1F, 0.09F, 0.17F}, blood});
    }
    blobs.push_back({{-0.2F, -0.04F, -0.4F}, {0.4F, 0.3F, 0.2F}, organ});
    blobs.push_back({{0.06F, -0.13F, 0.02F}, {0.2F, 0.17F, 0.21F}, blood});
    const auto arch = [](float t) {
        const float angle = std::numbers::pi_v<float> * t;
        return glm::vec3(0.08F * t, 0.01F - 0.14F * std::cos(angle), 0.25F + 0.22F * std::sin(angle));
    };
    add_tube(blobs, arch, glm::vec3(0.05F), blood);
    add_tube(blobs, [&](float t) { return arch(1) - glm::vec3(0.04F, 0.06F, 1.3F) * t; }, glm::vec3(0.045F), blood);
    for (const float sign : {-1.0F, 1.0F}) {
        for (const float rise : {-0.1F, 0.14F}) {
            add_vessels(blobs, {sign * 0.08F, 0, 0.2F}, {sign * 0.15F, 0.01F, rise}, {0, 1, 0}, 0.028F);
        }
    }
    add_skeleton(blobs);
    return blobs;
}

/// Nearly normal, with a deviation of 1: the sum of four bytes of a hash.
float noise_at(std::uint64_t voxel) {
    std::uint64_t bits = (voxel + 1) * 0x9E3779B97F4A7C15ULL;
    bits = (bits ^ (bits >> 32U)) * 0xD6E8FEB86659FD93ULL;
    bits = (bits ^ (bits >> 32U)) * 0xD6E8FEB86659FD93ULL;
    const auto byte = [&](unsigned shift) { return static_cast<int>((bits >> shift) & 255U); };
    return static_cast<float>(byte(32) + byte(40) + byte(48) + byte(56) - 510) / 147.8F;
}

class Phantom final : public ComputedVolume {
public:
    Phantom(std::int64_t edge, const glm::dvec3& spacing)
        : ComputedVolume({.anatomical = true, .hounsfield = true, .length_unit = "mm"}, edge, spacing) {}

private:
    /// A scanner blurs an edge over about two voxels.
    [[nodiscard]] float blur() const { return 2 * step(); }

    /// Paints a blob into the part of a row that starts at index `first`.
    void paint(const Blob& blob, std::int64_t first, float y, float z, std::span<float> row) const {
        const float sharpness = std::min({blob.radii.x, blob.radii.y, blob.radii.z}) / blur();
        const glm::vec2 off_axis =
            (glm::vec2(y, z) - glm::vec2(blob.centre.y, blob.centre.z)) / glm::vec2(blob.radii.y, blob.radii.z);
        const float squared = glm::dot(off_axis, off_axis);
        const float outermost = 1 + 0.5F / sharpness;
        if (squared >= outermost * outermost) return;

        const float reach = blob.radii.x * std::sqrt(outermost * outermost - squared);
        const auto index_at = [&](float x) {
            return std::clamp<std::int64_t>(std::lround((x + 1) / step()) - first, 0, std::ssize(row));
        };
        for (std::int64_t i = index_at(blob.centre.x - reach), end = index_at(blob.centre.x + reach); i < end; ++i) {
            const float along = (place_of(first + i) - blob.centre.x) / blob.radii.x;
            const float cover = std::clamp((outermost - std::sqrt(squared + along * along)) * sharpness, 0.0F, 1.0F);
            float& value = row[static_cast<std::size_t>(i)];
            value += (blob.value - value) * cover;
        }
    }

    void compute_slice(const VoxelRegion& region, std::span<std::int16_t> out) const override {
        const float z = place_of(region.first[2]);
        std::vector<Blob> in_slice;
        std::ranges::copy_if(blobs_, std::back_inserter(in_slice), [&](const Blob& blob) {
            const float thinnest = std::min({blob.radii.x, blob.radii.y, blob.radii.z});
            return std::abs(z - blob.centre.z) < blob.radii.z * (1 + blur() / thinnest);
        });

        const std::int64_t edge = info().size[0];
        std::vector<float> row(static_cast<std::size_t>(region.size[0]));
        auto voxel = out.begin();
        for (std::int64_t y = region.first[1]; y < region.first[1] + region.size[1]; ++y) {
            std::ranges::fill(row, air_value);
            for (const Blob& blob : in_slice) paint(blob, region.first[0], place_of(y), z, row);
            auto index = static_cast<std::uint64_t>((region.first[2] * edge + y) * edge + region.first[0]);
            for (const float value : row)
                *voxel++ = static_cast<std::int16_t>(value + noise_deviation * noise_at(index++));
        }
    }

    std::vector<Blob> blobs_ = anatomy();
};

}  // namespace

std::shared_ptr<const VoxelSource> make_phantom(std::int64_t edge, const std::optional<glm::dvec3>& spacing) {
    return std::make_shared<Phantom>(edge, spacing.value_or(glm::dvec3(width_mm / static_cast<double>(edge))));
}

}  // namespace raylume
