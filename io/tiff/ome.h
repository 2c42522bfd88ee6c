#pragma once
#include "io/imaging/plane_set.h"
#include "scene/open_options.h"

namespace raylume::tiff {

bool is_ome_xml(std::string_view description);

/// Finds the planes of one image in OME-XML that came from `path`, in whichever files they are.
PlaneSet describe_ome(const std::filesystem::path& path, const std::string& xml, const OpenOptions& options,
                      Progress& progress);

/// The same from a companion file, which holds only the XML.
PlaneSet describe_ome_companion(const std::filesystem::path& path, const OpenOptions& options, Progress& progress);

}  // namespace raylume::tiff
