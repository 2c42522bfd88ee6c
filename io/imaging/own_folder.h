#pragma once
#include <dlfcn.h>
#include <link.h>

#include <filesystem>

namespace raylume {

/// The folder of the program, library or module that this call is compiled into. Empty if that cannot be told.
[[gnu::visibility("hidden")]] inline std::filesystem::path own_folder() {
    static const char landmark = 0;
    Dl_info symbol{};
    void* object = nullptr;
    if (::dladdr1(&landmark, &symbol, &object, RTLD_DL_LINKMAP) == 0) return {};
    const std::filesystem::path file = static_cast<const link_map*>(object)->l_name;
    std::error_code unknown;
    // The loader's name for the program is empty.
    return (file.empty() ? std::filesystem::read_symlink("/proc/self/exe", unknown) : file).parent_path();
}

}  // namespace raylume
