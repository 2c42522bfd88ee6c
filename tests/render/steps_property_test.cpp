// The renderer finds its own steps. Over random scenes, they must lose nothing that fixed steps would show.
#include <algorithm>
#include <cstdlib>
#include <glm/gtc/quaternion.hpp>
#include <random>

#include "tests/render/every_backend.h"

namespace raylume::test {
namespace {

using glm::dvec3;

/// RAYLUME_TEST_SEEDS asks for a longer search.
unsigned seed_count() {
    const char* asked = std::getenv("RAYLUME_TEST_SEEDS");
    return asked == nullptr ? 16 : std::stoul(asked);
}

/// The same scenes for a seed everywhere. Values lie between 0 and 255.
class SceneDice {
public:
    explicit SceneDice(unsigned seed) : random_(seed) {}

    double between(double low, double high) { return low + (high - low) * static_cast<double>(random_()) * 0x1p-32; }
    int below(int count) { return static_cast<int>(between(0, count)); }
    bool heads() { return below(2) == 0; }
    dvec3 in_cube(double low, double high) { return {between(low, high), between(low, high), between(low, high)}; }
    dvec3 direction() { return glm::normalize(in_cube(-1, 1)); }
    dvec3 colour() { return in_cube(0.1, 1); }

    /// Even or anisotropic, upright or oblique, and at least 24 units each way.
    VolumeInfo any_grid() {
        const dvec3 spacing = heads() ? dvec3(1) : dvec3{1, between(1, 1.5), between(1, 3)};
        const dvec3 axis = direction();
        const glm::dmat3 turn = heads() ? glm::dmat3(1) : glm::mat3_cast(glm::angleAxis(between(0, 3), axis));
        const glm::ivec3 size(in_cube(26, 38) / spacing);
        constexpr std::array types{VoxelType::uint8, VoxelType::int16, VoxelType::float32};
        VolumeInfo info = grid({size.x, size.y, size.z}, types.at(below(3)), turn * spaced(spacing));
        if (info.type == VoxelType::int16) info.slope = 1.0 / 16;
        return info;
    }

    /// Sees `height` units around `target`, through either lens.
    Camera any_camera(const dvec3& target, double height) {
        constexpr double distance = 80;
        // Rays along an axis of the grid meet its cells in step, which is the hard case.
        const dvec3 away = below(4) == 0 ? glm::dmat3(1)[below(2)] : direction();
        Camera camera{.position = target + away * distance, .target = target};
        camera.fov = glm::degrees(2 * std::atan(height / 2 / distance));
        if (heads()) camera.height = height;
        return camera;
    }

    /// A few long waves around `middle`.
    Formula smooth(double middle, double swing) {
        std::array<glm::dvec4, 3> waves{};
        for (glm::dvec4& wave : waves) {
            const dvec3 heading = direction();
            wave = {heading * between(0.1, 0.4), between(0, 6)};
        }
        return [=](const dvec3& p) {
            double sum = 0;
            for (const glm::dvec4& wave : waves) sum += std::sin(glm::dot(wave, glm::dvec4(p, 1)));
            return middle + swing * sum / 3;
        };
    }

    /// Noise that depends on the place alone, so that two volumes can share it.
    Formula noisy(const Formula& field, double swing) {
        const dvec3 key = in_cube(100, 900);
        return [=](const dvec3& p) {
            return field(p) + swing * (2 * glm::fract(43758.5 * std::sin(glm::dot(p, key))) - 1);
        };
    }

    /// What a feature lies in: values below 100, which are clear or a faint haze.
    Formula surroundings() {
        const int kind = below(3);
        if (kind == 0) return [](const dvec3&) { return 50; };
        const Formula field = smooth(50, 30);
        return kind == 1 ? field : noisy(field, 15);
    }

    std::vector<TransferPoint> haze_or_nothing() {
        const double opacity = heads() ? 0 : between(0.005, 0.04);
        return {{0, colour(), 0}, {100, colour(), opacity}};
    }

private:
    std::mt19937 random_;
};

Layer stored(const VolumeInfo& info, const Formula& field, std::vector<TransferPoint> points) {
    return layer_of(info, [&](const dvec3& p) { return field(p) / info.slope; }, std::move(points));
}

/// Adds a peak to the function, and leaves the rest as it is.
void add_spike(TransferFunction& function, double value, double half_width, const dvec3& colour, double opacity) {
    const auto on_function = [&](double place) {
        const glm::dvec4 look = function.at(place);
        return TransferPoint{place, look, look.w};
    };
    const std::array spike{on_function(value - half_width), TransferPoint{value, colour, opacity},
                           on_function(value + half_width)};
    std::erase_if(function.points,
                  [&](const TransferPoint& point) { return std::abs(point.value - value) <= half_width; });
    const auto place = std::ranges::upper_bound(function.points, value, {}, &TransferPoint::value);
    function.points.insert(place, spike.begin(), spike.end());
}

constexpr int stepped_side = 32;

Picture fixed_steps(const Scene& scene) { return reference_picture(scene, stepped_side, stepped_side, {.step = 0.5}); }

/// A feature is what makes `with` differ from `without`. Counts the pixels in which the exact picture and fixed steps
/// both show it clearly, and expects at least half of that from the renderer in each.
int expect_feature_shown(Renderer& renderer, const Scene& with, const Scene& without) {
    constexpr double clearly = 16;
    const auto strengths = [&](const auto& picture_of) {
        const Picture one = picture_of(with);
        const Picture other = picture_of(without);
        std::vector<double> levels(one.colours.size());
        std::ranges::transform(one.colours, other.colours, levels.begin(), levels_apart);
        return levels;
    };
    const auto in_exact =
        strengths([](const Scene& scene) { return reference_picture(scene, stepped_side, stepped_side); });
    const auto in_fixed = strengths(fixed_steps);
    const auto in_found =
        strengths([&](const Scene& scene) { return renderer.render(scene, stepped_side, stepped_side); });
    int shown = 0;
    int lost = 0;
    testing::Message example;
    for (std::size_t i = 0; i < in_exact.size(); ++i) {
        const double due = std::min(in_exact[i], in_fixed[i]);
        if (due < clearly) continue;
        ++shown;
        if (in_found[i] < due / 2 && lost++ == 0) {
            example << "(" << i % stepped_side << ", " << i / stepped_side << ") changes by " << in_found[i]
                    << " levels, by " << in_exact[i] << " exactly and by " << in_fixed[i] << " with fixed steps";
        }
    }
    EXPECT_EQ(lost, 0) << "of " << shown << " pixels in mode " << static_cast<int>(with.mode) << "; " << example;
    return shown;
}

/// Makes the voxels that `is_feature` picks bright, and looks at them from near.
int expect_voxels_shown(Renderer& renderer, SceneDice& dice, bool (*is_feature)(const glm::ivec3& offset, int axis)) {
    const VolumeInfo info = dice.any_grid();
    const glm::ivec3 voxel(dice.in_cube(0, 1) * dvec3(info.size[0], info.size[1], info.size[2]));
    const int axis = dice.below(3);
    const Formula around = dice.surroundings();
    const glm::dmat4 to_index = glm::inverse(info.index_to_world);
    const auto marked = [&](const dvec3& p) {
        return is_feature(glm::ivec3(glm::round(to_index * glm::dvec4(p, 1))) - voxel, axis) ? 250 : around(p);
    };
    std::vector<TransferPoint> points = dice.haze_or_nothing();
    points.push_back({250, white, dice.between(0.3, 0.95)});

    Scene with{.mode = dice.below(3) == 0 ? Mode::mip : Mode::dvr,
               .camera = dice.any_camera(info.index_to_world * glm::dvec4(voxel, 1), 5),
               .volumes = {stored(info, marked, points)}};
    with.volumes[0].shading = dice.heads();
    // With a second layer, even a clear one, another kernel draws.
    if (dice.below(4) == 0) with.volumes.push_back(even_layer(grid({2, 2, 2}), black, 0));
    Scene without = with;
    without.volumes[0].voxels = stored(info, around, {}).voxels;
    return expect_feature_shown(renderer, with, without);
}

/// Runs a property for each seed. It returns how many pixels put it to the test.
void for_each_seed(const std::function<int(SceneDice&)>& property) {
    unsigned telling = 0;
    for (unsigned seed = 0; seed < seed_count(); ++seed) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        SceneDice dice(seed);
        if (property(dice) > 0) ++telling;
    }
    EXPECT_GT(telling, seed_count() / 2) << "too few of the scenes show anything";
}

TEST_P(EveryBackend, NoSpeckIsLost) {
    for_each_seed([&](SceneDice& dice) {
        return expect_voxels_shown(renderer(), dice,
                                   [](const glm::ivec3& offset, int) { return offset == glm::ivec3(0); });
    });
}

TEST_P(EveryBackend, NoSheetIsLost) {
    for_each_seed([&](SceneDice& dice) {
        return expect_voxels_shown(renderer(), dice,
                                   [](const glm::ivec3& offset, int axis) { return offset[axis] == 0; });
    });
}

TEST_P(EveryBackend, NoSpikeOfTheTransferFunctionIsLost) {
    for_each_seed([&](SceneDice& dice) {
        const VolumeInfo info = dice.any_grid();
        const Formula field = dice.smooth(120, 100);
        Scene without{.camera = dice.any_camera({}, 24), .volumes = {stored(info, field, dice.haze_or_nothing())}};
        without.volumes[0].shading = dice.heads();
        Scene with = without;
        const double value = dice.between(90, 150);
        const double half_width = dice.between(0.7, 4);
        add_spike(with.volumes[0].transfer, value, half_width, white, dice.between(0.5, 0.95));
        return expect_feature_shown(renderer(), with, without);
    });
}

/// The most that the error changes from one pixel to the next, in levels.
double largest_jump(const Picture& found, const Picture& expected) {
    const auto error = [&](int x, int y) { return found.at(x, y) - expected.at(x, y); };
    double largest = 0;
    for (int y = 1; y < found.height; ++y) {
        for (int x = 1; x < found.width; ++x) {
            largest = std::max(
                {largest, levels_apart(error(x, y), error(x - 1, y)), levels_apart(error(x, y), error(x, y - 1))});
        }
    }
    return largest;
}

TEST_P(EveryBackend, NoBlockEdgeShows) {
    for_each_seed([&](SceneDice& dice) {
        const VolumeInfo info = dice.any_grid();
        const Formula field = dice.smooth(110, 100);
        std::vector<TransferPoint> points = dice.haze_or_nothing();
        points.push_back({200, dice.colour(), dice.between(0.1, 0.6)});
        constexpr std::array modes{Mode::dvr, Mode::dvr, Mode::mip, Mode::average};
        // Several pixels to a voxel, so that the picture is smooth and a change of step stands out as a line.
        const Scene scene{.mode = modes.at(dice.below(4)),
                          .camera = dice.any_camera({}, 12),
                          .volumes = {stored(info, field, points)}};
        const Picture expected = reference_picture(scene, stepped_side, stepped_side);
        // Rounding to 8 bits makes one level of these.
        constexpr double faintest_line = 4;
        EXPECT_LE(largest_jump(renderer().render(scene, stepped_side, stepped_side), expected),
                  std::max(faintest_line, largest_jump(fixed_steps(scene), expected) + 1))
            << "mode " << static_cast<int>(scene.mode);
        return lit_pixels(expected);
    });
}

TEST_P(EveryBackend, RandomScenesKeepThePromiseOfTheStep) {
    for_each_seed([&](SceneDice& dice) {
        const VolumeInfo info = dice.any_grid();
        Formula field = dice.smooth(120, 85);
        if (dice.heads()) field = dice.noisy(field, dice.between(2, 30));
        Layer layer = stored(info, field, dice.haze_or_nothing());
        layer.transfer.points.push_back({dice.between(130, 220), dice.colour(), dice.between(0.1, 0.7)});
        layer.shading = dice.heads();
        constexpr std::array modes{Mode::dvr, Mode::dvr, Mode::dvr, Mode::mip, Mode::minip, Mode::average};
        const Mode mode = modes.at(dice.below(6));
        if (mode == Mode::minip) layer.transfer.offset = -80;
        for (int spikes = dice.below(3); spikes > 0; --spikes) {
            const TransferPoint peak{dice.between(60, 190), dice.colour(), dice.between(0.3, 0.9)};
            add_spike(layer.transfer, peak.value, dice.between(1, 6), peak.colour, peak.opacity);
        }
        EXPECT_TRUE(is_accurate(
            {.mode = mode, .background = dvec3(0.1, 0.2, 0.3), .camera = dice.any_camera({}, 36), .volumes = {layer}}))
            << "mode " << static_cast<int>(mode) << (layer.shading ? ", shaded" : "");
        return 1;
    });
}

}  // namespace
}  // namespace raylume::test
