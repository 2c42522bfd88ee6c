#pragma once
#include "render/cpu/prelude.h"

namespace raylume::cpu {

using PassFunction = void (*)(rays::Resources& resources, int x, int y);

/// Null unless the program is one of render/rays/path.
PassFunction find_path_pass(int program);

}  // namespace raylume::cpu
