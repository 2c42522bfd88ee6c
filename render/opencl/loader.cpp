#include "render/opencl/loader.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "scene/error.h"

namespace raylume::opencl {
namespace {

constexpr const char* library_name = "libOpenCL.so.1";

void* open_library() {
    void* library = dlopen(library_name, RTLD_LAZY | RTLD_LOCAL);
    if (library == nullptr) throw DeviceError(fmt::format("OpenCL is not installed ({})", dlerror()));
    return library;
}

}  // namespace

void* find_function(const char* name) {
    static void* const library = open_library();  // Never closed: drivers keep threads running.
    void* function = dlsym(library, name);
    if (function == nullptr) throw DeviceError(fmt::format("{} is too old: it has no {}", library_name, name));
    return function;
}

}  // namespace raylume::opencl
