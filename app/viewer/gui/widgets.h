#pragma once
#include <imgui.h>

#include <cstdint>
#include <glm/vec3.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "app/viewer/gui/gui.h"
#include "app/viewer/gui/theme.h"

// The viewer's controls. A `const char*` is a label of our own. A string_view may come from a file, and is shown as it
// stands, whatever '%' or '##' it holds. Those that return a bool return true on a click or a change.
namespace raylume::viewer {

void text(std::string_view words, ImU32 tint = colour::text);
void paragraph(std::string_view words, ImU32 tint = colour::muted);
/// A paragraph beside an icon.
void remark(const char* glyph, std::string_view words, ImU32 tint);
void heading(const char* title);
/// A heading that folds. Returns whether what belongs under it is to be drawn. `changed` marks it, so that what is set
/// under a folded one is not forgotten.
bool section(const char* title, bool starts_open, bool changed = false);
/// A row that names a value.
void fact(const char* label, std::string_view value);
/// Explains the last item once the pointer has rested on it.
void tooltip(std::string_view words);
/// Draws one line, shortened to `width`, without taking up room.
void draw_text(ImVec2 corner, float width, std::string_view words, ImU32 tint);
float text_width(std::string_view words);

/// The width of each of `count` items that share the rest of the line.
float shared_width(int count);
/// Writes a row's label. The next item fills the rest of the row.
void row_label(const char* label, std::string_view tip);

bool button(const char* label, std::string_view tip, float width = 0);
bool primary_button(const char* label, float width = 0);
bool icon_button(const char* glyph, const char* name, std::string_view tip);
bool toggle(const char* label, bool& on, std::string_view tip);

struct ListRow {
    std::string_view words;
    std::string_view detail;  ///< Muted, at the right.
    const char* glyph = nullptr;
    bool selected = false;
    float width = 0;  ///< All that is left, unless given.
};
bool list_row(int id, const ListRow& row);
/// Begins a dark box for rows, which scrolls. ImGui::EndChild() always follows.
void begin_list(const char* id, float height);

/// Buttons side by side, of which one is down. Returns the one that was clicked.
std::optional<std::size_t> segments(std::span<const std::string_view> names, std::size_t chosen);

struct Segment {
    std::string_view name;
    std::string tip;
    bool enabled = true;
};
std::optional<std::size_t> segments(std::span<const Segment> buttons, std::size_t chosen);
/// A row with a drop-down list. Returns the entry that was picked, if it is another.
std::optional<std::size_t> choice(const char* label, std::span<const std::string> entries, std::size_t chosen,
                                  std::string_view tip);

struct SliderRange {
    double low = 0;
    double high = 1;
    bool logarithmic = false;
    const char* format = "%.3g";
};
bool slider(const char* label, double& value, const SliderRange& range, std::string_view tip);
bool slider(const char* label, std::int64_t& value, std::int64_t low, std::int64_t high, std::string_view tip,
            bool logarithmic = false);

// A typed number counts once Enter is pressed or the field is left, and only if it is a finite number.
bool number_field(const char* name, double& value, float width, int digits = 6);
bool whole_field(const char* label, std::uint64_t& value, std::string_view tip);
bool vector_field(const char* label, glm::dvec3& value, std::string_view tip);

/// A swatch that opens a picker.
bool colour_field(const char* name, glm::dvec3& colour, std::string_view tip);
ImU32 packed(const glm::dvec3& colour, float alpha = 1);

/// Such as "1.5 GiB".
std::string byte_size(std::uint64_t bytes);
/// Such as "0.25 ms" or "120 ms".
std::string duration(double milliseconds);

}  // namespace raylume::viewer
