// The self-test's kernels: see render/probes.h. The host defines one of the *_PROBE names, and the group's size.

layout(local_size_x = PROBE_GROUP_WIDTH, local_size_y = PROBE_GROUP_HEIGHT) in;

layout(location = EXTENT_UNIFORM) uniform ivec2 extent;
layout(location = ROWS_UNIFORM) uniform ivec2 rows;  // Where the first row of the result begins, and the pitch.

#if defined(INCREMENT_PROBE)

layout(location = AMOUNT_UNIFORM) uniform uint amount;
layout(std430, binding = RESULT_STORE) buffer ResultStore { uint words[]; };

void probe(ivec2 place, int index) { words[index] += amount; }

#elif defined(MATMUL_PROBE)

layout(binding = LEFT_UNIT) uniform sampler2D left_matrix;
layout(binding = RIGHT_UNIT) uniform sampler2D right_matrix;
layout(std430, binding = RESULT_STORE) writeonly buffer ResultStore { float product[]; };

void probe(ivec2 place, int index) {
    float sum = 0.0;
    for (int k = 0; k < extent.x; ++k) {
        sum += texelFetch(left_matrix, ivec2(k, place.y), 0).x * texelFetch(right_matrix, ivec2(place.x, k), 0).x;
    }
    product[index] = sum;
}

#else

// This one follows the prelude.
layout(std430, binding = POSITION_STORE) readonly buffer PositionStore { vec4 positions[]; };
layout(std430, binding = RESULT_STORE) writeonly buffer ResultStore { float values[]; };

void probe(ivec2 place, int index) { values[index] = value_at(0, 0, positions[index].xyz); }

#endif

void main() {
    ivec2 place = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(place, extent))) probe(place, rows.x + place.y * rows.y + place.x);
}
