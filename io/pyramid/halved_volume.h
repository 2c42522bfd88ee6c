#pragma once
#include "scene/halved_volume.h"  // IWYU pragma: export
