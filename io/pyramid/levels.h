#pragma once
#include "scene/level_sizes.h"  // IWYU pragma: export
