#pragma once
// The key "cuts", and a volume's keys "transform", "mask" and "near_atoms".
#include "io/json_field.h"
#include "io/json_text.h"
#include "scene/scene.h"

namespace raylume {

/// Call it once the volumes and the spheres are read.
void read_cuts(const JsonField& root, Scene& scene);

/// Call it once the volumes are written.
void write_cuts(const Scene& scene, Json& root);

/// Takes out of `copy` what belongs to places in one scan, with a warning.
void drop_cuts_for_another_scan(const JsonField& root, nlohmann::json& copy);

}  // namespace raylume
