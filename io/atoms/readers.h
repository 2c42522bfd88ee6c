#pragma once
#include <memory>

#include "io/atoms/atom_text.h"

// One reader a format, each in a file of its own. They throw Error, and open_atoms() adds the file's name.
namespace raylume {

using SharedText = std::shared_ptr<const AtomText>;

// These take the start of a file as Probe::text() gives it.
bool is_pdb(std::string_view head);
bool is_mmcif(std::string_view head);
bool is_lammps_dump(std::string_view head);
bool is_xyz(std::string_view head);
bool is_csv(std::string_view head);

AtomFile open_pdb(const SharedText& text, Progress& progress);
AtomFile open_mmcif(const SharedText& text, Progress& progress);
AtomFile open_lammps_dump(const SharedText& text, Progress& progress);
AtomFile open_xyz(const SharedText& text, Progress& progress);
AtomFile open_gro(const SharedText& text, Progress& progress);
AtomFile open_csv(const SharedText& text, Progress& progress);

}  // namespace raylume
