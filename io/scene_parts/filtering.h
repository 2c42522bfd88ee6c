#pragma once
// A volume's keys "cubic" and "shell".
#include "io/json_field.h"
#include "io/json_text.h"
#include "scene/scene.h"

namespace raylume {

void read_filtering(const JsonField& volume, Layer& layer);
void write_filtering(const Layer& layer, Json& volume);

}  // namespace raylume
