#pragma once
// The readers behind presets.h. Those of text throw a plain Error, and their caller names the file.
#include <string_view>
#include <vector>

#include "io/json_field.h"
#include "io/presets/preset.h"

namespace raylume {

/// A preset in a JSON file, not yet read: a fault in one does not spoil the others.
struct PresetEntry {
    std::string name;  ///< Empty if it has none.
    JsonField field;
    Preset (*read)(const JsonField& field);
};

std::vector<PresetEntry> raylume_entries(const JsonField& root);
std::vector<PresetEntry> paraview_entries(const JsonField& root);
std::vector<PresetEntry> slicer_entries(const JsonField& root);

Preset read_slicer_vp(std::string_view text);
Preset read_mricrogl_clut(std::string_view text);

inline constexpr std::size_t most_presets_in_a_file = 1 << 14;

}  // namespace raylume
