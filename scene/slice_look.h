#pragma once
// How layers look in slices and on cut faces, with what a scene leaves open filled in.
#include <optional>
#include <string_view>

#include "scene/progress.h"
#include "scene/scene.h"

namespace raylume {

/// The values drawn darkest and brightest.
using ValueWindow = std::array<double, 2>;

struct NamedWindow {
    std::string_view name;
    ValueWindow window;
};

/// In Hounsfield units. The first is a CT's default.
inline constexpr std::array<NamedWindow, 6> ct_windows{{{"Soft tissue", {-160, 240}},
                                                        {"Lung", {-1350, 150}},
                                                        {"Bone", {-500, 1300}},
                                                        {"Brain", {0, 80}},
                                                        {"Liver", {-15, 135}},
                                                        {"Vessels", {-100, 600}}}};

/// What a sample of a layer's voxels says of its windows. It holds for all frames, so that a series does not flicker.
struct WindowChoices {
    ValueWindow usual{0, 1};  ///< The file's, else one that suits the data.
    ValueWindow whole{0, 1};  ///< From the least value to the greatest.
    bool ct = false;
};

/// Samples the voxels the first time, and remembers for as long as they live. Throws FileError or Cancelled.
WindowChoices window_choices(const Layer& layer, Progress& progress);

/// Never reads voxels: gives nothing until window_choices() has been asked.
std::optional<WindowChoices> known_window_choices(const Layer& layer);

/// The layer's own window, or else the usual one; these two read voxels as the two above do.
ValueWindow slice_window(const Layer& layer, Progress& progress);
std::optional<ValueWindow> known_slice_window(const Layer& layer);

/// The colour of the window's top: white for a scan, a channel's colour, and a tint for one scan laid over another.
/// `layer` is one of the scene's own.
glm::dvec3 slice_colour(const Scene& scene, const Layer& layer);

/// Images are added in full, and a label map lets an image show through.
double slice_opacity(const Scene& scene, const Layer& layer);

}  // namespace raylume
