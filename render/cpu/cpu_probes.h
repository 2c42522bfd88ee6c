#pragma once
#include <tbb/task_arena.h>

#include "render/probes.h"

namespace raylume::cpu {

/// They work on `threads`, which must outlive them.
std::unique_ptr<Probes> make_probes(tbb::task_arena& threads);

}  // namespace raylume::cpu
