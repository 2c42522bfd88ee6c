#pragma once
// The key "slices", and a volume's key "slice".
#include "io/json_field.h"
#include "io/json_text.h"
#include "scene/scene.h"

namespace raylume {

/// Call it once the volumes are read.
void read_slices(const JsonField& root, Scene& scene);

/// Call it once the volumes are written.
void write_slices(const Scene& scene, Json& root);

/// Takes out of a scene's JSON the places that belong to one scan.
void drop_slice_places(nlohmann::json& root);

}  // namespace raylume
