#pragma once
// What the kernels read, and the calls that queue them.
#include <cuda_runtime_api.h>

#include <cstdint>

#include "render/frame.h"

namespace raylume::cuda {

/// All of constant memory but a little, which the compiler keeps its own constants in.
inline constexpr int most_constant_spheres = 4000;

struct LayerView {
    cudaTextureObject_t voxels = 0;
    cudaTextureObject_t transfer = 0;
    const uint4* transfer_pairs = nullptr;  ///< See half_float_pairs().
    float last_transfer_entry = 0;
    const float4* tables = nullptr;
    const std::uint8_t* guide = nullptr;
};

/// A cell's range: two floats, or for integer voxels two 16-bit fractions in one word.
struct RangeView {
    void* cells = nullptr;
    bool floats = false;
};

/// Borrowed from owners that outlive the launch.
struct Bindings {
    LayerView layers[MOST_LAYERS];
    cudaTextureObject_t gradients = 0;
    const float4* sphere_shapes = nullptr;
    const float4* sphere_colours = nullptr;
    float4* stores[STORE_COUNT] = {};
    RangeView ranges;  ///< For the passes that build layer 0's grids.
};

struct Target {
    uchar4* pixels = nullptr;
    float4* means = nullptr;                ///< When the frame keeps samples.
    unsigned long long* fetches = nullptr;  ///< When counting.
};

/// Throws DeviceError if the program holds no code for the current device.
void check_kernels_run_here();

void write_constant_spheres(const float4* shapes, int count, cudaStream_t stream);
void launch_cast(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                 cudaStream_t stream);
void launch_bricked(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                    cudaStream_t stream);

/// Each launches the program if it is of its family, and says whether it was.
bool launch_lit(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                cudaStream_t stream);
bool launch_denoise(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                    cudaStream_t stream);
bool launch_full(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                 cudaStream_t stream);
bool launch_slice(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                  cudaStream_t stream);
bool launch_path_pass(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                      cudaStream_t stream);
bool launch_part(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                 cudaStream_t stream);
bool launch_bricked_part(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                         cudaStream_t stream);
bool launch_brick_guide(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                        cudaStream_t stream);
bool launch_bricked_full(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                         cudaStream_t stream);
bool launch_bricked_paths(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                          cudaStream_t stream);

void launch_cell_ranges(const rays::Frame& frame, const Bindings& bindings, RangeView out, cudaStream_t stream);
void launch_widen_ranges(const rays::Frame& frame, const Bindings& bindings, RangeView out, cudaStream_t stream);
void launch_classify(const rays::Frame& frame, const Bindings& bindings, std::uint8_t* out, cudaStream_t stream);
void launch_spread(const rays::Frame& frame, const Bindings& bindings, int axis, std::uint8_t* out,
                   cudaStream_t stream);
void launch_pack_gradients(const rays::Frame& frame, const Bindings& bindings, cudaSurfaceObject_t out,
                           cudaStream_t stream);

/// On the device, for each slot: its first texel, and the word where its ranges start.
struct SlotList {
    const int4* slots = nullptr;
    int count = 0;
    int3 size{};
    int3 border{};
};
void launch_pack_slot_gradients(const rays::Frame& frame, const Bindings& bindings, const SlotList& list,
                                cudaSurfaceObject_t out, cudaStream_t stream);

}  // namespace raylume::cuda
