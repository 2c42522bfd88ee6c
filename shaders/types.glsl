// The part of the GLSL prelude that comes before render/rays/frame.h.

#define FN
#define STRUCT(name) struct name

// Textures and buffers are globals here, so the parameter carries nothing.
#define RESOURCES int resources
#define FRAME frame

vec3 xyz(vec4 v) { return v.xyz; }
int to_int(float x) { return int(x); }
float to_float(int x) { return float(x); }

// A GLSL compiler may assume that the built-in test is always false.
bool has_nan_bits(float x) { return (floatBitsToUint(x) & 0x7FFFFFFFu) > 0x7F800000u; }
#define isnan(x) has_nan_bits(x)
