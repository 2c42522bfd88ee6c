#pragma once
#include <memory>
#include <vector>

#include "render/gl/context.h"

namespace raylume::gl {

struct EglDevice {
    void* handle = nullptr;
    bool is_software = false;
};

/// Loads libEGL, and starts no driver. Throws DeviceError if the library is missing.
std::vector<EglDevice> egl_devices();

/// A context that needs no display. It never displaces one that the rest of the program has made current.
std::unique_ptr<Context> make_egl_context(const EglDevice& device);

}  // namespace raylume::gl
