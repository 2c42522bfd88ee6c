#pragma once
// The key "shadows".
#include "io/json_field.h"
#include "io/json_text.h"
#include "scene/lighting.h"

namespace raylume {

Shadows read_shadows(const JsonField& field);
Json shadows_json(const Shadows& shadows);

}  // namespace raylume
