// The part of the GLSL prelude that comes before render/rays/frame.h.

#define FN
#define STRUCT(name) struct name

// Textures and buffers are globals here, so the parameter carries nothing.
#define RESOURCES int resources
#define FRAME frame

vec3 xyz(vec4 v) { return v.xyz; }
int to_int(float x) { return int(x); }
float to_float(int x) { return float(x); }
uint to_uint(int x) { return uint(x); }
int to_signed(uint x) { return int(x); }
int float_bits(float x) { return floatBitsToInt(x); }
float bits_float(int bits) { return intBitsToFloat(bits); }
uint reverse_bits(uint x) { return bitfieldReverse(x); }
int pack_halves(vec2 v) { return int(packHalf2x16(v)); }
vec2 unpack_halves(int bits) { return unpackHalf2x16(uint(bits)); }

// A GLSL compiler may assume that the built-in test is always false.
bool has_nan_bits(float x) { return (floatBitsToUint(x) & 0x7FFFFFFFu) > 0x7F800000u; }
#define isnan(x) has_nan_bits(x)
