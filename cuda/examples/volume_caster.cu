// A plain volume ray caster: fixed steps, front to back, no shading.
//
//     nvcc -cubin -arch=native volume_caster.cu
//     raylume builtin:volume --kernel volume_caster.cubin
#include "raylume_kernel.h"

// Every thread reads the same matrix, which is what constant memory is fast at.
__constant__ float4 inverse_view[3];

__device__ float dot(float4 a, float4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

// `v` is a point if its w is 1, and a direction if it is 0.
__device__ float4 transform(const float4* rows, float4 v) {
    return {dot(rows[0], v), dot(rows[1], v), dot(rows[2], v), v.w};
}

// Narrows the span (x, y) of the ray to where rate * t <= room.
__device__ void keep_below(float2& span, float rate, float room) {
    if (rate > 0) span.y = fminf(span.y, room / rate);
    if (rate < 0) span.x = fmaxf(span.x, room / rate);
    if (rate == 0 && room < 0) span.y = 0;
}

// Narrows it to where start + pace * t lies between 0 and size.
__device__ void keep_within(float2& span, float start, float pace, float size) {
    keep_below(span, -pace, start);
    keep_below(span, pace, size - start);
}

__device__ unsigned char level(float colour) { return __saturatef(colour) * 255 + 0.5f; }

extern "C" __global__ void render(RenderParameters p) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y + p.first_row;
    if (x >= p.width || y >= p.end_row) return;

    // The ray in scene space, with a direction of length 1.
    const float u = x - p.centre.x;
    const float v = p.centre.y - y;
    const float shrink = rnorm3df(u * p.direction_spread, v * p.direction_spread, 1);
    const float spread = p.direction_spread * shrink;
    const float4 origin = transform(inverse_view, {u * p.origin_spread, v * p.origin_spread, 0, 1});
    const float4 direction = transform(inverse_view, {u * spread, v * spread, -shrink, 0});

    // The same ray in voxels, and the part of it that lies in the box and before the clip planes.
    const float4 start = transform(p.to_voxel, origin);
    const float4 pace = transform(p.to_voxel, direction);
    float2 span = {0, p.volume != 0 ? 1e30f : 0};
    keep_within(span, start.x, pace.x, p.size.x);
    keep_within(span, start.y, pace.y, p.size.y);
    keep_within(span, start.z, pace.z, p.size.z);
    for (int i = 0; i < p.clip_count; ++i) {
        const float4 normal = {p.clip[i].x, p.clip[i].y, p.clip[i].z, 0};
        keep_below(span, dot(normal, direction), p.clip[i].w - dot(normal, origin));
    }

    // Equal steps that fill the span, each sampled in its middle.
    const int steps = span.y > span.x ? ceilf((span.y - span.x) / p.step) : 0;
    const float length = (span.y - span.x) / steps;
    float3 light = {0, 0, 0};
    float through = 1;
    for (int i = 0; i < steps && through > 0.002f; ++i) {
        const float t = span.x + (i + 0.5f) * length;
        const float value = tex3D<float>(p.volume, start.x + pace.x * t, start.y + pace.y * t, start.z + pace.z * t);
        if (isnan(value)) continue;
        const float4 look = tex2D<float4>(p.transfer, (value - p.offset) * p.scale, 0.5f);

        // Opacity follows from the step's length, so the picture does not depend on it.
        const float opacity = 1 - __expf(-p.density * look.w * length);
        const float share = through * opacity * p.brightness;
        light = {light.x + share * look.x, light.y + share * look.y, light.z + share * look.z};
        through *= 1 - opacity;
    }

    p.pixels[y * p.width + x] = {level(light.x + through * p.background.x), level(light.y + through * p.background.y),
                                 level(light.z + through * p.background.z), 255};
}
