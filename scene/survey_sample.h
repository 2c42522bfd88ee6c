#pragma once
#include <functional>
#include <vector>

#include "scene/survey.h"
#include "scene/value_sample.h"

namespace raylume {

/// Reads a survey's patches. What is known to be constant counts for no more than all the rest, so that the empty space
/// around sparse data does not decide its look. Throws Cancelled, or FileError if no patch can be read.
ValueSample sample_survey(const Layer& layer, const Survey& survey, Progress& progress);

/// Some thousands of the survey's cells at most: of each bin whose patches have a value that shows.
std::vector<VoxelBlock> shown_cells(const Layer& layer, const Survey& survey, const std::function<bool(double)>& shows,
                                    Progress& progress);

}  // namespace raylume
