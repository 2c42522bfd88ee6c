#pragma once
#include <imgui.h>

namespace raylume::viewer {

namespace colour {
inline constexpr ImU32 bar = IM_COL32(19, 21, 25, 255);
inline constexpr ImU32 panel = IM_COL32(27, 30, 36, 255);
inline constexpr ImU32 raised = IM_COL32(34, 38, 46, 255);
inline constexpr ImU32 field = IM_COL32(43, 48, 58, 255);
inline constexpr ImU32 hovered = IM_COL32(55, 62, 75, 255);
inline constexpr ImU32 line = IM_COL32(50, 55, 66, 255);
inline constexpr ImU32 text = IM_COL32(226, 230, 237, 255);
inline constexpr ImU32 muted = IM_COL32(146, 155, 171, 255);
inline constexpr ImU32 accent = IM_COL32(98, 168, 245, 255);
inline constexpr ImU32 selected = IM_COL32(48, 92, 148, 255);
inline constexpr ImU32 filled = IM_COL32(49, 72, 105, 255);
inline constexpr ImU32 histogram = IM_COL32(58, 66, 81, 255);
inline constexpr ImU32 good = IM_COL32(116, 204, 146, 255);
inline constexpr ImU32 warning = IM_COL32(240, 186, 96, 255);
inline constexpr ImU32 clear = IM_COL32(0, 0, 0, 0);
}  // namespace colour

/// The height of a line of text at 100%, and so the size of one em().
inline constexpr float text_size = 16;

/// Sets the style, and loads fonts that are sharp at `content_scale`. Call it between frames.
void apply_theme(float content_scale, float pixel_ratio);

ImFont* bold_font();

/// All lengths are given in lines of text, so they follow the screen's scale.
inline float em(float count) { return count * ImGui::GetFontSize(); }

}  // namespace raylume::viewer
