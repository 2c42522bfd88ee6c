#pragma once
// The part of the ray code's prelude that C++ and CUDA share. Define FN first.
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "render/frame.h"

#define RESOURCES [[maybe_unused]] Resources& resources  // NOLINT(bugprone-macro-parentheses): a declaration.
#define FRAME resources.frame
#define LAYER FRAME.layers[layer]

namespace raylume::rays {

// GLM's vector functions are found through their arguments. These are the scalar ones.
using std::abs;
using std::ceil;
using std::exp2;
using std::floor;
using std::isnan;
using std::log2;
using std::sqrt;

#ifdef __CUDACC__
using ::max;
using ::min;
FN float inversesqrt(float x) { return rsqrtf(x); }
#else
FN float min(float a, float b) { return a < b ? a : b; }
FN float max(float a, float b) { return a > b ? a : b; }
FN int min(int a, int b) { return a < b ? a : b; }
FN int max(int a, int b) { return a > b ? a : b; }
FN float inversesqrt(float x) { return 1.0F / std::sqrt(x); }
#endif

FN float clamp(float x, float low, float high) { return min(max(x, low), high); }
FN int clamp(int x, int low, int high) { return min(max(x, low), high); }
FN vec3 xyz(vec4 v) { return {v.x, v.y, v.z}; }
FN int to_int(float x) { return static_cast<int>(x); }
FN float to_float(int x) { return static_cast<float>(x); }

}  // namespace raylume::rays
