#pragma once
// What tools draw over a view. Lines have a dark rim, so that they show on any picture.
#include <imgui.h>

#include <array>

#include "app/viewer/tools/tool.h"

namespace raylume::viewer {

/// For x, y and z.
inline constexpr std::array<ImU32, 3> axis_colours{IM_COL32(236, 112, 106, 255), IM_COL32(126, 204, 122, 255),
                                                   IM_COL32(104, 164, 246, 255)};
inline constexpr ImU32 mark_rim = IM_COL32(0, 0, 0, 130);

inline ImVec2 on_screen(const glm::dvec2& pixel) { return {static_cast<float>(pixel.x), static_cast<float>(pixel.y)}; }

ImU32 faded(ImU32 tint, float opacity);

void mark_line(const glm::dvec2& from, const glm::dvec2& to, ImU32 tint);
/// As much of it as lies in front of the camera.
void mark_line(const Viewport& view, glm::dvec3 from, glm::dvec3 to, ImU32 tint);

/// A dot to drag, which grows while it is `lit`.
void mark_handle(const glm::dvec2& pixel, ImU32 tint, bool lit);

/// In a small window the tool strip and the orientation cube would hide much of the picture, and give way.
bool window_is_roomy();

}  // namespace raylume::viewer
