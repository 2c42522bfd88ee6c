#pragma once
#include <filesystem>
#include <string>

#include "scene/progress.h"

namespace raylume {

/// The XML of a VTK file without its bulk: each text is replaced by its offset in the file. AppendedData, which need
/// not be XML, gets the offset of the byte after its underscore.
std::string outline_vtk_xml(const std::filesystem::path& path, const Progress& progress);

}  // namespace raylume
