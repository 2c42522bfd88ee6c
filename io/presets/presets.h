#pragma once
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/output_file.h"
#include "io/presets/preset.h"

namespace raylume {

/// Looks for kinds of scans, and colour maps. Their names are distinct and in lower case.
std::span<const Preset> builtin_presets();
std::span<const Preset> builtin_colour_maps();

/// The presets in a raylume, ParaView, Slicer or MRIcroGL file. One with no name goes by its number, from 1.
/// Throws FileError.
std::vector<std::string> preset_names(const std::filesystem::path& path);

/// `name` may be a number, or empty if the file holds one preset. Throws FileError.
Preset read_preset(const std::filesystem::path& path, std::string_view name, std::vector<std::string>& warnings);

/// Takes a built-in's name, FILE or FILE#NAME. Throws Error.
Preset find_preset(std::string_view request, std::vector<std::string>& warnings);

/// Throws an Error that lists the built-ins if `request` is neither one of them nor like the name of a file.
void check_preset_request(std::string_view request);

/// Writes raylume's own format. The caller commits the file.
void write_presets(std::span<const Preset> presets, OutputFile& file);

}  // namespace raylume
