// A plain sphere tracer: every ray tests every sphere, and reads them from constant memory.
//
//     nvcc -cubin -arch=native sphere_tracer.cu
//     raylume builtin:spheres --kernel sphere_tracer.cubin
#include "raylume_kernel.h"

__constant__ float4 inverse_view[3];

// The threads of a warp all read the same sphere at the same time, so one read serves 32 rays.
// To see what global memory costs, read p.sphere_shapes in its place.
__constant__ float4 spheres[2048];

__device__ float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
__device__ float3 operator-(float3 a, float3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
__device__ float3 operator*(float3 a, float b) { return {a.x * b, a.y * b, a.z * b}; }
__device__ float3 xyz(float4 v) { return {v.x, v.y, v.z}; }

// `w` is 1 for a point and 0 for a direction.
__device__ float3 to_scene(float3 v, float w) {
    return {dot(xyz(inverse_view[0]), v) + inverse_view[0].w * w, dot(xyz(inverse_view[1]), v) + inverse_view[1].w * w,
            dot(xyz(inverse_view[2]), v) + inverse_view[2].w * w};
}

__device__ unsigned char level(float colour) { return __saturatef(colour) * 255 + 0.5f; }

extern "C" __global__ void render(RenderParameters p) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y + p.first_row;
    if (x >= p.width || y >= p.end_row) return;

    const float u = x - p.centre.x;
    const float v = p.centre.y - y;
    const float3 origin = to_scene({u * p.origin_spread, v * p.origin_spread, 0}, 1);
    const float3 heading = to_scene({u * p.direction_spread, v * p.direction_spread, -1}, 0);
    const float3 direction = heading * rsqrtf(dot(heading, heading));

    float nearest = INFINITY;
    float3 colour = xyz(p.background);
    for (int i = 0; i < p.sphere_count; ++i) {
        // Measured from where the ray passes closest to the centre, which stays exact for small, distant spheres.
        const float3 to_centre = xyz(spheres[i]) - origin;
        const float along = dot(to_centre, direction);
        const float3 aside = to_centre - direction * along;
        const float inside = spheres[i].w - dot(aside, aside);
        if (inside <= 0) continue;

        // From within a sphere, the ray meets its far wall.
        const float half_chord = sqrtf(inside);
        const float depth = along > half_chord ? along - half_chord : along + half_chord;
        if (depth > 0 && depth < nearest) {
            nearest = depth;
            // half_chord / radius is the cosine between the ray and the normal.
            colour = xyz(p.sphere_colours[i]) * half_chord;
        }
    }

    p.pixels[y * p.width + x] = {level(colour.x), level(colour.y), level(colour.z), 255};
}
