#pragma once
#include <filesystem>
#include <string>

namespace raylume {

/// The bytes of a cubin, fatbin or PTX file. Throws FileError if it is none of them, or is cut short: the driver is
/// never told a module's length, and a file that is being rebuilt may be half written.
std::string read_kernel_file(const std::filesystem::path& path);

}  // namespace raylume
