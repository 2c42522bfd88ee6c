#pragma once
// The keys of a group of atoms, and those of a map.
#include <span>

#include "io/json_field.h"
#include "io/json_text.h"
#include "io/scene_file.h"

namespace raylume {

Atoms read_atoms(const JsonField& group, const std::filesystem::path& folder, OpenedVolumes& files);
Json atoms_json(const Atoms& atoms, const Json& path);

Box read_cover(const JsonField& field);
Json cover_json(const Box& cover);

/// "iso_sigma", which wins over "iso".
void read_level_in_sigma(const JsonField& volume, Layer& layer, Progress& progress);

/// For --like: leaves in `copy` only the groups of atoms, with `files` in place of their own. Without any, it leaves
/// none.
void put_atoms_in_place(const JsonField& root, std::span<const std::filesystem::path> files, nlohmann::json& copy);

}  // namespace raylume
