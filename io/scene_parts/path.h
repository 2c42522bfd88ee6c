#pragma once
// The keys of path mode: the scene's "path", a volume's "medium", and the "material" of a group of spheres.
#include <functional>

#include "io/json_field.h"
#include "io/json_text.h"
#include "scene/scene.h"

namespace raylume {

/// Opens the environment's image, whose path counts from `folder`.
PathSettings read_path_settings(const JsonField& field, const std::filesystem::path& folder);
Medium read_medium(const JsonField& field);
SphereMaterial read_sphere_material(const JsonField& field);

/// `file_json` says how to refer to a file.
Json path_settings_json(const PathSettings& settings,
                        const std::function<Json(const std::filesystem::path&)>& file_json);
Json medium_json(const Medium& medium);
Json sphere_material_json(const SphereMaterial& material);

/// Takes the lights and the environment out of a scene's JSON, so that a studio which is named later shows.
void make_room_for_studio(nlohmann::json& root);

}  // namespace raylume
