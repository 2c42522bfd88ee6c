#pragma once
// The part of the ray code's prelude that C++ and CUDA share. Define FN first.
#include <bit>
#include <cmath>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/packing.hpp>

#include "render/frame.h"

#define RESOURCES [[maybe_unused]] Resources& resources  // NOLINT(bugprone-macro-parentheses): a declaration.
#define FRAME resources.frame
#define LAYER FRAME.layers[layer]
#define PAGE resources.pages[layer]

namespace raylume::rays {

// GLM's vector functions are found through their arguments. These are the scalar ones.
using std::abs;
using std::acos;
using std::ceil;
using std::cos;
using std::exp;
using std::exp2;
using std::floor;
using std::fma;
using std::isnan;
using std::log;
using std::log2;
using std::pow;
using std::sin;
using std::sqrt;
using uint = std::uint32_t;

#ifdef __CUDACC__
using ::max;
using ::min;
FN float inversesqrt(float x) { return rsqrtf(x); }
FN int float_bits(float x) { return __float_as_int(x); }
FN float bits_float(int bits) { return __int_as_float(bits); }
FN uint reverse_bits(uint x) { return __brev(x); }
FN int pack_halves(vec2 v) {
    return __half_as_ushort(__float2half_rn(v.x)) | __half_as_ushort(__float2half_rn(v.y)) << 16;
}
FN vec2 unpack_halves(int bits) {
    return {__half2float(__short_as_half(bits)), __half2float(__short_as_half(bits >> 16))};
}
#else
FN float min(float a, float b) { return a < b ? a : b; }
FN float max(float a, float b) { return a > b ? a : b; }
FN int min(int a, int b) { return a < b ? a : b; }
FN int max(int a, int b) { return a > b ? a : b; }
FN float inversesqrt(float x) { return 1.0F / std::sqrt(x); }
FN int float_bits(float x) { return std::bit_cast<int>(x); }
FN float bits_float(int bits) { return std::bit_cast<float>(bits); }
FN uint reverse_bits(uint x) {
    x = (x & 0x55555555U) << 1U | (x >> 1U & 0x55555555U);
    x = (x & 0x33333333U) << 2U | (x >> 2U & 0x33333333U);
    x = (x & 0x0f0f0f0fU) << 4U | (x >> 4U & 0x0f0f0f0fU);
    return x << 24U | (x & 0xff00U) << 8U | (x >> 8U & 0xff00U) | x >> 24U;
}
FN int pack_halves(vec2 v) { return std::bit_cast<int>(glm::packHalf2x16(v)); }
FN vec2 unpack_halves(int bits) { return glm::unpackHalf2x16(std::bit_cast<uint>(bits)); }
#endif

FN float clamp(float x, float low, float high) { return min(max(x, low), high); }
FN int clamp(int x, int low, int high) { return min(max(x, low), high); }
/// Unlike GLM's, this brings a NaN within the bounds too, so the result is safe as an index.
FN vec3 clamp(vec3 v, vec3 low, vec3 high) {
    return {clamp(v.x, low.x, high.x), clamp(v.y, low.y, high.y), clamp(v.z, low.z, high.z)};
}
FN vec3 xyz(vec4 v) { return {v.x, v.y, v.z}; }
FN int to_int(float x) { return static_cast<int>(x); }
FN float to_float(int x) { return static_cast<float>(x); }
FN uint to_uint(int x) { return static_cast<uint>(x); }
FN int to_signed(uint x) { return static_cast<int>(x); }

}  // namespace raylume::rays
