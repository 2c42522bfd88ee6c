#pragma once
#include "render/gl/workshop.h"
#include "render/probes.h"

namespace raylume::gl {

std::unique_ptr<Probes> make_gl_probes(Workshop& workshop);

}  // namespace raylume::gl
