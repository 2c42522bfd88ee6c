#include "app/viewer/gui/widgets.h"

#include <fmt/format.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <glm/common.hpp>
#include <map>

#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/imgui_compat.h"

namespace raylume::viewer {
namespace {

constexpr float label_width = 5.75F;
constexpr double tooltip_delay = 0.5;

const char* start_of(std::string_view words) { return words.empty() ? "" : words.data(); }

std::string hidden_label(const char* name) { return fmt::format("##{}", name); }

bool finish_control(const char* name, std::string_view tip, bool changed) {
    name_control(name);
    tooltip(tip);
    return changed;
}

/// Shows `shown`, and returns what the user has put in its place once they are done.
std::optional<std::string> typed_text(const char* name, const std::string& shown) {
    static std::map<ImGuiID, std::string> drafts;
    const std::string label = hidden_label(name);
    const ImGuiID id = ImGui::GetID(label.c_str());
    std::string draft = drafts.contains(id) ? drafts[id] : shown;
    ImGui::InputText(label.c_str(), &draft, ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_CharsNoBlank);
    name_control(name);
    if (ImGui::IsItemActive()) {
        drafts[id] = draft;
        return std::nullopt;
    }
    drafts.erase(id);
    return ImGui::IsItemDeactivatedAfterEdit() && draft != shown ? std::optional(draft) : std::nullopt;
}

template <typename Number>
bool read_number(std::optional<std::string> typed, Number& value) {
    if (!typed) return false;
    if (typed->starts_with('+')) typed->erase(0, 1);
    std::ranges::replace(*typed, ',', '.');
    Number number{};
    const char* end = typed->data() + typed->size();
    const auto [stop, error] = std::from_chars(typed->data(), end, number);
    if (error != std::errc() || stop != end || !std::isfinite(static_cast<double>(number))) return false;
    value = number;
    return true;
}

/// ImGui's slider, with a bar in place of the knob, which would hide the number.
template <typename Number>
bool bar_slider(const char* label, ImGuiDataType type, Number& value, Number low, Number high, const char* format,
                bool logarithmic, std::string_view tip) {
    const auto place = [&](Number number) {
        return logarithmic ? std::log(static_cast<double>(number)) : static_cast<double>(number);
    };
    const double fraction = (place(value) - place(low)) / (place(high) - place(low));
    row_label(label, tip);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 end{corner.x + shared_width(1), corner.y + ImGui::GetFrameHeight()};
    const float filled = std::lerp(corner.x, end.x, fraction > 0 ? static_cast<float>(std::min(fraction, 1.0)) : 0);
    const float rounding = ImGui::GetStyle().FrameRounding;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, end, colour::field, rounding);
    list.PushClipRect(corner, {filled, end.y}, true);
    list.AddRectFilled(corner, end, colour::filled, rounding);
    list.PopClipRect();

    constexpr ImU32 lit = IM_COL32(255, 255, 255, 16);
    ImGui::PushStyleColor(ImGuiCol_FrameBg, colour::clear);
    ImGui::PushStyleColor(ImGuiCol_FrameBgHovered, lit);
    ImGui::PushStyleColor(ImGuiCol_FrameBgActive, lit);
    const ImGuiSliderFlags flags = ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat |
                                   (logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
    Number edited = value;
    const bool changed = ImGui::SliderScalar(hidden_label(label).c_str(), type, &edited, &low, &high, format, flags) &&
                         std::isfinite(static_cast<double>(edited));
    ImGui::PopStyleColor(3);
    if (changed) value = edited;
    return finish_control(label, fmt::format("{}\nCtrl+click to type a value.", tip), changed);
}

}  // namespace

void text(std::string_view words, ImU32 tint) {
    ImGui::PushStyleColor(ImGuiCol_Text, tint);
    ImGui::TextUnformatted(start_of(words), start_of(words) + words.size());
    ImGui::PopStyleColor();
}

void paragraph(std::string_view words, ImU32 tint) {
    ImGui::PushTextWrapPos();
    text(words, tint);
    ImGui::PopTextWrapPos();
}

void remark(const char* glyph, std::string_view words, ImU32 tint) {
    text(glyph, tint);
    ImGui::SameLine();
    paragraph(words, tint);
}

void heading(const char* title) {
    if (ImGui::GetCursorPosY() > em(1)) ImGui::Dummy({0, em(0.25F)});
    ImGui::PushFont(bold_font());
    text(title);
    ImGui::PopFont();
}

bool section(const char* title, bool starts_open, bool changed) {
    const std::string label = fmt::format("{} section", title);
    const ImGuiID id = ImGui::GetID(label.c_str());
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{shared_width(1), ImGui::GetFrameHeight()};
    bool open = ImGui::GetStateStorage()->GetBool(id, starts_open);
    if (ImGui::InvisibleButton(label.c_str(), size)) {
        open = !open;
        ImGui::GetStateStorage()->SetBool(id, open);
        redraw_until_settled();
    }
    name_control(label);

    const float top = corner.y + size.y - em(1.1F);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, {corner.x + size.x, corner.y + em(0.0625F)}, colour::line);
    ImGui::PushFont(bold_font());
    draw_text({corner.x, top}, size.x, title, colour::text);
    if (changed)
        list.AddCircleFilled({corner.x + text_width(title) + em(0.6F), top + em(0.55F)}, em(0.16F), colour::accent);
    ImGui::PopFont();
    draw_text({corner.x + size.x - em(1), top}, em(2), open ? icon::unfolded : icon::folded,
              ImGui::IsItemHovered() ? colour::text : colour::muted);
    return open;
}

void fact(const char* label, std::string_view value) {
    const float left = ImGui::GetCursorPosX();
    text(label, colour::muted);
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(left + em(label_width), ImGui::GetCursorPosX()));
    paragraph(value, colour::text);
}

void tooltip(std::string_view words) {
    static ImVec2 rested_on;
    static double since = 0;
    static int last_frame = 0;
    if (words.empty() || ImGui::IsAnyItemActive() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) return;
    const ImVec2 corner = ImGui::GetItemRectMin();
    if (corner.x != rested_on.x || corner.y != rested_on.y || ImGui::GetFrameCount() > last_frame + 1) {
        rested_on = corner;
        since = ImGui::GetTime();
    }
    last_frame = ImGui::GetFrameCount();
    if (const double left = since + tooltip_delay - ImGui::GetTime(); left > 0) {
        redraw_within(left);
        return;
    }
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
    ImGui::BeginTooltip();
    if (ImGui::IsWindowAppearing()) redraw_until_settled();
    ImGui::PushTextWrapPos(em(21));
    text(words);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
    ImGui::PopStyleVar();
}

float text_width(std::string_view words) {
    return ImGui::CalcTextSize(start_of(words), start_of(words) + words.size()).x;
}

void draw_text(ImVec2 corner, float width, std::string_view words, ImU32 tint) {
    std::string line(words.substr(0, words.find('\n')));
    if (text_width(line) > width) {
        const char* rest = nullptr;
        ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), width - em(1), 0, line.c_str(), nullptr, &rest);
        line = line.substr(0, static_cast<std::size_t>(rest - line.c_str())) + "…";
    }
    ImGui::GetWindowDrawList()->AddText(corner, ImGui::GetColorU32(tint), line.c_str());
}

float shared_width(int count) {
    const float gaps = ImGui::GetStyle().ItemSpacing.x * static_cast<float>(count - 1);
    return std::max(1.0F, (ImGui::GetContentRegionAvail().x - gaps) / static_cast<float>(count));
}

void row_label(const char* label, std::string_view tip) {
    const float left = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    text(label, colour::muted);
    tooltip(tip);
    ImGui::SameLine();
    ImGui::SetCursorPosX(left + em(label_width));
    ImGui::SetNextItemWidth(shared_width(1));
}

bool button(const char* label, std::string_view tip, float width) {
    return finish_control(label, tip, ImGui::Button(label, {width, 0}));
}

bool primary_button(const char* label, float width) {
    ImGui::PushStyleColor(ImGuiCol_Button, colour::selected);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, IM_COL32(60, 112, 178, 255));
    const bool clicked = button(label, {}, width);
    ImGui::PopStyleColor(2);
    return clicked;
}

bool icon_button(const char* glyph, const char* name, std::string_view tip) {
    ImGui::PushStyleColor(ImGuiCol_Button, colour::clear);
    ImGui::PushStyleColor(ImGuiCol_Text, colour::muted);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    const float side = ImGui::GetFrameHeight();
    const bool clicked = ImGui::Button(fmt::format("{}###{}", glyph, name).c_str(), {side, side});
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
    return finish_control(name, tip, clicked);
}

bool toggle(const char* label, bool& on, std::string_view tip) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{shared_width(1), ImGui::GetFrameHeight()};
    const bool clicked = ImGui::InvisibleButton(label, size);
    on = on != clicked;

    const float radius = em(0.5F);
    const float right = corner.x + size.x;
    const float left = right - em(1.9F);
    const float middle = corner.y + size.y / 2;
    const ImU32 track = on ? colour::selected : ImGui::IsItemHovered() ? colour::hovered : colour::field;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({left, middle - radius}, {right, middle + radius}, ImGui::GetColorU32(track), radius);
    list.AddCircleFilled({on ? right - radius : left + radius, middle}, 0.75F * radius,
                         ImGui::GetColorU32(on ? colour::text : colour::muted));
    draw_text({corner.x, middle - em(0.5F)}, left - corner.x, label, colour::muted);
    return finish_control(label, tip, clicked);
}

bool list_row(int id, const ListRow& row) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    const float width = row.width > 0 ? row.width : shared_width(1);
    ImGui::PushID(id);
    ImGui::PushStyleColor(ImGuiCol_Button, row.selected ? colour::selected : colour::clear);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, row.selected ? colour::selected : colour::hovered);
    const bool clicked = ImGui::Button("##row", {width, 0});
    ImGui::PopStyleColor(2);
    ImGui::PopID();
    name_control(row.words);

    ImVec2 pen{corner.x + padding.x, corner.y + padding.y};
    if (row.glyph != nullptr) {
        draw_text(pen, em(2), row.glyph, row.selected ? colour::text : colour::muted);
        pen.x += em(1.4F);
    }
    const float detail_left = corner.x + width - padding.x - text_width(row.detail);
    const float room = detail_left - pen.x - (row.detail.empty() ? 0 : padding.x);
    draw_text(pen, room, row.words, colour::text);
    draw_text({detail_left, pen.y}, width, row.detail, row.selected ? colour::text : colour::muted);
    if (text_width(row.words) > room) tooltip(row.words);
    return clicked;
}

void begin_list(const char* id, float height) {
    ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::bar);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.25F), em(0.25F)});
    begin_padded_child(id, {0, height});
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
}

std::optional<std::size_t> segments(std::span<const std::string_view> names, std::size_t chosen) {
    std::vector<Segment> buttons;
    buttons.reserve(names.size());
    for (const std::string_view name : names) buttons.push_back({name});
    return segments(buttons, chosen);
}

std::optional<std::size_t> segments(std::span<const Segment> buttons, std::size_t chosen) {
    const float gap = em(0.125F);
    float spare = shared_width(1) + gap;
    for (const Segment& segment : buttons) spare -= text_width(segment.name) + gap;

    std::optional<std::size_t> clicked;
    ImGui::BeginGroup();
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    for (std::size_t i = 0; i < buttons.size(); ++i) {
        if (i > 0) ImGui::SameLine(0, gap);
        const std::string name(buttons[i].name);
        const float width = std::max(1.0F, text_width(name) + spare / static_cast<float>(buttons.size()));
        ImGui::BeginDisabled(!buttons[i].enabled);
        if (i == chosen ? primary_button(name.c_str(), width) : button(name.c_str(), {}, width)) clicked = i;
        ImGui::EndDisabled();
        tooltip(buttons[i].tip);
    }
    ImGui::PopStyleVar();
    ImGui::EndGroup();
    return clicked;
}

std::optional<std::size_t> choice(const char* label, std::span<const std::string> entries, std::size_t chosen,
                                  std::string_view tip) {
    row_label(label, tip);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    const float width = shared_width(1);
    float widest = 0;
    for (const std::string& entry : entries) widest = std::max(widest, text_width(entry));

    std::optional<std::size_t> picked;
    if (ImGui::BeginCombo(hidden_label(label).c_str(), nullptr, ImGuiComboFlags_HeightLarge)) {
        const float row_width = std::max(width - 2 * padding.x, std::min(widest, em(30)) + 3 * padding.x);
        for (std::size_t i = 0; i < entries.size(); ++i) {
            if (list_row(static_cast<int>(i), {.words = entries[i], .selected = i == chosen, .width = row_width})) {
                if (i != chosen) picked = i;
                ImGui::CloseCurrentPopup();
            }
        }
        if (ImGui::IsWindowAppearing()) redraw_until_settled();
        ImGui::EndCombo();
    } else {
        finish_control(label, tip, false);
    }
    if (chosen < entries.size()) {
        draw_text({corner.x + padding.x, corner.y + padding.y}, width - padding.x - ImGui::GetFrameHeight(),
                  entries[chosen], colour::text);
    }
    return picked;
}

bool slider(const char* label, double& value, const SliderRange& range, std::string_view tip) {
    constexpr double largest = 1e300;  // ImGui asserts that a range can be doubled.
    return bar_slider(label, ImGuiDataType_Double, value, std::clamp(range.low, -largest, largest),
                      std::clamp(range.high, -largest, largest), range.format, range.logarithmic, tip);
}

bool slider(const char* label, std::int64_t& value, std::int64_t low, std::int64_t high, std::string_view tip,
            bool logarithmic) {
    return bar_slider(label, ImGuiDataType_S64, value, low, high, nullptr, logarithmic, tip);
}

bool number_field(const char* name, double& value, float width, int digits) {
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    std::string shown;
    // Fewer digits, rather than a number whose exponent is out of sight.
    do {
        shown = fmt::format("{:.{}g}", value + 0.0, digits);
    } while (text_width(shown) > width - padding.x && --digits > 0);
    ImGui::SetNextItemWidth(width);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {padding.x / 2, padding.y});
    const bool changed = read_number(typed_text(name, shown), value);
    ImGui::PopStyleVar();
    return changed;
}

bool whole_field(const char* label, std::uint64_t& value, std::string_view tip) {
    row_label(label, tip);
    const bool changed = read_number(typed_text(label, fmt::to_string(value)), value);
    tooltip(tip);
    return changed;
}

bool vector_field(const char* label, glm::dvec3& value, std::string_view tip) {
    row_label(label, tip);
    const float width = shared_width(3);
    bool changed = false;
    for (int axis = 0; axis < 3; ++axis) {
        if (axis > 0) ImGui::SameLine();
        changed |= number_field(fmt::format("{} {}", label, "xyz"[axis]).c_str(), value[axis], width);
        tooltip(tip);
    }
    return changed;
}

bool colour_field(const char* name, glm::dvec3& colour, std::string_view tip) {
    const std::string label = hidden_label(name);
    glm::vec3 edited(colour);
    if (ImGui::ColorButton(label.c_str(), {edited.r, edited.g, edited.b, 1},
                           ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop)) {
        ImGui::OpenPopup(label.c_str());
    }
    finish_control(name, tip, false);
    if (!ImGui::BeginPopup(label.c_str())) return false;
    if (ImGui::IsWindowAppearing()) redraw_until_settled();
    ImGui::SetNextItemWidth(em(13));
    const bool changed = ImGui::ColorPicker3("##picker", &edited.r,
                                             ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                                                 ImGuiColorEditFlags_NoOptions | ImGuiColorEditFlags_DisplayRGB |
                                                 ImGuiColorEditFlags_DisplayHex);
    name_control("Colour picker");
    ImGui::EndPopup();
    // A typed part may be past 255.
    if (changed) colour = glm::clamp(edited, 0.0F, 1.0F);
    return changed;
}

ImU32 packed(const glm::dvec3& colour, float alpha) {
    const glm::vec3 narrow(colour);
    return ImGui::ColorConvertFloat4ToU32({narrow.r, narrow.g, narrow.b, alpha});
}

std::string byte_size(std::uint64_t bytes) {
    if (bytes < 1024) return fmt::format("{} bytes", bytes);
    constexpr std::array units{"KiB", "MiB", "GiB", "TiB"};
    double amount = static_cast<double>(bytes) / 1024;
    std::size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < units.size(); ++unit) amount /= 1024;
    return fmt::format("{:.{}f} {}", amount, amount < 100 ? 1 : 0, units[unit]);
}

std::string duration(double milliseconds) {
    return fmt::format("{:.{}f} ms", milliseconds, milliseconds < 1 ? 3 : milliseconds < 100 ? 1 : 0);
}

}  // namespace raylume::viewer
