#pragma once
#include "io/dicom/series.h"
#include "scene/volume.h"

namespace raylume::dicom {

/// A series put in order in space and time.
struct Stack {
    std::vector<std::vector<Picture>>
        slices;                         ///< In ascending order along the normal; each has a picture a time point.
    std::vector<glm::dvec3> positions;  ///< Of each slice; empty if the files do not place them.
    std::vector<std::string> notes;
    std::string problem;  ///< Why it cannot be opened.
};

Stack make_stack(const Series& series);

}  // namespace raylume::dicom
