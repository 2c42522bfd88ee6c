#pragma once
// What lies `share` of the way from one thing to another, for shares between 0 and 1.
#include "scene/scene.h"

namespace raylume {

/// Points slide to their partners if each has one. Otherwise one function fades into the other.
TransferFunction blended(const TransferFunction& from, const TransferFunction& to, double share, bool may_slide = true);

/// All but the camera. What cannot blend, such as the mode or a layer that only one has, stays as in `from`.
Scene blended(const Scene& from, const Scene& to, double share);

}  // namespace raylume
