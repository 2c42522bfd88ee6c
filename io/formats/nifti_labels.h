#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "scene/volume.h"

// The table of label names and colours that Connectome Workbench and TotalSegmentator put in a NIfTI extension.
namespace raylume {

/// Empty if the extension is something else.
std::vector<LabelInfo> parse_label_table(std::string_view extension, std::int64_t channels);

std::string format_label_table(const std::vector<LabelInfo>& labels);

}  // namespace raylume
