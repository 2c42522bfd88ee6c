#pragma once
#include <cuda_runtime_api.h>

#include "render/probes.h"

namespace raylume::cuda {

/// They work on `stream`, which must outlive them.
std::unique_ptr<Probes> make_probes(cudaStream_t stream);

}  // namespace raylume::cuda
