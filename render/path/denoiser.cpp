#include "render/path/denoiser.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "scene/light_paths.h"

namespace raylume {
namespace {

constexpr int filter_planes = 4;
constexpr int history_planes = 2;

/// Up to these the filter reaches further, and fills holes.
constexpr int few_samples = 8;

/// The filter fades between these counts of samples, and history has faded by the third.
constexpr double fades_from = 1024;
constexpr double gone_at = 4096;
constexpr double history_gone_at = 32;

/// Of the taps in each pass. The first is taken twice: mostly by the light, and then mostly by the guides.
constexpr std::array spacings{1, 1, 2, 4, 8, 16};

/// What halves a tap's weight: `least` and what `samples` leave of `noise`.
struct Leeway {
    double least;
    double noise;

    [[nodiscard]] double after(double samples) const { return least + noise / std::sqrt(samples); }
};

/// Found by a search for the least error over seven scenes of scans, fog and spheres, from 1 to 160 samples.
struct Tuning {
    Leeway light;                                       ///< In deviations.
    std::array<double, spacings.size()> light_by_pass;  ///< Factors of that.
    Leeway normal;
    Leeway albedo;
    Leeway depth;        ///< In radii of the scene.
    double depth_slope;  ///< More for each pixel apart, in pixels.
    double side_weight;
    double tap_variance;
    double trusted_samples;
    double alpha_light;  ///< The exposed light that a change of 1 in alpha counts as.
};
constexpr Tuning tuning{.light = {3.6, 8.4},
                        .light_by_pass = {2.1, 12, 1.7, 0.94, 0.89, 0.68},
                        .normal = {0, 1.6},
                        .albedo = {0, 1.3},
                        .depth = {0.05, 2},
                        .depth_slope = 8,
                        .side_weight = 0.46,
                        .tap_variance = 0.045,
                        .trusted_samples = 5.3,
                        .alpha_light = 0.62};

glm::ivec2 size_of(const rays::Frame& frame) { return {frame.width, frame.height}; }

float cost_of(double leeway) { return static_cast<float>(1 / (leeway * leeway)); }

int passes_for(int samples) {
    return static_cast<int>(spacings.size()) - (samples > few_samples ? 1 : 0) - (samples > 128 ? 1 : 0);
}

/// Returns the plane that holds the result.
int filter(PassRunner& passes, int samples) {
    rays::Frame& frame = passes.frame();
    const double alpha_weight = std::clamp(std::pow(tuning.alpha_light / frame.path.exposure, 2), 1e-20, 1e20);
    frame.pass_values[0] = glm::dvec4(0, 0, 0, alpha_weight);
    frame.pass_values[1] = glm::dvec4(0, cost_of(tuning.normal.after(samples) * 255 / 2),
                                      cost_of(tuning.albedo.after(samples) * 255), tuning.tap_variance);
    frame.pass_values[2] =
        glm::dvec4(tuning.depth_slope, tuning.depth.after(samples), tuning.side_weight, tuning.trusted_samples);
    passes.run(PROGRAM_DENOISE_MEASURE, size_of(frame), 50);

    const int count = passes_for(samples);
    const double plain = std::max(std::log(samples / fades_from) / std::log(gone_at / fades_from), 0.0);
    for (int pass = 0; pass < count; ++pass) {
        frame.pass_values[0] = glm::dvec4(spacings.at(pass), pass % 2, pass == count - 1 ? plain : 0, alpha_weight);
        frame.pass_values[1].x = cost_of(tuning.light.after(samples) * tuning.light_by_pass.at(pass));
        frame.pass_values[3].x = samples <= few_samples && spacings.at(pass) > 1 ? 1 : 0;
        passes.run(PROGRAM_DENOISE_FILTER, size_of(frame), 20);
    }
    return FILM_DENOISER + count % 2;
}

}  // namespace

int Denoiser::film_planes(const Scene& scene, const DrawOptions& options) {
    if (options.reuse_history) return FILM_DENOISER + filter_planes + history_planes;
    return FILM_DENOISER + (scene.path.denoise ? filter_planes : 0);
}

void Denoiser::gather(const Scene& scene, const DrawOptions& options, PassRunner& passes) {
    rays::Frame& frame = passes.frame();
    const std::optional<History> before = std::exchange(history_, std::nullopt);
    std::optional<History> now;
    if (options.reuse_history) {
        now = History{
            light_paths_of(scene),
            {.tile = options.tile, .transparent = options.transparent},
            {glm::vec4(glm::vec3(frame.view_right), frame.origin_spread),
             glm::vec4(glm::vec3(frame.view_up), frame.direction_spread), frame.view_backward, frame.view_position}};
        now->scene.camera = {};
    }
    if (now && before && now->scene == before->scene && now->options == before->options) {
        now->carried = options.first_sample == 0 || (before->carried && before->view == now->view);
        if (options.first_sample == 0) {
            frame.pass_values[0].x = 1;
            std::ranges::copy(before->view, &frame.pass_values[4]);
            passes.run(PROGRAM_DENOISE_GATHER, size_of(frame), 60);
        }
    }
    const int samples = options.first_sample + options.samples;
    const double kept = now && now->carried ? std::max(1 - samples / history_gone_at, 0.0) : 0;
    frame.pass_values[0] = glm::dvec4(0, samples, kept, now ? 1 : 0);
    passes.run(PROGRAM_DENOISE_GATHER, size_of(frame), 30);
    history_ = std::move(now);
}

int Denoiser::run(const Scene& scene, const DrawOptions& options, PassRunner& passes) {
    const int samples = options.first_sample + options.samples;
    if (!scene.path.denoise) forget();
    if (!scene.path.denoise || samples >= gone_at) return FILM_LIGHT;
    gather(scene, options, passes);
    return filter(passes, samples);
}

}  // namespace raylume
