#include "app/viewer/gui/theme.h"

#include <array>
#include <cmath>
#include <initializer_list>
#include <string_view>

#include "app/viewer/gui/icons.h"
#include "embedded/bold_font.h"
#include "embedded/icon_font.h"
#include "embedded/regular_font.h"

namespace raylume::viewer {
namespace {

// Pairs of first and last: Latin with its accents, Greek, Cyrillic, punctuation and the minus sign.
constexpr std::array<ImWchar, 13> text_ranges{0x20,   0x17F,  0x386,  0x3CE,  0x400,  0x45F, 0x2013,
                                              0x2026, 0x2212, 0x2212, 0xFFFD, 0xFFFD, 0};

const ImWchar* icon_ranges() {
    static const ImVector<ImWchar> ranges = [] {
        ImFontGlyphRangesBuilder builder;
        for (const char* glyph : icon::all) builder.AddText(glyph);
        ImVector<ImWchar> built;
        builder.BuildRanges(&built);
        return built;
    }();
    return ranges.Data;
}

void add_font(std::string_view bytes, float pixels, const ImWchar* ranges, ImFontConfig config) {
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = pixels < 1.5F * text_size ? 2 : 1;
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(bytes.data()), static_cast<int>(bytes.size()), pixels,
                                               &config, ranges);
}

void add_font_with_icons(std::string_view bytes, float pixels) {
    add_font(bytes, pixels, text_ranges.data(), {});
    ImFontConfig icons;
    icons.MergeMode = true;
    icons.GlyphMinAdvanceX = pixels;
    add_font(embedded::icon_font(), std::round(0.82F * pixels), icon_ranges(), icons);
}

void set_colours(ImGuiStyle& style) {
    const auto set = [&](ImU32 value, std::initializer_list<ImGuiCol> uses) {
        for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(value);
    };
    set(colour::text, {ImGuiCol_Text});
    set(colour::muted, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
    set(colour::bar, {ImGuiCol_MenuBarBg});
    set(colour::panel, {ImGuiCol_WindowBg});
    set(colour::raised, {ImGuiCol_PopupBg});
    set(colour::line, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab});
    set(colour::field, {ImGuiCol_FrameBg, ImGuiCol_Button});
    set(colour::hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                          ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrabHovered});
    set(colour::selected, {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg});
    set(colour::accent, {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram});
    set(colour::clear, {ImGuiCol_ScrollbarBg, ImGuiCol_ChildBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
    set(IM_COL32(0, 0, 0, 140), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

void apply_theme(float content_scale, float pixel_ratio) {
    ImGuiStyle style;
    set_colours(style);
    style.WindowPadding = {12, 10};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {6, 5};
    style.ItemInnerSpacing = {6, 4};
    style.WindowBorderSize = 0;
    style.WindowMinSize = {4, 4};
    style.FrameRounding = style.GrabRounding = style.ChildRounding = 4;
    style.PopupRounding = 6;
    style.GrabMinSize = 1;
    style.ScrollbarSize = 10;
    style.DisabledAlpha = 0.4F;
    style.ScaleAllSizes(content_scale / pixel_ratio);
    ImGui::GetStyle() = style;

    ImGuiIO& io = ImGui::GetIO();
    const float pixels = std::round(text_size * content_scale);
    io.Fonts->Clear();
    add_font_with_icons(embedded::regular_font(), pixels);
    add_font_with_icons(embedded::bold_font(), pixels);
    io.FontGlobalScale = 1 / pixel_ratio;
}

ImFont* bold_font() { return ImGui::GetIO().Fonts->Fonts[1]; }

}  // namespace raylume::viewer
