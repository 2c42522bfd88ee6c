// Lets the self-test see what the ray code's fetch returns.

__kernel void filter(FRAME_POINTER frame, VOLUME_PARAMETERS, __global const float4* positions, __global float* values,
                     uint count) {
    const size_t i = get_global_id(0);
    Bindings own;
    Bindings* bindings = &own;
    if (i < count) values[i] = value_at(resources, 0, xyz(positions[i]));
}
