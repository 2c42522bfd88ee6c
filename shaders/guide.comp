// The passes of render/rays/guide.h. Follows the ray code. The host defines one of the *_PASS names.

layout(local_size_x = PASS_GROUP_X, local_size_y = PASS_GROUP_Y, local_size_z = PASS_GROUP_Z) in;

#if defined(CELL_RANGE_PASS) || defined(WIDEN_PASS)

layout(binding = PASS_IMAGE) writeonly restrict uniform imageBuffer ranges_out;

void run_pass(ivec3 p) {
#ifdef WIDEN_PASS
    vec2 range = widened_range(0, p.x, p.y, p.z);
#else
    vec2 range = cell_range(0, p.x, p.y, p.z);
#endif
    imageStore(ranges_out, cell_index(0, p.x, p.y, p.z), vec4(range, 0.0, 0.0));
}

#elif defined(CLASSIFY_PASS) || defined(SPREAD_PASS)

layout(r8ui, binding = PASS_IMAGE) writeonly restrict uniform uimageBuffer bytes_out;
layout(r8ui, binding = GUIDE_IMAGE) writeonly restrict uniform uimage3D guide_out;
layout(location = LAST_PASS_UNIFORM) uniform int last_pass;
#ifdef SPREAD_PASS
layout(location = AXIS_UNIFORM) uniform int spread_axis;
#endif

void run_pass(ivec3 p) {
    int cell = cell_index(0, p.x, p.y, p.z);
#ifdef SPREAD_PASS
    uvec4 code = uvec4(uint(spread_distance(0, p.x, p.y, p.z, spread_axis)));
#else
    uvec4 code = uvec4(uint(classify_cell(0, cell)));
#endif
    if (last_pass != 0) {
        imageStore(guide_out, p, code);
    } else {
        imageStore(bytes_out, cell, code);
    }
}

#else

layout(rgba8_snorm, binding = PASS_IMAGE) writeonly restrict uniform image3D gradients_out;

void run_pass(ivec3 p) { imageStore(gradients_out, p, vec4(packed_gradient(0, p.x, p.y, p.z) * (1.0 / 127.0), 0.0)); }

#endif

void main() {
#ifdef GRADIENT_PASS
    ivec3 extent = ivec3(frame.layers[0].size.xyz);
#else
    ivec3 extent = ivec3(frame.layers[0].cells_x, frame.layers[0].cells_y, frame.layers[0].cells_z);
#endif
    ivec3 p = ivec3(gl_GlobalInvocationID);
    if (all(lessThan(p, extent))) run_pass(p);
}
