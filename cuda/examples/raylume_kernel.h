#pragma once
// What raylume gives a CUDA kernel of your own. docs/kernels.md explains it. A module defines
//
//     __constant__ float4 inverse_view[3];   the rows of the matrix from view space to scene space
//     __constant__ float4 spheres[N];        optional: a copy of RenderParameters::sphere_shapes
//     extern "C" __global__ void render(RenderParameters parameters);
//
// Scene space is the world, moved and scaled so that the scene lies around the origin with a radius of 1.
#include <texture_types.h>
#include <vector_types.h>

struct RenderParameters {
    uchar4* pixels;  // RGBA, top row first, `width` to a row.
    int width;
    int height;
    int first_row;  // This launch draws the rows [first_row, end_row).
    int end_row;

    // In view space, with (u, v) = (x - centre.x, centre.y - y), the ray of pixel (x, y) starts at
    // (u, v, 0) * origin_spread and heads along (u * direction_spread, v * direction_spread, -1).
    float2 centre;
    float origin_spread;
    float direction_spread;
    float4 background;

    // The first visible volume. Without one, `volume` is 0.
    cudaTextureObject_t volume;    // 3D and filtered. The centre of voxel i is at i + 0.5.
    cudaTextureObject_t transfer;  // tex2D<float4>(transfer, (value - offset) * scale, 0.5f) is a colour and a weight.
    float4 to_voxel[3];            // The rows of the matrix from scene space to the volume's texture coordinates.
    float3 size;                   // In voxels.
    float step;                    // The scene's step, as a length in scene space.
    float density;                 // Extinction is density * weight, per unit of length in scene space.
    float brightness;
    float offset;
    float scale;

    const float4* sphere_shapes;   // Centre and squared radius.
    const float4* sphere_colours;  // Colour divided by radius.
    int sphere_count;

    int clip_count;
    float4 clip[16];  // Of a volume, keep the points p where dot(xyz, p) <= w. Spheres are clipped already.
};
