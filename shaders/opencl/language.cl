// GLSL's names in OpenCL C 1.2. This comes before frame.h.
//
// The host defines PROGRAM, COUNTING, BRICKED, MOST_LAYERS (1, 2, 4 or 8), HAS_VOLUMES, IMAGES, FRAME_BY_VALUE and
// FOR_GPU. It also rewrites vec4(...) as (vec4)(...), since that would take a variadic macro.

typedef float2 vec2;
typedef float3 vec3;
typedef float4 vec4;

#define STRUCT(name)          \
    typedef struct name name; \
    struct name

#define xyz(v) ((v).xyz)
#define to_int(x) ((int)(x))
#define to_float(x) ((float)(x))
#define to_uint(x) ((uint)(x))
#define to_signed(x) ((int)(x))
#define float_bits as_int
#define bits_float as_float

// A driver's own functions may be macros.
#undef abs
#define abs fabs

#if FOR_GPU
#define FN static inline __attribute__((always_inline))
#undef exp2
#undef log2
#undef sqrt
#define exp2 native_exp2
#define log2 native_log2
#define sqrt native_sqrt
#define inversesqrt native_rsqrt
#else
// On a processor the native functions may have as few as 11 good bits.
#define FN static inline
#define inversesqrt rsqrt
#endif

FN uint reverse_bits(uint x) {
    x = (x & 0x55555555U) << 1U | (x >> 1U & 0x55555555U);
    x = (x & 0x33333333U) << 2U | (x >> 2U & 0x33333333U);
    x = (x & 0x0f0f0f0fU) << 4U | (x >> 4U & 0x0f0f0f0fU);
    return x << 24U | (x & 0xff00U) << 8U | (x >> 8U & 0xff00U) | x >> 24U;
}

FN int pack_halves(vec2 v) {
    int bits;
    vstore_half2(v, 0, (half*)&bits);
    return bits;
}

FN vec2 unpack_halves(int bits) { return vload_half2(0, (const half*)&bits); }
