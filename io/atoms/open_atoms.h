#pragma once
#include <filesystem>
#include <memory>
#include <string_view>

#include "scene/atoms.h"
#include "scene/progress.h"

namespace raylume {

struct Probe;

inline constexpr std::string_view atom_format_names = "PDB, mmCIF, XYZ, LAMMPS dump, GRO, CSV";

/// Whether its start or its name is that of a file of atoms or particles.
bool holds_atoms(const Probe& probe);

/// Finds the frames and reads the first. Any thread may call it. Throws FileError or Cancelled.
std::shared_ptr<const AtomSource> open_atoms(const std::filesystem::path& path, Progress& progress);

}  // namespace raylume
