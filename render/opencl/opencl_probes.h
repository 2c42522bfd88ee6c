#pragma once
#include "render/opencl/ray_programs.h"

namespace raylume::opencl {

/// Both must outlive the probes.
std::unique_ptr<Probes> make_probes(const Context& context, RayPrograms& programs);

}  // namespace raylume::opencl
