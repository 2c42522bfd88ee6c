#pragma once
#include "render/cpu/prelude.h"

namespace raylume::rays {

template <int PROGRAM, bool BRICKED = false, bool COUNTING = true>
struct PathCode {
#include "render/rays/all.h"
#include "render/rays/path/all.h"
};

}  // namespace raylume::rays
