#pragma once
#include "io/imaging/plane_set.h"
#include "io/stack/file_names.h"

namespace raylume::stack {

/// Makes one volume of a sequence, given what each of its files holds. Throws if a file is missing or does not fit.
PlaneSet join_files(const FileSequence& sequence, std::vector<PlaneSet> parts);

}  // namespace raylume::stack
