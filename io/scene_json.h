#pragma once
// The parts of the scene format that presets and command-line settings use too.
#include "io/json_field.h"
#include "io/json_text.h"
#include "io/scene_file.h"

namespace raylume {

inline constexpr std::size_t most_layers = 256;
inline constexpr std::size_t most_sphere_groups = 1 << 16;
inline constexpr std::size_t most_transfer_points = 1 << 17;

/// Throws unless the key "version" is `known`. `what` is the kind of file, in the plural.
void check_version(const JsonField& root, std::uint64_t known, std::string_view what);

/// Throws unless the file is a scene of a version that is known.
void check_scene_version(const JsonField& root);

std::vector<TransferPoint> read_transfer_points(const JsonField& field);

/// Replaces what the object gives of a function, other than its points.
void read_transfer_settings(const JsonField& field, TransferFunction& transfer);

Material read_material(const JsonField& field);

/// Paths count from the folder of the file's name.
ScenePart read_scene(const JsonFile& file, const SceneLoading& loading);

Json transfer_json(const TransferFunction& transfer);
Json material_json(const Material& material);

/// With paths relative to `scene_file`, or absolute without one.
Json scene_json(const Scene& scene, const std::optional<std::filesystem::path>& scene_file);

}  // namespace raylume
